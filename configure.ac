AC_PREREQ([2.69])
AC_INIT([cldag], [0.1.0])
AC_CONFIG_SRCDIR([include/cldag.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([1.14 foreign subdir-objects -Wall -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC
dnl Only the test of the header's macros is C++.
AC_PROG_CXX
AM_PROG_AR
LT_INIT([disable-static])
AC_OPENMP
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

CLDAG_CHECK_OPENCL
PKG_CHECK_MODULES([HWLOC], [hwloc >= 2.0])
PKG_CHECK_MODULES([XXHASH], [libxxhash >= 0.8])
AC_CHECK_HEADER([uthash.h], [], [AC_MSG_ERROR([uthash.h is missing; install uthash-dev])])

dnl Only the examples use these.
PKG_CHECK_MODULES([STB], [stb], [], [AC_MSG_ERROR([stb is missing; install libstb-dev])])
PKG_CHECK_MODULES([CLBLAST], [clblast], [have_clblast=yes], [have_clblast=no])
AM_CONDITIONAL([HAVE_CLBLAST], [test "$have_clblast" = yes])

dnl Only the benchmark's baselines use this. Its headers are not written for our warnings.
PKG_CHECK_MODULES([STARPU], [starpu-1.4], [have_starpu=yes],
    [PKG_CHECK_MODULES([STARPU], [starpu-1.3], [have_starpu=yes], [have_starpu=no])])
STARPU_CFLAGS=`echo " $STARPU_CFLAGS" | sed 's/ -I/ -isystem /g'`
AM_CONDITIONAL([HAVE_STARPU], [test "$have_starpu" = yes])

PKG_CHECK_MODULES([CHECK], [check >= 0.15], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])
AC_ARG_VAR([OCLGRIND_ICD], [Oclgrind's ICD library, the second vendor in tests])
: "${OCLGRIND_ICD:=/usr/lib/oclgrind/liboclgrind-rt-icd.so}"

AC_CONFIG_FILES([Makefile cldag.pc])
AC_OUTPUT
