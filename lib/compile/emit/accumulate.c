/* Each part of a kernel that accumulates gets a private copy, which starts as the operator's
 * identity. The first part's device then merges them into the buffer, in order. */
#include "compile/emit/emit.h"
#include "compile/emit/helper.h"
#include "compile/instruction.h"

static cldag_status serve_argument(struct mover *mover, uint32_t index, uint32_t position,
                                   bool merges)
{
    const struct plan *const plan = mover->compiler->plan;
    const struct task *const task = &plan->tasks.items[index];
    const struct task_argument argument = *plan_argument(plan, task, position);
    if (argument.privates == NO_INDEX)
        return CLDAG_OK;
    const struct accumulator *accumulator =
        task_node(task)->launch.arguments[position]->accumulator;
    struct part whole;
    const part_list parts = task_parts(mover->compiler, index, &whole);
    ARRAY_EACH (const struct part, part, &parts) {
        const uint32_t own = argument.privates + part->device;
        struct helper helper = {.owner = index,
                                .device = merges ? parts.items->device : part->device,
                                .kernel = merges ? accumulator->merge : accumulator->clear,
                                .items = box_volume(&plan->buffers.items[own].extent),
                                .arguments = {helper_whole(plan, HELPER_OVERWRITES, own)}};
        if (merges) {
            helper.arguments[0] = helper_whole(plan, HELPER_UPDATES, argument.buffer);
            helper.arguments[1] = helper_whole(plan, HELPER_READS, own);
        }
        TRY(emit_helper(mover, &helper));
        if (merges)
            region_map_free(&mover->layouts[own]);
    }
    return CLDAG_OK;
}

cldag_status emit_accumulating(struct mover *mover, uint32_t index)
{
    struct compiler *const compiler = mover->compiler;
    const uint32_t count = compiler->plan->tasks.items[index].argument_count;
    for (uint32_t i = 0; i < count; i++)
        TRY(serve_argument(mover, index, i, false));
    begin_task(compiler, index);
    TRY(move_and_launch(mover, index));
    for (uint32_t i = 0; i < count; i++)
        TRY(serve_argument(mover, index, i, true));
    return CLDAG_OK;
}
