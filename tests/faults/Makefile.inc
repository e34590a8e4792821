## Faults, and what must hold after them

check_LTLIBRARIES += tests/faults/libshared.la
tests_faults_libshared_la_SOURCES = tests/faults/cell.h tests/faults/works.c tests/faults/works.h
faults_test_libs = tests/faults/libshared.la $(random_test_libs)
EXTRA_DIST += tests/faults/kernels.cl

test_programs += tests/faults/sweep_test
tests_faults_sweep_test_SOURCES = tests/faults/sweep_test.c tests/faults/host.c \
	tests/faults/host.h tests/faults/trial.c tests/faults/trial.h
tests_faults_sweep_test_LDADD = $(faults_test_libs)
tests_faults_sweep_test_LDFLAGS = -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=strdup \
	-Wl,--wrap=strndup,--wrap=posix_memalign,--wrap=free,--wrap=pthread_create,--wrap=pthread_join

test_programs += tests/faults/doubt_test
tests_faults_doubt_test_LDADD = tests/random/libshared.la $(apps_test_libs) $(OPENCL_LIBS)

test_programs += tests/faults/sabotage_test
tests_faults_sabotage_test_LDADD = $(faults_test_libs)
tests_faults_sabotage_test_LDFLAGS = -Wl,--wrap=compile
