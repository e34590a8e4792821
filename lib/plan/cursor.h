/* Walks a plan's instructions in their serial order, through its loops. */
#ifndef CLDAG_PLAN_CURSOR_H
#define CLDAG_PLAN_CURSOR_H

#include "plan/plan.h"

struct cursor {
    const struct plan *plan;
    uint64_t iteration_limit;
    uint32_t next;
    int depth;
    struct open_loop {
        uint32_t body;
        uint64_t left;
    } loops[LOOP_DEPTH_LIMIT];
};

/* No loop is run more than `iteration_limit` times. */
static inline struct cursor cursor_start(const struct plan *plan, uint64_t iteration_limit)
{
    return (struct cursor){.plan = plan, .iteration_limit = iteration_limit};
}

/* The next instruction that is on a lane, or NO_INDEX at the end. */
uint32_t cursor_next(struct cursor *cursor);

#endif
