/* What a reduction node holds, for kernels/reduce.cl. */
#ifndef CLDAG_GRAPH_REDUCTION_H
#define CLDAG_GRAPH_REDUCTION_H

#include "source/kernel.h"

enum {
    REDUCE_BLOCK_BITS = 12,
    REDUCE_GROUP = 256,
    REDUCE_SLOTS = 96, /* a run of up to 2^48 elements has no more subtrees */
    REDUCE_MOST_RUNS = 2048,
    REDUCE_JOINED_RUNS = 32, /* by one launch, which makes a longer run of them */
    REDUCE_ROWS = REDUCE_MOST_RUNS + 2 * REDUCE_MOST_RUNS / REDUCE_JOINED_RUNS
};

/* Its arguments. Levels and subtrees are temporary buffers with a row for each run of elements.
 * Except in a dot product, the two inputs are the same. */
enum { REDUCE_RESULT, REDUCE_LEVELS, REDUCE_SUBTREES, REDUCE_INPUT, REDUCE_SECOND_INPUT };

struct reduce_kernels {
    struct kernel *elements[2], *partials[2]; /* by item, and by group */
    struct kernel *finish;
};

/* The nodes of the tree that are `shift` levels above `count` elements, padding aside. */
static inline int64_t reduce_level_count(int64_t count, int shift)
{
    return (count + (INT64_C(1) << shift) - 1) >> shift;
}

/* Where in a row of the levels those nodes start, aligned for vectors of 16. */
static inline int64_t reduce_level_start(int64_t count, int shift)
{
    int64_t start = 0;
    for (int lower = REDUCE_BLOCK_BITS; lower < shift; lower += REDUCE_BLOCK_BITS)
        start += (reduce_level_count(count, lower) / 16 + 1) * 16;
    return start;
}

static inline int64_t reduce_levels_size(int64_t count)
{
    return reduce_level_start(count, 4 * REDUCE_BLOCK_BITS);
}

#endif
