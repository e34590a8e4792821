#include "compile/instruction.h"

enum { INSTRUCTION_LIMIT = 1 << 26 };

void begin_task(struct compiler *compiler, uint32_t task)
{
    compiler->current_task = task;
    compiler->task_has_started = false;
}

bool uses_lanes(const struct plan *plan, size_t first)
{
    while (first < plan->instructions.count && plan->instructions.items[first].lane == NO_INDEX)
        first++;
    return first < plan->instructions.count;
}

cldag_status add_instruction(struct compiler *compiler, const struct instruction *instruction)
{
    if (compiler->plan->instructions.count == INSTRUCTION_LIMIT)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "the plan needs more than %d commands; run the graph in several steps",
                    INSTRUCTION_LIMIT);
    struct instruction added = *instruction;
    added.task = compiler->current_task;
    added.starts_task = !compiler->task_has_started;
    compiler->task_has_started = true;
    return ARRAY_PUSH(&compiler->plan->instructions, added);
}

cldag_status add_copy(struct compiler *compiler, uint32_t lane, uint32_t buffer,
                      const struct box *box, uint32_t from, uint32_t to)
{
    const struct instruction copy = {
        .operation = OP_COPY, .lane = lane, .buffer = buffer, .from = from, .to = to, .box = *box};
    return add_instruction(compiler, &copy);
}

cldag_status slab_store(struct compiler *compiler, uint32_t buffer, uint32_t device,
                        uint32_t *store)
{
    struct plan *const plan = compiler->plan;
    uint32_t *const slab = &plan->slabs.items[(size_t)buffer * plan->device_count + device];
    if (*slab == NO_INDEX) {
        const struct store no_rows = {
            .kind = STORE_SLAB, .buffer = buffer, .device = device, .first_row = INT64_MAX};
        TRY(ARRAY_PUSH(&plan->stores, no_rows));
        *slab = (uint32_t)plan->stores.count - 1;
    }
    *store = *slab;
    return CLDAG_OK;
}
