## cldag-info

test_scripts += tests/info/info_test.sh

test_programs += tests/info/verdict_test
tests_info_verdict_test_SOURCES = tests/info/verdict_test.c info/verdict.c
tests_info_verdict_test_LDADD = $(api_test_libs)
