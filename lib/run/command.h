/* Turns one instruction into a command for the driver. */
#ifndef CLDAG_RUN_COMMAND_H
#define CLDAG_RUN_COMMAND_H

#include "opencl/queue.h"
#include "run/runner.h"

/* An empty allocation where the plan touches none of the buffer on that device. */
const struct allocation *bound_slab(const struct binding *binding, uint32_t buffer,
                                    uint32_t device);

cldag_status command_set_arguments(const struct binding *binding, uint32_t launch);

/* Enqueues a launch, a copy or a barrier. */
cldag_status command_submit(struct driver *driver, const struct binding *binding, uint32_t index,
                            const struct submission *submission);

/* Does an OP_ZERO, which needs no driver. */
void command_zero(const struct binding *binding, uint32_t index);

#endif
