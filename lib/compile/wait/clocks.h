/* A clock says, for each lane, the last moment that is known to be done. One is in hand at a time,
 * and may be kept under a number. Its cost goes by the span from the first to the last lane that it
 * knows of, which is short where devices deal only with their neighbours. */
#ifndef CLDAG_COMPILE_WAIT_CLOCKS_H
#define CLDAG_COMPILE_WAIT_CLOCKS_H

#include "compile/wait/history.h"

struct clocks {
    moment *in_hand; /* for each lane; 0 outside the span */
    uint32_t first, end;
    ARRAY(struct kept_clock) kept; /* a ring */
    uint32_t count;                /* ever kept, and so the latest number */
};

/* `clocks` starts as zeros. On failure too, the caller calls clocks_free. */
cldag_status clocks_init(struct clocks *clocks, uint32_t lane_count);
void clocks_free(struct clocks *clocks);

/* Takes in hand a clock that knows nothing. */
void clocks_begin(struct clocks *clocks);

void clocks_raise(struct clocks *clocks, uint32_t lane, moment then);

/* Raises it to a kept one, unless `number` is 0 or that one is forgotten. */
void clocks_merge(struct clocks *clocks, uint32_t number);

cldag_status clocks_keep(struct clocks *clocks);

#endif
