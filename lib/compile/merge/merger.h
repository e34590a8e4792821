/* What the passes that merge launches share. A merged launch stands where its members did, which
 * the passes first make neighbours, and the waits are found afterwards as for any other. */
#ifndef CLDAG_COMPILE_MERGE_MERGER_H
#define CLDAG_COMPILE_MERGE_MERGER_H

#include "compile/instruction.h"

/* What keeps an instruction from being a member of either kind of merge, if anything does. */
enum obstacle merge_obstacle(const struct compiler *compiler,
                             const struct instruction *instruction);

/* Whether a launch takes little longer than any does; under MERGE_ALWAYS, each counts so. */
bool is_tiny(const struct compiler *compiler, const struct instruction *launch);

/* Whether it is one work-group, or may be made one. */
bool is_one_group(const struct compiler *compiler, const struct instruction *launch);

/* Makes `launch` that of the plan's latest members, from `first_member` on, and appends it. The
 * first of them had the launch `alone`. */
cldag_status append_merged(struct plan *plan, struct instruction launch,
                           const struct instruction *alone, size_t first_member,
                           struct merge merge);

/* Orders runs of small launches by their depth, and batches the like ones of each depth. */
cldag_status batch(struct compiler *compiler);

/* Adds the tables of the batches. */
cldag_status equip_batches(struct compiler *compiler);

/* Fuses neighbours on a lane, and the iterations of short loops. */
cldag_status fuse(struct compiler *compiler);

#endif
