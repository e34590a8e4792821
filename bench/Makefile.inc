# `make bench` builds the baselines and runs every row; `make bench rows="cpu"` runs those named.
bench_programs = bench/conjugate_gradients_opencl bench/program_cache bench/read_opencl \
	bench/redblack_opencl bench/redblack_openmp bench/reduce
EXTRA_PROGRAMS = $(bench_programs)
bench_kernels = bench/dot.cl bench/read.cl
BUILT_SOURCES += $(bench_kernels:=.inc)
EXTRA_DIST += bench/run.sh bench/rows.txt bench/redblack_openmp.c $(bench_kernels)
CLEANFILES += $(bench_programs) bench/openmp_native.$(OBJEXT)

plain_sources = bench/plain.c bench/plain.h
summand_sources = bench/summands.c bench/summands.h

bench_conjugate_gradients_opencl_SOURCES = bench/conjugate_gradients_opencl.c $(plain_sources)
bench_conjugate_gradients_opencl_LDADD = examples/sparse/libharness.la $(OPENCL_LIBS)

bench_read_opencl_SOURCES = bench/read_opencl.c $(plain_sources) $(summand_sources)
bench_read_opencl_LDADD = examples/common/libcommon.la $(OPENCL_LIBS)

bench_reduce_SOURCES = bench/reduce.c $(summand_sources)
bench_reduce_LDADD = examples/common/libcommon.la libcldag.la

bench_redblack_opencl_SOURCES = bench/redblack_opencl.c $(plain_sources)
bench_redblack_opencl_LDADD = examples/solver/libharness.la $(OPENCL_LIBS)

bench_redblack_openmp_SOURCES =
bench_redblack_openmp_LDADD = bench/openmp_native.$(OBJEXT) examples/solver/libharness.la
bench_redblack_openmp_LDFLAGS = $(OPENMP_CFLAGS)

# Automake puts the user's CFLAGS last, where their -O2 would weaken the baseline.
bench/openmp_native.$(OBJEXT): bench/redblack_openmp.c $(examples_solver_libharness_la_SOURCES)
	$(AM_V_CC)$(MKDIR_P) bench && $(COMPILE) $(OPENMP_CFLAGS) -O3 -march=native -ffp-contract=off \
		-c -o $@ $(srcdir)/bench/redblack_openmp.c

bench: all
	@$(MAKE) $(AM_MAKEFLAGS) $(bench_programs)
	@$(srcdir)/bench/run.sh $(rows)

.PHONY: bench
