#ifndef EXAMPLES_RUN_H
#define EXAMPLES_RUN_H

#include "complain.h"

#include <cldag.h>

/* Errors stick, so this also reports whatever went wrong in building the graph. */
static inline bool run(cldag_graph *graph)
{
    return cldag_run(graph) == CLDAG_OK || complain("%s", cldag_last_error());
}

/* The same as a step of a timed job. */
static inline bool run_graph(void *graph)
{
    return run(graph);
}

#endif
