# To add a test, append it to test_programs and give its _LDADD, or append it to test_scripts.
# Its source is NAME.c unless _SOURCES says otherwise. Each ends with "totals: N passed, M failed".
# Tests run in the build folder, with $srcdir set. `make check tests="..."` runs only those named.
test_programs =
test_scripts =
tests = $(test_programs) $(test_scripts)

check_PROGRAMS += $(test_programs)
EXTRA_DIST += $(test_scripts)

check_LTLIBRARIES += tests/libsupport.la
tests_libsupport_la_SOURCES = tests/support/main.c tests/support/suite.h tests/support/random.h \
	tests/support/device.c tests/support/device.h
tests_libsupport_la_LIBADD = $(CHECK_LIBS) -lm

# A test links one of these: the shared library as users have it, or its hidden functions too.
public_test_libs = tests/libsupport.la libcldag.la
internal_test_libs = tests/libsupport.la libinternal.la

check-programs: $(check_LTLIBRARIES) $(check_PROGRAMS)

check-local: check-programs
	@srcdir='$(srcdir)' OCLGRIND_ICD='$(OCLGRIND_ICD)' \
	POCL_CACHE_DIR='$(abs_builddir)/tests/pocl-cache' CK_DEFAULT_TIMEOUT=300 \
	$(srcdir)/tools/run-tests $(tests)

CLEANFILES += $(test_programs:=.log) $(test_scripts:=.log)
clean-local:
	rm -rf tests/pocl-cache

## The programs that fix the API

check_PROGRAMS += tests/acceptance/group_ids tests/acceptance/laplace tests/acceptance/vector_sum
test_scripts += tests/acceptance/acceptance_test.sh

test_programs += tests/cxx/header_test
tests_cxx_header_test_SOURCES = tests/cxx/header_test.cpp
tests_cxx_header_test_LDADD = $(public_test_libs)
