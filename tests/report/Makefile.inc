## Statistics, traces and drawings. The tests read them with Jansson, xmllint and Graphviz.

check_LTLIBRARIES += tests/report/libshared.la
tests_report_libshared_la_SOURCES = tests/report/fixture.c tests/report/fixture.h \
	tests/report/events.c tests/report/events.h
report_test_libs = tests/report/libshared.la $(apps_test_libs) $(OPENCL_LIBS)

test_programs += tests/report/dot_test
tests_report_dot_test_LDADD = $(report_test_libs)
test_programs += tests/report/files_test
tests_report_files_test_LDADD = $(report_test_libs)
test_programs += tests/report/names_test
tests_report_names_test_LDADD = $(report_test_libs)
test_programs += tests/report/occupancy_test
tests_report_occupancy_test_LDADD = $(internal_test_libs)
test_programs += tests/report/picture_test
tests_report_picture_test_LDADD = $(report_test_libs)
test_programs += tests/report/table_test
tests_report_table_test_LDADD = $(report_test_libs)
test_programs += tests/report/trace_test
tests_report_trace_test_LDADD = $(report_test_libs) -ldl
