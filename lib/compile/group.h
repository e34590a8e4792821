#ifndef CLDAG_COMPILE_GROUP_H
#define CLDAG_COMPILE_GROUP_H

#include "compile/compiler.h"

/* A task's range is cut only at multiples of this along a dimension. */
static inline int64_t task_granule(const struct task *task, int dimension)
{
    return task->local[dimension] > 0 ? task->local[dimension] : 1;
}

/* The multiple of the granule that leaves a launch good work-groups to choose from. */
int64_t piece_unit(const struct task *task, int dimension);

/* The best step for cuts through `items`: a multiple of the granule. */
int64_t cut_unit(const struct task *task, const struct box *items, int dimension);

/* Sets the local size of a launch whose kernel cannot tell. */
void pick_free_local(const struct task *task, struct instruction *launch);

/* Sets the box and the local size of a first launch of `items` on a device, and leaves the rest in
 * `items`. Usually there is none, but a size without good divisors sheds a small remainder. */
void take_launch(const struct task *task, const struct device *device, struct box *items,
                 struct instruction *launch);

#endif
