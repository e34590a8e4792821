## Several ranks. The script starts these programs with mpirun, and fails if MPI was not found.

test_scripts += tests/mpi/mpi_test.sh

if HAVE_MPI
check_LTLIBRARIES += tests/mpi/libshared.la
tests_mpi_libshared_la_SOURCES = tests/mpi/fixture.c tests/mpi/fixture.h tests/mpi/world.c \
	tests/mpi/world.h
mpi_test_libs = tests/mpi/libshared.la $(api_test_libs) libcldag-mpi.la $(MPI_LIBS)

check_PROGRAMS += tests/mpi/failures_test tests/mpi/link_test tests/mpi/nodes_test
tests_mpi_failures_test_LDADD = $(mpi_test_libs)
tests_mpi_link_test_SOURCES = tests/mpi/link_test.c lib/mpi/link.c
tests_mpi_link_test_LDADD = $(mpi_test_libs)
tests_mpi_nodes_test_LDADD = $(mpi_test_libs) tests/layer/libtestlayer.la

check_PROGRAMS += tests/mpi/exits tests/mpi/sweep_test tests/mpi/unlike_test
tests_mpi_exits_LDADD = libcldag-mpi.la libcldag.la $(MPI_LIBS)
tests_mpi_sweep_test_LDADD = $(mpi_test_libs) tests/layer/libtestlayer.la
tests_mpi_unlike_test_LDADD = $(mpi_test_libs)

check_PROGRAMS += tests/mpi/random_test
tests_mpi_random_test_SOURCES = tests/mpi/random_test.c $(libcldag_mpi_la_SOURCES)
tests_mpi_random_test_LDADD = tests/mpi/libshared.la $(random_test_libs) $(MPI_LIBS)

check_PROGRAMS += tests/mpi/conjugate_gradients tests/mpi/edges tests/mpi/gauss_seidel \
	tests/mpi/one_call tests/mpi/vector_sum
one_line_flags = -Wl,--wrap=cldag_context_new -Wl,--wrap=time_job
one_line_libs = examples/common/libcommon.la libcldag-mpi.la libcldag.la $(MPI_LIBS)
tests_mpi_conjugate_gradients_SOURCES = tests/mpi/one_line.c $(examples_conjugate_gradients_SOURCES)
tests_mpi_conjugate_gradients_LDFLAGS = $(one_line_flags)
tests_mpi_conjugate_gradients_LDADD = examples/sparse/libharness.la $(one_line_libs)
tests_mpi_edges_SOURCES = tests/mpi/one_line.c $(examples_edges_SOURCES)
tests_mpi_edges_LDFLAGS = $(one_line_flags)
tests_mpi_edges_LDADD = $(one_line_libs)
tests_mpi_gauss_seidel_SOURCES = tests/mpi/one_line.c examples/gauss_seidel.c
tests_mpi_gauss_seidel_LDFLAGS = $(one_line_flags)
tests_mpi_gauss_seidel_LDADD = $(one_line_libs)
tests_mpi_one_call_SOURCES = tests/mpi/one_line.c examples/one_call.c
tests_mpi_one_call_LDFLAGS = $(one_line_flags)
tests_mpi_one_call_LDADD = $(one_line_libs)
tests_mpi_vector_sum_SOURCES = tests/mpi/one_line.c examples/vector_sum.c
tests_mpi_vector_sum_LDFLAGS = $(one_line_flags)
tests_mpi_vector_sum_LDADD = $(one_line_libs)

if HAVE_CLBLAST
check_PROGRAMS += tests/mpi/cholesky
tests_mpi_cholesky_SOURCES = tests/mpi/one_line.c examples/cholesky.c
tests_mpi_cholesky_LDFLAGS = $(one_line_flags)
tests_mpi_cholesky_LDADD = $(one_line_libs) $(CLBLAST_LIBS) $(OPENCL_LIBS)
endif
endif
