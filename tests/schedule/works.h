/* Common kinds of work, as imagined graphs. */
#ifndef CLDAG_TESTS_SCHEDULE_WORKS_H
#define CLDAG_TESTS_SCHEDULE_WORKS_H

#include "compile/imagined.h"

/* Each function that gives a node gives one of its kernels, which all cost the same. */

/* Changes each element of a buffer of one dimension in place. */
cldag_node *add_update(struct graph *graph, cldag_buffer *buffer, size_t count);

/* Uploads two arrays, adds them, and downloads the sum. */
cldag_node *add_vector_sum(struct graph *graph, size_t count);

/* A loop of two sweeps, there and back between two square grids. */
cldag_node *add_stencil_loop(struct graph *graph, size_t side, uint64_t times);

/* Independent chains of kernels that cannot be split, a chain at a time. */
cldag_node *add_chains(struct graph *graph, size_t chains, size_t length, size_t items);

/* Kernels that cannot be split, on a buffer for each tile. */
cldag_node *add_cholesky(struct graph *graph, size_t tiles, size_t side);

/* Rounds of a pass along the rows and one along the columns. */
cldag_node *add_alternating_passes(struct graph *graph, size_t side, uint64_t times);

/* A loop in which each iteration needs a dot product of the one before. */
cldag_node *add_descent(struct graph *graph, size_t count, uint64_t times);

#endif
