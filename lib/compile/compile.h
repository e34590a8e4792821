/* The compiler: a pure function of a graph, a machine, its costs and where the graph's data lies.
 */
#ifndef CLDAG_COMPILE_COMPILE_H
#define CLDAG_COMPILE_COMPILE_H

#include "graph/graph.h"
#include "plan/plan.h"

/* All zeros plans by estimates alone, for a first run. */
struct compile_options {
    const struct book *book;
    /* Those of an earlier plan for the same graph and machine, to use instead of the book's. */
    const double *cost_values;
    uint32_t lone_device; /* plus one, for the nodes that are not pinned; 0 lets them use all */
    /* The graph runs again and again on the data that it leaves, so moving that once is cheap. */
    bool is_repeated;
    /* For each buffer, where placement is to assume that its data lies; or NULL. */
    const struct region_map *assumed_layouts;

    bool merges; /* launches, where that looks safe and worth a build */

    /* Nodes are ordered as if all of the user's arrays overlapped, which is alike on every rank. */
    bool ignores_addresses;

    /* Says which of the user's arrays are pinned; NULL for none. */
    bool (*is_pinned)(const void *user, const void *host, size_t bytes);
    const void *user;

    /* For an imagined machine the buffers' own layouts mean nothing. Its data lies as an `earlier`
     * plan of the graph leaves it, or else nowhere yet. */
    bool is_imagined;
    const struct plan *earlier;

    /* These stop before lowering or merging, for the verifier to compare with. */
    bool stays_plain, stays_unmerged;
};

/* The plan points into the graph's nodes, so it must not outlive them. Its handles are the graph's
 * buffers, nodes and kernels. On failure there is nothing to free. */
cldag_status compile(const struct graph *graph, const struct machine *machine,
                     const struct compile_options *options, struct plan *plan);

#endif
