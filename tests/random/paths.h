/* Which of the compiler's and the runner's paths a plan takes. */
#ifndef CLDAG_TESTS_RANDOM_PATHS_H
#define CLDAG_TESTS_RANDOM_PATHS_H

#include "plan/plan.h"

enum path {
    PATH_LOOP = 1 << 0,
    PATH_NESTED_LOOP = 1 << 1,
    PATH_HOST_ZEROS = 1 << 2,  /* a download of elements that were never written */
    PATH_SPLIT = 1 << 3,       /* a launch of part of a range */
    PATH_GRID = 1 << 4,        /* the same, cut along two dimensions */
    PATH_STRIPS = 1 << 5,      /* a part cut into an interior and strips */
    PATH_OFFSET_SLAB = 1 << 6, /* a slab that lacks the first row */
    PATH_DIRECT = 1 << 7,      /* a copy from slab to slab */
    PATH_RELAY = 1 << 8,
    PATH_SCRATCH = 1 << 9,
    PATH_PACKING = 1 << 10, /* a narrow column copied to scratch on a device with its own memory */
    PATH_HELD = 1 << 11,    /* a copy between such a device and a user's array */
    PATH_PITCH = 1 << 12,   /* a copy of an array with gaps, which overlaps another askew */
    PATH_CALL = 1 << 13,
    PATH_NATIVE = 1 << 14,
    PATH_REORDERED = 1 << 15, /* a launch that goes ahead of what a host function wrote */
    PATH_MIRROR_VALUE = 1 << 16,
    PATH_INDEX = 1 << 17,
    PATH_NESTED_TEST = 1 << 18, /* inside two loops */
    PATH_MARK = 1 << 19,        /* that something waits for */
    PATH_LOOP_COPY = 1 << 20,   /* one that a loop makes, to put its data back */
    PATH_RETURN = 1 << 21,      /* a copy back to wrapped memory */
    PATH_OVERWRITE = 1 << 22,   /* by part of a user's kernel */
    PATH_PRIVATES = 1 << 23,
    PATH_SUBTREES = 1 << 24,     /* a partial result of a reduction goes to another device */
    PATH_SECOND_PASS = 1 << 25,  /* of a reduction */
    PATH_LANES = 1 << 26,        /* a launch on a second compute lane */
    PATH_DIRECT_RELAY = 1 << 27, /* from slab to slab, between islands */
    EVERY_PATH = (1 << 28) - 1
};

/* Of a plain plan. */
unsigned paths_of(const struct plan *plan, const struct machine *machine);

enum lowering {
    LOWERED_STAGED = 1 << 0,      /* a copier fills or empties staging */
    LOWERED_PIPELINED = 1 << 1,   /* a launch is cut, though nothing is paged */
    LOWERED_PAGED = 1 << 2,       /* a launch has windows */
    LOWERED_STREAMED = 1 << 3,    /* and some launch is cut */
    LOWERED_PAGED_LOOP = 1 << 4,  /* it is in a loop */
    LOWERED_WINDOW_COPY = 1 << 5, /* from window to window */
    LOWERED_HOST_COPY = 1 << 6,   /* by a copier, to or from a paged slab */
    LOWERINGS = 7,
    EVERY_LOWERING = (1 << LOWERINGS) - 1
};

unsigned lowerings_of(const struct plan *plain, const struct plan *lowered);

enum merging {
    MERGED_FUSED = 1 << 0, /* without barriers */
    MERGED_WITH_BARRIERS = 1 << 1,
    MERGED_BATCH = 1 << 2,
    MERGED_LODGED = 1 << 3,   /* a slab that some batch writes */
    MERGED_UNROLLED = 1 << 4, /* a fused launch has a task twice */
    MERGED_FUSED_PART = 1 << 5,
    MERGED_BATCHED_PART = 1 << 6,
    MERGINGS = 7,
    EVERY_MERGING = (1 << MERGINGS) - 1
};

unsigned mergings_of(const struct plan *plan);

#endif
