/* Cuts a kernel task's range into parts for several devices. */
#ifndef CLDAG_COMPILE_PLACE_SPLIT_H
#define CLDAG_COMPILE_PLACE_SPLIT_H

#include "compile/cut.h"

struct shares {
    device_set devices;
    double *weights; /* for each device of the machine; above 0 for those */
};

/* Replaces `parts` by at most one part for each device. It cuts along the first of the dimensions
 * that has the work-groups for them all, and else along several. */
cldag_status split_task(struct cutter *cutter, const struct dimension_order *order,
                        const struct shares *shares, part_list *parts);

#endif
