/* A window is as a rule its whole arena with a shifted origin. A launch that cannot take that gets
 * sub-buffers, its views. NVIDIA's driver crashes on releasing sub-buffers that overlap, so a
 * device has those of only one launch at a time. */
#ifndef CLDAG_RUN_VIEW_H
#define CLDAG_RUN_VIEW_H

#include "run/runner.h"

typedef ARRAY(struct allocation) view_list;

/* Points a window's allocation at its arena. */
void window_aim(const struct binding *binding, uint32_t window);

/* Whether an argument must be a cl_mem that has nothing before or after it. */
bool takes_whole_memory(const struct task *task, uint32_t position);

bool launch_needs_views(const struct plan *plan, const struct instruction *launch);

/* Between these two, a launch's windows are views. They are added to `views`, for the caller to
 * free once it has ended. The second follows a failure too. */
cldag_status views_open(const struct binding *binding, const struct instruction *launch,
                        view_list *views);
void views_close(const struct binding *binding, const struct instruction *launch);

#endif
