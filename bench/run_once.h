#ifndef BENCH_RUN_ONCE_H
#define BENCH_RUN_ONCE_H

#include "../examples/common/run.h"

/* Runs a graph, and frees it. */
static inline bool run_once(cldag_graph *graph)
{
    const bool done = run(graph);
    cldag_graph_free(graph);
    return done;
}

#endif
