## Checking kernels against their footprints

check_LTLIBRARIES += tests/check/libshared.la
tests_check_libshared_la_SOURCES = tests/check/fixture.c tests/check/fixture.h
check_test_libs = tests/check/libshared.la $(apps_test_libs)

test_programs += tests/check/guard_test
tests_check_guard_test_LDADD = $(check_test_libs)
test_programs += tests/check/slips_test
tests_check_slips_test_LDADD = $(check_test_libs)
test_programs += tests/check/probe_test
tests_check_probe_test_LDADD = $(internal_test_libs)
