ACLOCAL_AMFLAGS = -I m4
# Keeps the test totals on the last line.
GNUMAKEFLAGS = --no-print-directory

AM_CPPFLAGS = -I$(srcdir)/include -I$(srcdir)/lib -I$(srcdir)/tests --embed-dir=$(srcdir) \
	-D_XOPEN_SOURCE=700 -DCL_TARGET_OPENCL_VERSION=120 \
	$(OPENCL_CFLAGS) $(HWLOC_CFLAGS) $(XXHASH_CFLAGS) $(CHECK_CFLAGS)
# `make WERROR=-Werror` is the strict build.
warnings = -Wall -Wextra -Wconversion $(WERROR)
# An initialiser must zero all of a union, since ranks compare plans by a hash of every member.
AM_CFLAGS = -std=c23 -fzero-init-padding-bits=unions -pthread $(warnings)
AM_CXXFLAGS = -std=c++23 -pedantic-errors $(warnings)
# What a program links unless it says otherwise.
LDADD = libcldag.la -lm

# The fragments append to these.
bin_PROGRAMS =
pkglibexec_PROGRAMS =
noinst_PROGRAMS =
check_PROGRAMS =
noinst_LTLIBRARIES = libinternal.la
check_LTLIBRARIES =
noinst_HEADERS =
CLEANFILES =
EXTRA_DIST = quickstart tools

# The library's code, as an archive through which tests reach hidden functions.
libinternal_la_SOURCES = $(library_sources)
libinternal_la_CFLAGS = $(AM_CFLAGS) -fvisibility=hidden
libinternal_la_LIBADD = $(LIBRARY_LIBS)

include lib/Makefile.inc
include package/Makefile.inc
include lib/mpi/Makefile.inc
include examples/Makefile.inc
include info/Makefile.inc
include bench/Makefile.inc
include tests/install/Makefile.inc

if HAVE_CHECK
include tests/Makefile.inc
else
check-local:
	@echo "The tests need Check 0.15 and Jansson (check, libjansson-dev). Install them and configure again." >&2; exit 1
endif

# Needs a git checkout. `make lint files=lib/base/text.c` checks only the files named.
lint:
	@$(srcdir)/tools/lint "$(AM_CPPFLAGS) $(CPPFLAGS)" $(files)

.PHONY: campaign check-programs lint sweeps
