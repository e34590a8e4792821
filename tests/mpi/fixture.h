/* These tests run under mpirun, without forking, and every rank goes through each of them. */
#ifndef CLDAG_TESTS_MPI_FIXTURE_H
#define CLDAG_TESTS_MPI_FIXTURE_H

#include "api/fixture.h"
#include "mpi/world.h"

enum { ROWS = 96, COLUMNS = 64, CELLS = ROWS * COLUMNS };

/* With one device a rank, and CLDAG_SPLIT=always. See fixture.c for its kernels. */
struct fixture ranks_open(void);

/* The same with several logical devices on each rank. */
struct fixture ranks_open_with(int each);

/* The same kernels in a context of this process alone. */
struct fixture alone_open(void);

cldag_buffer *new_grid(const struct fixture *fixture);

/* Adds a kernel that gives each cell its number plus `offset`. */
cldag_node *add_numbering(const struct fixture *fixture, cldag_buffer *grid, cldag_arg offset);

/* Adds two steps of a stencil, from `grid` to `spare` and back, to `graph`. */
cldag_node *add_mixing(const struct fixture *fixture, cldag_graph *graph, cldag_buffer *grid,
                       cldag_buffer *spare);

/* The same on the host. */
void mix_serially(unsigned cells[CELLS]);

/* Reads a grid on every rank, and asserts that it is as add_numbering leaves it. */
void assert_numbered(struct fixture *fixture, cldag_buffer *grid, unsigned offset);

/* Asserts that every rank's last error is the same. */
void assert_one_message(void);

#endif
