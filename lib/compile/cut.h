/* Finds cuts through a kernel task's work-items that leave the two sides writing disjoint elements.
 */
#ifndef CLDAG_COMPILE_CUT_H
#define CLDAG_COMPILE_CUT_H

#include "compile/compiler.h"

enum { NO_CUT = -1 };

/* Starts as zeros but for the first three. */
struct cutter {
    const struct plan *plan;
    const struct task *task;
    bool is_one_device; /* so both sides may accumulate into one buffer */
    access_list left, right;
};

/* A place to cut `items`, to be found above `floor`. */
struct cut_search {
    const struct box *items;
    int dimension;
    int64_t floor;
};

/* Moves `cut` to the nearest clean one, or sets it to NO_CUT. */
cldag_status find_cut(struct cutter *cutter, const struct cut_search *search, int64_t *cut);

/* The dimensions along which `items` can be cut, by the memory that two halves would allocate. So a
 * cut across the buffers' rows comes first. Ties go to the outer dimension. */
struct dimension_order {
    int count;
    int dimensions[DIMENSIONS];
};
cldag_status rank_dimensions(struct cutter *cutter, const struct box *items,
                             struct dimension_order *order);

void cutter_free(struct cutter *cutter);

/* Why a task has no cut. */
const char *why_not_cut(const struct plan *plan, const struct task *task);

#endif
