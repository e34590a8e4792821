/* Appending to the plan's instructions. */
#ifndef CLDAG_COMPILE_INSTRUCTION_H
#define CLDAG_COMPILE_INSTRUCTION_H

#include "compile/compiler.h"

/* The instructions that follow are one execution of a task. */
void begin_task(struct compiler *compiler, uint32_t task);

/* Whether any instruction from `first` on is on a lane. */
bool uses_lanes(const struct plan *plan, size_t first);

/* Takes the operation, lane, box and stores from `instruction`. */
cldag_status add_instruction(struct compiler *compiler, const struct instruction *instruction);

cldag_status add_copy(struct compiler *compiler, uint32_t lane, uint32_t buffer,
                      const struct box *box, uint32_t from, uint32_t to);

/* Finds or adds the store of a buffer's slab on a device. */
cldag_status slab_store(struct compiler *compiler, uint32_t buffer, uint32_t device,
                        uint32_t *store);

#endif
