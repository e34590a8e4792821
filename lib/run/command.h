/* Does one instruction, or turns it into a command for the driver.
 *
 * `iterations` has a number for each argument, and is read only for a loop's index. */
#ifndef CLDAG_RUN_COMMAND_H
#define CLDAG_RUN_COMMAND_H

#include "opencl/queue.h"
#include "run/runner.h"

/* An empty allocation where the launch is given none of that argument's buffer. */
const struct allocation *bound_argument(const struct binding *binding,
                                        const struct instruction *launch, uint32_t position);

/* Says in the last error which nodes an instruction serves. */
void blame_members(const struct binding *binding, const struct instruction *instruction);

union late_value {
    uint64_t integer;
    double real;
};

/* Where an argument's value or mirror is now, which may be in `late`; else NULL. */
const void *argument_value(const struct binding *binding, const struct task_argument *argument,
                           uint64_t iteration, union late_value *late);

/* With NULL for `iterations`, it leaves the late values alone. */
cldag_status command_set_arguments(const struct binding *binding, uint32_t index,
                                   const uint64_t *iterations);

struct command {
    uint32_t index; /* of an instruction on a lane that is a queue */
    const uint64_t *iterations;
    cl_event
        *stamp; /* for a timed launch that takes several commands, as in run/meter.h; or NULL */
    bool is_checked;     /* against its footprints, first */
    int64_t *checked_at; /* NULL, or for when the check of a launch that is not merged ended */
};

cldag_status command_submit(struct runner *runner, const struct binding *binding,
                            const struct command *command, const struct submission *submission);

/* Enqueues a launch of one kernel that was not bound: on its own memory, or if there are
 * `stand_ins`, on one of those for each argument that is a buffer. */
cldag_status command_launch_alone(const struct binding *binding, const struct instruction *member,
                                  const struct allocation *const *stand_ins,
                                  const uint64_t *iterations, const struct submission *submission);

void command_copy_on_host(const struct binding *binding, uint32_t index, struct copier *copier,
                          struct time_span *span);

/* Gives NULL for a mark. */
cldag_status command_post(const struct binding *binding, uint32_t index, void **message);

/* Does a zeroing, or a copy within host memory, on the calling thread. */
void command_write_on_host(const struct binding *binding, uint32_t index);
bool command_test(const struct binding *binding, uint32_t index);

/* Calls an instruction's native function, or with no queue, its host function. */
cldag_status function_call(const struct runner *runner, const struct binding *binding,
                           uint32_t index, const uint64_t *iterations, cl_command_queue queue);

int function_report(const struct runner *runner, const struct run_control *control,
                    double fraction);

#endif
