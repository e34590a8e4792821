/* Checks a plan against the serial reading of its tasks. It shares no logic with the compiler. */
#ifndef CLDAG_PLAN_VERIFY_VERIFY_H
#define CLDAG_PLAN_VERIFY_VERIFY_H

#include "plan/plan.h"

/* Fails with CLDAG_ERROR_INTERNAL, naming the instructions, unless the plan is plain and well
 * formed and has no race, no stale read and no deadlock, under several patterns of its decisions.
 */
cldag_status plan_verify(const struct plan *plan, const struct machine *machine);

/* The same for what lowering made of `plain`, which has passed plan_verify. It must also fit the
 * devices' memory, do the same work on the same values, and leave the same behind. */
cldag_status plan_verify_lowered(const struct plan *plain, const struct plan *lowered,
                                 const struct machine *machine);

/* The same for what merging made of `unmerged`, which has passed those two. The members of each
 * launch must not race either. Time and memory grow with the counts of plain loops. */
cldag_status plan_verify_merged(const struct plan *unmerged, const struct plan *merged,
                                const struct machine *machine);

#endif
