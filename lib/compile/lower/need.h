/* The runs of rows of paged slabs that a launch needs on its device. */
#ifndef CLDAG_COMPILE_LOWER_NEED_H
#define CLDAG_COMPILE_LOWER_NEED_H

#include "compile/compiler.h"

/* Arguments whose rows overlap share one, so that the kernel sees its own writes. */
struct need {
    uint32_t slab;
    int64_t origin_row; /* a window for it starts here or before */
    int64_t first_row, end_row;
    int64_t first_written, end_written; /* equal if it writes none */
    bool discards;                      /* it overwrites all of these rows */
};
typedef ARRAY(struct need) need_list;

/* Replaces the contents of `needs`, and leaves the launch's accesses in compiler->accesses. */
cldag_status launch_needs(struct compiler *compiler, const struct instruction *launch,
                          need_list *needs);

/* Of the smallest window for it. */
size_t need_bytes(const struct plan *plan, const struct need *need);

/* Of them all, each aligned as windows are on the device. */
size_t needs_bytes(const struct compiler *compiler, const need_list *needs);

#endif
