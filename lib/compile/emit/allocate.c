/* Gives each slab the rows that the plan touches. */
#include "compile/compiler.h"

/* A kernel that cannot be wrapped takes each slab as if it were the whole buffer, even one that
 * this launch does not touch. This adds an empty access at row 0 of each. */
static cldag_status add_origins(struct compiler *compiler, const struct task *task, uint32_t device)
{
    const struct plan *const plan = compiler->plan;
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const uint32_t slab = argument_slab(plan, task, i, device);
        if (slab != NO_INDEX)
            TRY(ARRAY_PUSH(&compiler->accesses, (struct access){.store = slab}));
    }
    return CLDAG_OK;
}

cldag_status allocate(struct compiler *compiler)
{
    struct plan *const plan = compiler->plan;
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions) {
        const struct task *const task = &plan->tasks.items[instruction->task];
        TRY(plan_accesses(plan, instruction, &compiler->accesses));
        if (instruction->operation == OP_LAUNCH && !task_can_be_wrapped(task))
            TRY(add_origins(compiler, task, lane_device(instruction->lane)));
        ARRAY_EACH (const struct access, access, &compiler->accesses) {
            struct store *const slab = &plan->stores.items[access->store];
            if (slab->kind != STORE_SLAB)
                continue;
            slab->first_row = min_i64(slab->first_row, access->box.begin[0]);
            slab->end_row = max_i64(slab->end_row, access->box.end[0]);
        }
    }
    ARRAY_EACH (struct store, store, &plan->stores) {
        if (store->kind == STORE_MIRROR)
            store->device = home_device(compiler);
        /* Only a pass that was thrown away used this slab. */
        if (store->kind == STORE_SLAB && store->first_row > store->end_row)
            store->first_row = 0;
    }
    return CLDAG_OK;
}
