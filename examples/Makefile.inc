## Their names are too common for bin, so they are installed in libexec/cldag.
pkglibexec_PROGRAMS += examples/gauss_seidel examples/one_call examples/vector_sum
## Each of these builds by itself.
nobase_dist_doc_DATA += examples/gauss_seidel.c examples/one_call.c examples/vector_sum.c

AM_CPPFLAGS += $(STB_CFLAGS) $(CLBLAST_CFLAGS)
if !HAVE_STB
AM_CPPFLAGS += -DWITHOUT_STB
endif

EXTRA_DIST += kernels/cholesky.cl kernels/conjugate_gradients.cl kernels/edges.cl \
	kernels/redblack_cell.cl kernels/redblack_cpu.cl kernels/redblack_gpu.cl \
	kernels/redblack_residual.cl kernels/redblack_textbook.cl

## cldag-info shares this part, which needs no other library.
noinst_LTLIBRARIES += examples/common/libbasics.la
examples_common_libbasics_la_SOURCES = \
	examples/common/complain.c examples/common/complain.h \
	examples/common/timing.c examples/common/timing.h examples/common/run.h

noinst_LTLIBRARIES += examples/common/libcommon.la
examples_common_libcommon_la_SOURCES = \
	examples/common/count.c examples/common/count.h \
	examples/common/definite.c examples/common/definite.h \
	examples/common/save.c examples/common/save.h \
	examples/common/noise.h examples/common/rounding.h
examples_common_libcommon_la_LIBADD = examples/common/libbasics.la $(STB_LIBS) -lm

## A harness is all of an example but solver.c, main() included, so that the baselines in bench/
## are measured the same way.

noinst_LTLIBRARIES += examples/solver/libharness.la
examples_solver_libharness_la_SOURCES = \
	examples/solver/grid.c examples/solver/grid.h \
	examples/solver/job.c examples/solver/job.h \
	examples/solver/launch.c examples/solver/launch.h \
	examples/solver/main.c \
	examples/solver/options.c examples/solver/options.h \
	examples/solver/output.c examples/solver/output.h \
	examples/solver/theory.c examples/solver/theory.h \
	examples/solver/relax.h examples/solver/solver.h
examples_solver_libharness_la_CFLAGS = $(AM_CFLAGS) -ffp-contract=off
examples_solver_libharness_la_LIBADD = examples/common/libcommon.la libcldag.la
if HAVE_MPI
examples_solver_libharness_la_CFLAGS += -DHAVE_MPI
examples_solver_libharness_la_LIBADD += libcldag-mpi.la $(MPI_LIBS)
endif

pkglibexec_PROGRAMS += examples/redblack
examples_redblack_SOURCES = examples/solver/solver.c examples/solver/passes.c \
	examples/solver/passes.h
examples_redblack_LDADD = examples/solver/libharness.la libcldag.la

noinst_LTLIBRARIES += examples/sparse/libharness.la
examples_sparse_libharness_la_SOURCES = examples/sparse/main.c examples/sparse/solver.h \
	examples/sparse/system.c examples/sparse/system.h
examples_sparse_libharness_la_LIBADD = examples/common/libcommon.la

pkglibexec_PROGRAMS += examples/conjugate_gradients
examples_conjugate_gradients_SOURCES = examples/sparse/solver.c examples/sparse/reach.c \
	examples/sparse/reach.h
examples_conjugate_gradients_LDADD = examples/sparse/libharness.la libcldag.la

if HAVE_STB
pkglibexec_PROGRAMS += examples/edges
examples_edges_SOURCES = examples/picture/edges.h examples/picture/main.c \
	examples/picture/pipeline.c examples/picture/serial.c
examples_edges_LDADD = examples/common/libcommon.la libcldag.la
endif

if HAVE_CLBLAST
pkglibexec_PROGRAMS += examples/cholesky
examples_cholesky_LDADD = examples/common/libcommon.la libcldag.la $(CLBLAST_LIBS) $(OPENCL_LIBS)
endif

if HAVE_MPI
noinst_PROGRAMS += examples/mpi_sum
nobase_dist_doc_DATA += examples/mpi_sum.c
examples_mpi_sum_LDADD = libcldag-mpi.la libcldag.la $(MPI_LIBS)
endif
