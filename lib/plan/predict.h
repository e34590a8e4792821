/* What a plan's instructions cost, one by one and together. */
#ifndef CLDAG_PLAN_PREDICT_H
#define CLDAG_PLAN_PREDICT_H

#include "plan/plan.h"

constexpr size_t NO_SLOT = SIZE_MAX;

/* A smaller copy says nothing of the bandwidth. */
enum { LARGE_COPY_BYTES = 64 << 10 };

/* An instruction takes `fixed` seconds, and `amount` times the value of a slot of the plan's costs.
 */
struct charge {
    size_t slot; /* or NO_SLOT */
    double amount, fixed;
};

struct charge instruction_charge(const struct plan *plan, const struct machine *machine,
                                 const struct instruction *instruction);

/* Plays the plan through against its costs. Host functions take no time, the first branch of each
 * if is taken, and a while loop runs as loop_expected_times says. */
cldag_status plan_predict(const struct plan *plan, const struct machine *machine, double *seconds);

/* A while loop's limit is often far off. */
static inline double loop_expected_times(const struct task *task, uint64_t times)
{
    enum { TYPICAL_ITERATIONS = 100 };
    return (double)(task_is_conditional(task) && times > TYPICAL_ITERATIONS ? TYPICAL_ITERATIONS
                                                                            : times);
}

#endif
