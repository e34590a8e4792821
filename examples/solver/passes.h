/* The solver's kernels as cldag nodes. Their footprints are all that cldag needs to split the grid
 * over the devices and exchange halos. */
#ifndef REDBLACK_PASSES_H
#define REDBLACK_PASSES_H

#include "launch.h"

#include <cldag.h>

struct passes {
    const struct options *options;
    const struct grid *grid;
    struct launch launch;
    cldag_context *context;
    cldag_program *program;
    cldag_buffer *buffers[2]; /* the tuned kernel goes back and forth; the textbook one stays put */

    /* Set by the functions below. */
    cldag_buffer *result; /* where the nodes added last leave the grid */
    cldag_buffer *strip_sums;
    cldag_node *last_kernel;
};

cldag_type cell_type(const struct grid *grid);

/* Starts from buffers[0]. */
void passes_add_iterations(struct passes *passes, cldag_graph *graph, size_t iterations);

/* Brings the result back to buffers[0]. */
void passes_add_return(struct passes *passes, cldag_graph *graph);

/* Launches that change nothing, but have the iterations' footprints. */
void passes_add_idle(struct passes *passes, cldag_graph *graph);

/* Measures buffers[0]. */
void passes_add_residual(struct passes *passes, cldag_graph *graph, cldag_buffer *squared_norm);

#endif
