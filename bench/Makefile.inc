# `make bench` builds the baselines and runs every row; `make bench rows="cpu"` runs those named.
bench_programs = bench/chains bench/cholesky bench/conjugate_gradients_opencl bench/edges \
	bench/feature bench/planning bench/predicted bench/program_cache bench/read_opencl \
	bench/redblack_opencl bench/redblack_openmp bench/reduce bench/stream bench/tasks_cldag \
	bench/tasks_opencl bench/unequal bench/vector_sum bench/waiting
if HAVE_STARPU
bench_programs += bench/chains_starpu bench/cholesky_starpu bench/tasks_starpu
endif
if HAVE_MPI
bench_programs += bench/redblack_mpi
endif
EXTRA_PROGRAMS = $(bench_programs)
EXTRA_DIST += bench/churn.cl bench/dot.cl bench/features/features.cl \
	bench/features/reductions.cl bench/read.cl bench/shapes.cl \
	bench/tasks/tasks.cl bench/tiled/tiles.cl bench/vector_sum.cl
EXTRA_DIST += bench/run.sh bench/setups.sh bench/judge.awk bench/rows.txt bench/redblack_openmp.c
CLEANFILES += $(bench_programs) bench/openmp_native.$(OBJEXT)
AM_CPPFLAGS += $(STARPU_CFLAGS)

plain_sources = bench/plain.c bench/plain.h
summand_sources = bench/summands.c bench/summands.h
settle_sources = bench/settle.c bench/settle.h
churn_sources = bench/churn.c bench/churn.h $(plain_sources) $(settle_sources)
peer_sources = bench/peer.c bench/peer.h
tiled_sources = bench/tiled/matrix.c bench/tiled/matrix.h $(settle_sources)
task_sources = bench/tasks/main.c bench/tasks/runtime.h bench/tasks/workload.c \
	bench/tasks/workload.h $(churn_sources)
bench_libs = examples/common/libcommon.la libcldag.la $(OPENCL_LIBS)

bench_chains_SOURCES = bench/chains.c bench/chain_set.h $(churn_sources)
bench_chains_LDADD = $(bench_libs)

bench_chains_starpu_SOURCES = bench/chains_starpu.c $(churn_sources) $(peer_sources)
bench_chains_starpu_LDADD = $(bench_libs) $(STARPU_LIBS)

bench_cholesky_SOURCES = bench/tiled/with_cldag.c $(tiled_sources)
bench_cholesky_LDADD = $(bench_libs)

bench_cholesky_starpu_SOURCES = bench/tiled/with_starpu.c $(tiled_sources) $(peer_sources) \
	$(plain_sources)
bench_cholesky_starpu_LDADD = $(bench_libs) $(STARPU_LIBS)

bench_edges_SOURCES = bench/edges.c examples/picture/pipeline.c examples/picture/serial.c \
	$(settle_sources)
bench_edges_LDADD = $(bench_libs)

bench_feature_SOURCES = bench/features/main.c bench/features/trial.c bench/features/trial.h \
	bench/features/control.c bench/features/fused.c bench/features/kernels.c \
	bench/features/reductions.c bench/features/transfers.c bench/run_once.h \
	$(plain_sources) $(settle_sources) $(summand_sources)
bench_feature_LDADD = $(bench_libs)

bench_planning_SOURCES = bench/planning.c bench/shapes.c bench/shapes.h $(settle_sources)
bench_planning_LDADD = $(bench_libs)

## It has a main() of its own, so the linker leaves the harness's in the archive.
bench_predicted_SOURCES = bench/predicted.c $(examples_redblack_SOURCES) $(settle_sources)
bench_predicted_CFLAGS = $(AM_CFLAGS) -ffp-contract=off
bench_predicted_LDADD = examples/solver/libharness.la libcldag.la

bench_stream_SOURCES = bench/stream.c bench/link.c bench/link.h $(churn_sources)
bench_stream_LDADD = $(bench_libs)

bench_tasks_cldag_SOURCES = bench/tasks/with_cldag.c bench/run_once.h $(task_sources)
bench_tasks_cldag_LDADD = $(bench_libs)

bench_tasks_opencl_SOURCES = bench/tasks/with_opencl.c $(task_sources)
bench_tasks_opencl_LDADD = $(bench_libs)

bench_tasks_starpu_SOURCES = bench/tasks/with_starpu.c $(task_sources) $(peer_sources)
bench_tasks_starpu_LDADD = $(bench_libs) $(STARPU_LIBS)

bench_unequal_SOURCES = bench/unequal.c $(churn_sources)
bench_unequal_LDADD = $(bench_libs)

bench_vector_sum_SOURCES = bench/vector_sum.c $(plain_sources) $(settle_sources)
bench_vector_sum_LDADD = $(bench_libs)

bench_waiting_SOURCES = bench/waiting.c $(churn_sources)
bench_waiting_LDADD = $(bench_libs)

bench_conjugate_gradients_opencl_SOURCES = bench/conjugate_gradients_opencl.c $(plain_sources)
bench_conjugate_gradients_opencl_LDADD = examples/sparse/libharness.la $(OPENCL_LIBS)

bench_read_opencl_SOURCES = bench/read_opencl.c $(plain_sources) $(summand_sources)
bench_read_opencl_LDADD = examples/common/libcommon.la $(OPENCL_LIBS)

bench_reduce_SOURCES = bench/reduce.c $(summand_sources)
bench_reduce_LDADD = examples/common/libcommon.la libcldag.la

bench_redblack_opencl_SOURCES = bench/redblack_opencl.c bench/grid_arguments.h $(plain_sources)
bench_redblack_opencl_LDADD = examples/solver/libharness.la $(OPENCL_LIBS)

bench_redblack_mpi_SOURCES = bench/redblack_mpi.c bench/grid_arguments.h $(plain_sources)
bench_redblack_mpi_LDADD = examples/solver/libharness.la $(OPENCL_LIBS) $(MPI_LIBS)

bench_redblack_openmp_SOURCES =
bench_redblack_openmp_LDADD = bench/openmp_native.$(OBJEXT) examples/solver/libharness.la
bench_redblack_openmp_LDFLAGS = $(OPENMP_CFLAGS)

# Automake puts the user's CFLAGS last, where their -O2 would weaken the baseline.
bench/openmp_native.$(OBJEXT): bench/redblack_openmp.c $(examples_solver_libharness_la_SOURCES)
	$(AM_V_CC)$(MKDIR_P) bench && $(COMPILE) $(OPENMP_CFLAGS) -O3 -march=native -ffp-contract=off \
		-c -o $@ $(srcdir)/bench/redblack_openmp.c

bench-programs: all
	@$(MAKE) $(AM_MAKEFLAGS) $(bench_programs)

bench: bench-programs
	@$(srcdir)/bench/run.sh $(rows)

.PHONY: bench bench-programs
