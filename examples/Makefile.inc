noinst_PROGRAMS += examples/gauss_seidel examples/vector_sum

## The red-black solver

redblack_kernels = kernels/redblack_cell.cl kernels/redblack_cpu.cl kernels/redblack_gpu.cl \
	kernels/redblack_textbook.cl
EXTRA_DIST += $(redblack_kernels)
BUILT_SOURCES += $(redblack_kernels:=.inc)

# All but solver.c, main() included, so that the baselines in bench/ are measured the same way.
noinst_LTLIBRARIES += examples/solver/libharness.la
examples_solver_libharness_la_SOURCES = \
	examples/solver/complain.c examples/solver/complain.h \
	examples/solver/grid.c examples/solver/grid.h \
	examples/solver/launch.c examples/solver/launch.h \
	examples/solver/main.c \
	examples/solver/options.c examples/solver/options.h \
	examples/solver/relax.h examples/solver/rounding.h examples/solver/solver.h
examples_solver_libharness_la_CFLAGS = $(AM_CFLAGS) -ffp-contract=off
examples_solver_libharness_la_LIBADD = -lm

noinst_PROGRAMS += examples/redblack
examples_redblack_SOURCES = examples/solver/solver.c
examples_redblack_LDADD = examples/solver/libharness.la libcldag.la
