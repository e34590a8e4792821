#ifndef CLDAG_COMPILE_GROUP_H
#define CLDAG_COMPILE_GROUP_H

#include "compile/compiler.h"

/* A task's range is cut only at multiples of this along a dimension. */
static inline int64_t task_granule(const struct task *task, int dimension)
{
    return task->local[dimension] > 0 ? task->local[dimension] : 1;
}

/* The best step for cuts through `items`: a multiple of the granule. */
int64_t cut_unit(const struct task *task, const struct box *items, int dimension);

/* Where to end a first launch of `items` in x, so that the driver can pick good groups for all but
 * a small remainder. Usually that is the end of `items`. */
int64_t even_end(const struct task *task, const struct box *items);

#endif
