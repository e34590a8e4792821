/* Small graphs with known results. Each uploads the grid `cells`, changes it and downloads it, so
 * it gives the same at every run. Nothing here asserts, since any call may be made to fail. */
#ifndef CLDAG_TESTS_FAULTS_WORKS_H
#define CLDAG_TESTS_FAULTS_WORKS_H

#include "faults/cell.h"

#include <cldag.h>

enum { FEW_ROWS = 64, MOST_ROWS = 2048, MOST_CELLS = MOST_ROWS * COLUMNS };

/* A buffer, and what a serial run leaves in it. */
struct grid {
    cldag_buffer *buffer;
    int values[MOST_CELLS];
};

struct work {
    cldag_context *context;
    cldag_program *program;
    cldag_graph *graph;
    int rows;
    struct grid bias; /* which graphs only read */
    struct grid cells, spares[2];
    int *input, *output; /* whole pages, from work_open */
};

/* Gives the last node that it added, or if it makes a body, the last of that. */
typedef const cldag_node *work_function(struct work *work);
work_function work_stencil, work_loops, work_reduction, work_functions, work_tiny_nodes;

static inline size_t work_bytes(const struct work *work)
{
    return (size_t)work->rows * COLUMNS * sizeof(int);
}

/* Gives a work of zeros its host arrays, for the rest of the process. */
void work_open(struct work *work);

/* With a context and rows, call these in turn. Each may be called again after a failure. */
cldag_status work_build_program(struct work *work);
cldag_status work_upload_bias(struct work *work);
cldag_status work_build_graph(struct work *work, work_function *function);

/* Downloads a grid's buffer to `host`, by a graph of its own. */
cldag_status work_read(const struct work *work, const struct grid *grid, int *host);

#endif
