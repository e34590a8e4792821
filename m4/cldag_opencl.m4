# CLDAG_CHECK_OPENCL sets OPENCL_CFLAGS and OPENCL_LIBS, or stops. It does without pkg-config,
# because the ICD loaders in vendors' toolkits have no .pc file.
AC_DEFUN([CLDAG_CHECK_OPENCL], [
AC_ARG_VAR([OPENCL_CFLAGS], [C compiler flags for the OpenCL headers])
AC_ARG_VAR([OPENCL_LIBS], [linker flags for the OpenCL ICD loader @<:@-lOpenCL@:>@])
: "${OPENCL_LIBS:=-lOpenCL}"

cldag_saved_CFLAGS=$CFLAGS
cldag_saved_LIBS=$LIBS
CFLAGS="$CFLAGS $OPENCL_CFLAGS"
LIBS="$OPENCL_LIBS $LIBS"
AC_MSG_CHECKING([for OpenCL])
AC_LINK_IFELSE(
  [AC_LANG_PROGRAM([[#define CL_TARGET_OPENCL_VERSION 120
                     #include <CL/cl.h>]],
                   [[cl_uint count; return clGetPlatformIDs(0, 0, &count);]])],
  [AC_MSG_RESULT([$OPENCL_LIBS])],
  [AC_MSG_RESULT([no])
   AC_MSG_ERROR([install ocl-icd-opencl-dev, or set OPENCL_CFLAGS and OPENCL_LIBS])])
CFLAGS=$cldag_saved_CFLAGS
LIBS=$cldag_saved_LIBS
])
