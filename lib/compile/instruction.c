#include "compile/instruction.h"

#include "compile/group.h"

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

cldag_status append_instruction(struct plan *plan, const struct instruction *instruction)
{
    if (plan->instructions.count == INSTRUCTION_LIMIT)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "the plan needs more than %d commands; run the graph in several steps",
                    INSTRUCTION_LIMIT);
    return ARRAY_PUSH(&plan->instructions, *instruction);
}

cldag_status add_instruction(struct compiler *compiler, const struct instruction *instruction)
{
    struct instruction added = *instruction;
    added.task = compiler->current_task;
    added.starts_task = !compiler->task_has_started;
    compiler->task_has_started = true;
    return append_instruction(compiler->plan, &added);
}

cldag_status add_launches(struct compiler *compiler, const struct task *task, uint32_t lane,
                          const struct box *items)
{
    struct box rest = *items;
    while (!box_is_empty(&rest)) {
        struct instruction instruction = {.operation = OP_LAUNCH, .lane = lane};
        take_launch(task, &compiler->machine->devices[lane_device(lane)], &rest, &instruction);
        TRY(add_instruction(compiler, &instruction));
    }
    return CLDAG_OK;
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

static void measure_loops(struct plan *plan)
{
    uint32_t heads[LOOP_DEPTH_LIMIT] = {};
    int depth = 0;
    for (uint32_t i = 0; i < plan->instructions.count; i++) {
        if (plan->instructions.items[i].operation == OP_LOOP)
            heads[depth++] = i;
        if (plan->instructions.items[i].operation == OP_END_LOOP && depth-- > 0)
            plan->instructions.items[heads[depth]].length = i - heads[depth] - 1;
    }
}

cldag_status rewrite(struct compiler *compiler, rewriting *write, void *state)
{
    struct plan *const plan = compiler->plan;
    instruction_list old = plan->instructions;
    plan->instructions = (instruction_list){};
    const cldag_status status = write(state, &old);
    ARRAY_FREE(&old);
    measure_loops(plan);
    return status;
}
