/* Gives each slab the rows that the plan touches, and refuses a plan that cannot fit. */
#include "base/integer.h"
#include "compile/compiler.h"

#include <inttypes.h>

static int64_t slab_size(const struct plan *plan, const struct store *slab)
{
    return max_i64(slab->end_row - slab->first_row, 0) * plan_row_bytes(plan, slab->buffer);
}

/* `used` counts the bytes of the slabs on the slab's device. */
static cldag_status extend(struct compiler *compiler, struct store *slab, int64_t first_row,
                           int64_t end_row, uint64_t *used)
{
    const struct device *const device = &compiler->machine->devices[slab->device];
    *used -= (uint64_t)slab_size(compiler->plan, slab);
    slab->first_row = min_i64(slab->first_row, first_row);
    slab->end_row = max_i64(slab->end_row, end_row);
    const uint64_t bytes = (uint64_t)slab_size(compiler->plan, slab);
    *used += bytes;
    if (bytes <= device->largest_allocation && *used <= device->memory_bytes)
        return CLDAG_OK;
    return FAIL(CLDAG_ERROR_MEMORY,
                "device %" PRIu32 " (%s) needs %" PRIu64 " bytes for one buffer and %" PRIu64
                " in all, but it allows %" PRIu64 " and %" PRIu64
                "; use smaller buffers, or footprints that split by rows over more devices",
                slab->device, device->name, bytes, *used, device->largest_allocation,
                device->memory_bytes);
}

cldag_status allocate(struct compiler *compiler)
{
    struct plan *const plan = compiler->plan;
    uint64_t used[DEVICE_LIMIT] = {0};
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions) {
        const struct task *const task = &plan->tasks.items[instruction->task];
        const bool needs_row_zero =
            instruction->operation == OP_LAUNCH && !task_kernel(task)->can_be_wrapped;
        TRY(plan_accesses(plan, instruction, &compiler->accesses));
        ARRAY_EACH (const struct access, access, &compiler->accesses) {
            struct store *const store = &plan->stores.items[access->store];
            if (store->kind == STORE_SLAB &&
                extend(compiler, store, needs_row_zero ? 0 : access->box.begin[0],
                       access->box.end[0], &used[store->device]) != CLDAG_OK) {
                node_blame(task_node(task));
                return CLDAG_ERROR_MEMORY;
            }
        }
    }
    return CLDAG_OK;
}
