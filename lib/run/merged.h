/* The kernels and arguments of launches that have several members; see source/wrapper.h. */
#ifndef CLDAG_RUN_MERGED_H
#define CLDAG_RUN_MERGED_H

#include "opencl/program.h"
#include "run/runner.h"

/* Of any launch of a kernel. `merged` is room for the form to point to. */
struct kernel_form launch_form(const struct plan *plan, const struct instruction *launch,
                               bool has_views, struct merged_form *merged);

/* Brings the device's table up to date, if it has changed since the binding last ran. */
cldag_status merged_write_table(struct residence *residence, const struct binding *binding);

cldag_status merged_set_batch(const struct binding *binding, const struct instruction *launch,
                              cl_kernel kernel);

#endif
