/* Why a launch does the work of one node only. */
#ifndef CLDAG_PLAN_OBSTACLE_H
#define CLDAG_PLAN_OBSTACLE_H

#include "machine/machine.h"

/* Every kind of device runs groups of this size, however many registers they take. */
enum { MERGED_GROUP_LIMIT = 256 };

enum obstacle : uint8_t {
    OBSTACLE_NONE, /* or merging was not tried */

    /* Against any merge. */
    OBSTACLE_NO_KERNEL,
    OBSTACLE_KERNEL_FORM,
    OBSTACLE_PAGED,
    OBSTACLE_LATE_VALUES,
    OBSTACLE_PRIVATES,
    OBSTACLE_LARGE_GROUPS,
    OBSTACLE_EXPLICIT_EDGE,
    OBSTACLE_BUILD,

    /* Against fusing a launch that found no batch. */
    OBSTACLE_LOCAL_ARGUMENT,
    OBSTACLE_SEES_GROUPS,
    OBSTACLE_LONG,
    OBSTACLE_NO_NEIGHBOUR,
    OBSTACLE_UNLIKE,
    OBSTACLE_FULL,
    OBSTACLE_DEPENDENCE,
    OBSTACLE_NO_GAIN
};

struct plan;
struct instruction;

/* What keeps a launch out of any merge, as far as a plan alone can tell. */
enum obstacle launch_obstacle(const struct plan *plan, const struct instruction *launch);

/* The reason, and the remedy if there is one, as a constant string. NULL if it is merged. */
const char *why_unmerged(const struct plan *plan, const struct machine *machine,
                         const struct instruction *launch);

#endif
