/* Writing the instructions of whole tasks. These may add tasks, so they take indices. */
#ifndef CLDAG_COMPILE_EMIT_EMIT_H
#define CLDAG_COMPILE_EMIT_EMIT_H

#include "compile/emit/move.h"

/* `first` and the tasks that follow it in the order of emission. */
cldag_status emit_tasks(struct mover *mover, uint32_t first);

cldag_status emit_repeat(struct mover *mover, uint32_t index);
cldag_status emit_reduce(struct mover *mover, uint32_t index);

/* A kernel that is split and accumulates, with the clearing and merging of its private copies. */
cldag_status emit_accumulating(struct mover *mover, uint32_t index);

#endif
