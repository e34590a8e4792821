/* When a run's commands ran, as its threads tell whoever observes it. */
#ifndef CLDAG_PLAN_SPAN_H
#define CLDAG_PLAN_SPAN_H

#include "plan/plan.h"

/* One execution of an instruction, or upkeep: the check of a launch against its footprints, or with
 * the serial 0, the allocation of device memory. Those of one lane do not overlap. */
struct time_span {
    int64_t begin, end;   /* as base/clock.h counts */
    uint64_t serial;      /* its place in the serial order, with the loops unrolled */
    uint32_t instruction; /* or NO_INDEX for upkeep */
    uint32_t lane;
};

struct observer {
    /* Several threads may call it at once. Spans come soon after their end, in no fixed order. */
    void (*take)(struct observer *observer, const struct time_span *spans, size_t count);
    int64_t began, ended; /* of the run; 0 until then */
};

#endif
