/* Following where data lies (see plan/plan.h) as tasks read and write it. */
#ifndef CLDAG_COMPILE_LAYOUT_H
#define CLDAG_COMPILE_LAYOUT_H

#include "compile/compiler.h"

static inline bool is_stale(const struct compiler *compiler, packed_set holders, uint32_t device)
{
    return holders != 0 && !packed_has(compiler->machine, holders, device);
}

/* Adds `device` to the set of each element of `box`; to empty sets too, unless `skips_empty`.
 * Overwrites compiler->regions. */
cldag_status layout_add(struct compiler *compiler, struct region_map *layout, const struct box *box,
                        uint32_t device, bool skips_empty);

/* Gives what each of a task's parts writes to that part's device alone. `layouts` has a map for
 * each buffer. Overwrites compiler->accesses. */
cldag_status layout_write(struct compiler *compiler, struct region_map *layouts,
                          const struct task *task, const part_list *parts);

#endif
