/* What a context does together with its other ranks.
 *
 * Ranks make the same plans because they have the same machine and the same book, and tune by the
 * same times. Before each run they compare their plans all the same. */
#ifndef CLDAG_API_RANKS_RANKS_H
#define CLDAG_API_RANKS_RANKS_H

#include "api/plans.h"
#include "api/queue.h"

enum subject { SUBJECT_JOINING = 1, SUBJECT_PLANNING, SUBJECT_RUNNING, SUBJECT_ENDING };

/* ---- join.c ---- */

/* Once each rank has chosen its own devices, or failed to with `status`, gives the context those of
 * all ranks, the cost of a message, and the first rank's book. */
cldag_status ranks_join(cldag_context *context, cldag_status status);

/* ---- agree.c. Every rank calls these in turn, and does not hold the lock. ---- */

/* Comes with this rank's `status` so far, and its plan if that is CLDAG_OK. If the graphs are the
 * same but the plans are not, it removes the causes that there may be, and sets `must_replan`. */
cldag_status ranks_agree_on_plan(const struct request *request, cldag_status status,
                                 const struct ready_plan *ready, bool *must_replan);

/* After the replay, gives every rank the same status, outcome, readings and `has_started`. */
cldag_status ranks_agree_on_run(struct request *request, cldag_status status,
                                struct run_outcome *outcome);

#endif
