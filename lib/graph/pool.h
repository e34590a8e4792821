/* The memory behind a graph's nodes. Large graphs repeat a few ranges and arguments many times, so
 * equal ones are made, checked and kept once. All zeros is an empty pool. */
#ifndef CLDAG_GRAPH_POOL_H
#define CLDAG_GRAPH_POOL_H

#include "base/arena.h"
#include "base/numbering.h"
#include "graph/argument.h"

enum { RECENT_VALUES = 256 };

struct launch_shape {
    struct box range;
    int64_t local[DIMENSIONS]; /* or zeros */
    int64_t dimensions;
};

struct pool {
    struct arena arena;
    struct numbering digests;
    ARRAY(void *) shared; /* by the number of their digest; NULL where making one failed */
    const struct launch_shape *last_shape;
    struct argument *recent_values[RECENT_VALUES]; /* by hash */
    uint32_t argument_count;
    ARRAY(struct argument *) attached; /* the arguments that name a buffer or a variable */
};

cldag_status pool_shape(struct pool *pool, const struct launch_shape *shape,
                        const struct launch_shape **kept);

/* Checks a call's arguments, and fills `arguments` with them. `shape` is the call's, as kept. */
cldag_status pool_arguments(struct pool *pool, const struct call *call,
                            const struct launch_shape *shape, struct argument **arguments);

void pool_free(struct pool *pool);

#endif
