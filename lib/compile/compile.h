/* The compiler: a pure function of a graph, a machine and where the graph's data lies. */
#ifndef CLDAG_COMPILE_COMPILE_H
#define CLDAG_COMPILE_COMPILE_H

#include "graph/graph.h"
#include "plan/plan.h"

/* The plan points into the graph's nodes, so it must not outlive them. Its handles are the graph's
 * buffers, nodes and kernels. On failure there is nothing to free. */
cldag_status compile(const struct graph *graph, const struct machine *machine, struct plan *plan);

#endif
