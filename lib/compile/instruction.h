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

/* One launch of `items`, or two if their size is awkward. */
cldag_status add_launches(struct compiler *compiler, const struct task *task, uint32_t lane,
                          const struct box *items);

cldag_status add_copy(struct compiler *compiler, uint32_t lane, uint32_t buffer,
                      const struct box *box, uint32_t from, uint32_t to);

/* Finds or adds the store of a buffer's slab on a device. */
cldag_status slab_store(struct compiler *compiler, uint32_t buffer, uint32_t device,
                        uint32_t *store);

/* Appends an instruction as it is. */
cldag_status append_instruction(struct plan *plan, const struct instruction *instruction);

/* Empties the plan's instructions, has `write` append new ones, and sets their loops' lengths. */
typedef cldag_status rewriting(void *state, const instruction_list *old);
cldag_status rewrite(struct compiler *compiler, rewriting *write, void *state);

#endif
