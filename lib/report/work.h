/* Which of a plan's instructions are a node's own work, and where that runs. */
#ifndef CLDAG_REPORT_WORK_H
#define CLDAG_REPORT_WORK_H

#include "machine/packed_set.h"
#include "plan/plan.h"

bool is_own_work(const struct task *task, const struct instruction *instruction);

/* Gives a set for each task, which the caller frees, on failure too. A repeat has those of the
 * tasks inside it. */
cldag_status find_task_devices(const struct plan *plan, const struct machine *machine,
                               packed_set **devices);

#endif
