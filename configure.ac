AC_PREREQ([2.71])
dnl The header holds the version. After changing it, run autoreconf --force.
AC_INIT([cldag], m4_esyscmd_s(
    [sed -n 's/^.define CLDAG_VERSION_[A-Z]* //p' include/cldag.h | paste -s -d . -]))
AC_CONFIG_SRCDIR([include/cldag.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects -Wall -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PREPROC_IFELSE([AC_LANG_SOURCE([[#if __GNUC__ < 16
#error
#endif]])], [], [AC_MSG_ERROR([cldag needs GCC 16 or later, which $CC is not; name it in CC])])
dnl Only tests are C++.
AC_PROG_CXX
AM_PROG_AR
LT_INIT
AC_SUBST([enable_shared])
AC_SUBST([enable_static])
AM_CONDITIONAL([INSTALL_STATIC], [test "$enable_static" = yes])
AC_CHECK_TOOL([OBJCOPY], [objcopy])
AS_IF([test -z "$OBJCOPY"], [AC_MSG_ERROR([objcopy is missing; install binutils])])
AC_OPENMP
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

CLDAG_CHECK_OPENCL
PKG_CHECK_MODULES([HWLOC], [hwloc >= 2.0])
PKG_CHECK_MODULES([XXHASH], [libxxhash >= 0.8])
AC_CHECK_HEADER([uthash.h], [], [AC_MSG_ERROR([uthash.h is missing; install uthash-dev])])
dnl What the library links, for the Makefile and the .pc files alike.
AC_SUBST([LIBRARY_LIBS], ["$OPENCL_LIBS $HWLOC_LIBS $XXHASH_LIBS -lm"])

CLDAG_OPTIONAL([stb], [STB], [the examples' PNG files], [stb])
CLDAG_OPTIONAL([clblast], [CLBLAST], [the example cholesky], [clblast])
CLDAG_OPTIONAL([check], [CHECK], [make check], [check >= 0.15 jansson >= 2.7])
CLDAG_OPTIONAL([starpu], [STARPU], [baselines in make bench], [starpu-1.4], [starpu-1.3])
CLDAG_OPTIONAL([mpi], [MPI], [libcldag-mpi], [ompi-c], [mpich])
dnl Their headers are not written for our warnings.
MPI_CFLAGS=`echo " $MPI_CFLAGS" | sed 's/ -I/ -isystem /g'`
STARPU_CFLAGS=`echo " $STARPU_CFLAGS" | sed 's/ -I/ -isystem /g'`

AC_ARG_VAR([OCLGRIND_ICD], [Oclgrind's ICD library, the second vendor in tests])
: "${OCLGRIND_ICD:=/usr/lib/oclgrind/liboclgrind-rt-icd.so}"

AC_CONFIG_FILES([Makefile package/cldag.pc package/cldag-mpi.pc package/cldag-static.pc])
AC_OUTPUT
