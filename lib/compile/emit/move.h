/* Writes the instructions of single tasks, following where the data lies. */
#ifndef CLDAG_COMPILE_EMIT_MOVE_H
#define CLDAG_COMPILE_EMIT_MOVE_H

#include "compile/emit/route.h"

struct mover {
    struct compiler *compiler;
    struct region_map *layouts;  /* for each buffer, at this point of the plan */
    struct region_map *arriving; /* for each buffer, the devices that this task sends elements to */
    transfer_list transfers, nearby; /* of a task, and those of them that concern one part */
    region_list regions, wanted;
    struct pieces *pieces; /* for each part of a task */
    struct router router;
    bool is_scouting; /* the instructions will be thrown away, and each body is written once */
};

/* On failure too, the caller calls mover_free. */
cldag_status mover_init(struct mover *mover, struct compiler *compiler);
void mover_free(struct mover *mover);

cldag_status move_upload(struct mover *mover, const struct task *task,
                         const struct region_map *destinations);
cldag_status move_download(struct mover *mover, const struct task *task, enum lane_role role);

/* Brings a buffer's elements to the holders that `layout` names, and forgets any others. */
cldag_status move_to_layout(struct mover *mover, uint32_t buffer, const struct region_map *layout);

/* Brings each part of a task the stale elements that it touches, and launches it. */
cldag_status move_and_launch(struct mover *mover, uint32_t index);

#endif
