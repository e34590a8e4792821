# CLDAG_OPTIONAL(name, PREFIX, what needs it, module, [other module]) looks for a package that the
# library does not need. It adds --with-name and --without-name, and sets PREFIX_CFLAGS, PREFIX_LIBS
# and the conditional HAVE_PREFIX.
AC_DEFUN([CLDAG_OPTIONAL], [
AC_ARG_WITH([$1], [AS_HELP_STRING([--without-$1], [do without $3])])
cldag_found=no
AS_IF([test "$with_$1" != no],
  [PKG_CHECK_MODULES([$2], [$4], [cldag_found=yes],
    [m4_ifval([$5], [PKG_CHECK_MODULES([$2], [$5], [cldag_found=yes], [:])], [:])])])
AS_CASE([$cldag_found,$with_$1],
  [no,yes], [AC_MSG_ERROR([--with-$1 was given, but pkg-config does not find $4])],
  [no,], [AC_MSG_NOTICE([$1 was not found; doing without $3])])
AM_CONDITIONAL([HAVE_$2], [test "$cldag_found" = yes])
])
