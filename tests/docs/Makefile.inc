## The manual's code

test_scripts += tests/docs/docs_test.sh
check_PROGRAMS += tests/docs/build_kernels
EXTRA_DIST += tests/docs/blocks.awk tests/docs/fragment.h tests/docs/wrong.md

test_programs += tests/docs/porting_steps
tests_docs_porting_steps_LDADD = $(LDADD) $(OPENCL_LIBS)
