/* Checks a plan against the serial reading of its tasks. It shares no logic with the compiler. */
#ifndef CLDAG_PLAN_VERIFY_H
#define CLDAG_PLAN_VERIFY_H

#include "plan/plan.h"

/* Fails with CLDAG_ERROR_INTERNAL, naming the instructions, unless the plan is well formed and has
 * no race, no stale read and no deadlock, under several patterns of its decisions. */
cldag_status plan_verify(const struct plan *plan, const struct machine *machine);

#endif
