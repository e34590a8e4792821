# `make bench` builds the baselines and runs every row; `make bench rows="cpu"` runs those named.
bench_programs = bench/program_cache bench/redblack_opencl bench/redblack_openmp
EXTRA_PROGRAMS = $(bench_programs)
EXTRA_DIST += bench/redblack.sh bench/redblack_openmp.c
CLEANFILES += $(bench_programs) bench/openmp_native.$(OBJEXT)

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
	@$(srcdir)/bench/redblack.sh $(rows)

.PHONY: bench
