/* Cuts a kernel task's range into parts that write disjoint elements. */
#ifndef CLDAG_COMPILE_SPLIT_H
#define CLDAG_COMPILE_SPLIT_H

#include "compile/compiler.h"

/* Replaces `parts` by at most one part for each of `devices`, sized by their speed. */
cldag_status split_task(struct compiler *compiler, const struct task *task, device_set devices,
                        part_list *parts);

/* Why split_task gave one part although it had several devices. */
const char *why_not_split(const struct plan *plan, const struct task *task);

#endif
