/* Gives each slab the rows that the plan touches, and refuses a plan that cannot fit. */
#include "base/integer.h"
#include "compile/compiler.h"

#include <inttypes.h>

static uint64_t slab_size(const struct plan *plan, const struct store *slab)
{
    const int64_t rows = max_i64(slab->end_row - slab->first_row, 0);
    return (uint64_t)(rows * plan_row_bytes(plan, slab->buffer));
}

static bool fits(const struct compiler *compiler, const struct store *slab, const uint64_t *used)
{
    const struct device *const device = &compiler->machine->devices[slab->device];
    return slab_size(compiler->plan, slab) <= device->largest_allocation &&
           used[slab->device] <= device->memory_bytes;
}

static cldag_status refuse(const struct compiler *compiler, const struct store *slab,
                           const uint64_t *used, const struct task *task)
{
    const struct device *const device = &compiler->machine->devices[slab->device];
    error_set(
        CLDAG_ERROR_MEMORY,
        "device %" PRIu32 " (%s) needs %" PRIu64 " bytes for one buffer (all its rows from %" PRId64
        " to %" PRId64 ") and %" PRIu64 " in all, but it allows %" PRIu64 " and %" PRIu64
        "; use smaller buffers, or footprints that keep each device to one run of rows",
        slab->device, device->name, slab_size(compiler->plan, slab), slab->first_row,
        slab->end_row - 1, used[slab->device], device->largest_allocation, device->memory_bytes);
    node_blame(task_node(task));
    return CLDAG_ERROR_MEMORY;
}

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
    uint64_t used[DEVICE_LIMIT] = {0};
    const struct store *too_large = NULL;
    const struct task *culprit = NULL;
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions) {
        const struct task *const task = &plan->tasks.items[instruction->task];
        TRY(plan_accesses(plan, instruction, &compiler->accesses));
        if (instruction->operation == OP_LAUNCH &&
            !(task->kernel && task_kernel(task)->can_be_wrapped))
            TRY(add_origins(compiler, task, lane_device(instruction->lane)));
        ARRAY_EACH (const struct access, access, &compiler->accesses) {
            struct store *const slab = &plan->stores.items[access->store];
            if (slab->kind != STORE_SLAB)
                continue;
            used[slab->device] -= slab_size(plan, slab);
            slab->first_row = min_i64(slab->first_row, access->box.begin[0]);
            slab->end_row = max_i64(slab->end_row, access->box.end[0]);
            used[slab->device] += slab_size(plan, slab);
            if (!too_large && !fits(compiler, slab, used)) {
                too_large = slab;
                culprit = task;
            }
        }
    }
    ARRAY_EACH (struct store, store, &plan->stores) {
        if (store->kind == STORE_MIRROR)
            store->device = home_device(compiler);
        /* Only a pass that was thrown away used this slab. */
        if (store->kind == STORE_SLAB && store->first_row > store->end_row)
            store->first_row = 0;
    }
    return too_large ? refuse(compiler, too_large, used, culprit) : CLDAG_OK;
}
