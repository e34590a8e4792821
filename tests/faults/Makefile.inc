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

## The long forms; see docs/testing.md

first = 1000
play = $(test_environment) $(srcdir)/tests/random/campaign.sh

campaign: all tests/random/imagined_test tests/random/run_test tests/faults/doubt_test
	@$(play) tests/random/imagined_test 'imagined machines' $(first) 7000
	@$(play) tests/random/imagined_test merged $(first) 2000
	@$(play) tests/random/run_test 'random runs' $(first) 4800
	@$(play) tests/random/run_test merged $(first) 100 20
	@$(play) tests/random/run_test vendors $(first) 100 20
	@$(play) tests/faults/doubt_test 'random failures' $(first) 1000
	@$(test_environment) CLDAG_TEST_EVERY_FORM=1 $(srcdir)/tests/redblack_test.sh

sweeps: tests/faults/sweep_test
	@$(test_environment) CK_TIMEOUT_MULTIPLIER=10 CLDAG_TEST_STRIDE=1 tests/faults/sweep_test
