# CLDAG_CHECK_SEALING finds what it takes to make the library one object whose hidden symbols are
# local. It sets OBJCOPY, SEAL_FLAGS and the conditional INSTALL_STATIC.
AC_DEFUN([CLDAG_CHECK_SEALING], [
AC_CHECK_TOOLS([OBJCOPY], [objcopy llvm-objcopy])
AS_IF([test -z "$OBJCOPY"], [AC_MSG_ERROR([objcopy is missing; install binutils])])

dnl The first turns GCC's -flto objects into code, which objcopy can edit. The second dissolves
dnl section groups, which a later link would otherwise drop from under their local symbols. The
dnl third keeps Clang from putting a sanitizer's run-time library into the object.
SEAL_FLAGS='-r -nostdlib'
for cldag_flag in -flinker-output=nolto-rel -Wl,--force-group-allocation -fno-sanitize=all; do
  AC_MSG_CHECKING([whether a relocatable link takes $cldag_flag])
  echo 'int value;' >conftest.c
  AS_IF([$CC $CFLAGS $SEAL_FLAGS $cldag_flag -o conftest.$OBJEXT conftest.c \
           >&AS_MESSAGE_LOG_FD 2>&1],
    [SEAL_FLAGS="$SEAL_FLAGS $cldag_flag"; AC_MSG_RESULT([yes])], [AC_MSG_RESULT([no])])
  rm -f conftest.c conftest.$OBJEXT
done
AC_SUBST([SEAL_FLAGS])
AM_CONDITIONAL([INSTALL_STATIC], [test "$enable_static" = yes])
])
