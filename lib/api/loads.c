#include "api/loads.h"

#include <string.h>

/* A reduction's work is all done by helpers. */
static bool is_own_work(const struct task *task, const struct instruction *instruction)
{
    if (task->is_helper)
        return ((const cldag_node *)task->node)->kind == NODE_REDUCE &&
               instruction->operation == OP_LAUNCH;
    return instruction->operation == OP_LAUNCH || touches_own_array(task, instruction);
}

/* A repeat uses the devices of the tasks inside it. `used` has an empty set for each task. */
static void note_devices(const struct plan *plan, device_set *used)
{
    const struct task *const tasks = plan->tasks.items;
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions)
        if (instruction->operation != OP_ZERO &&
            is_own_work(&tasks[instruction->task], instruction))
            for (uint32_t i = 0; i < member_count(plan, instruction); i++)
                used[member_at(plan, instruction, i).task] |=
                    device_bit(lane_device(instruction->lane));
    for (size_t i = plan->tasks.count; i-- > 0;) {
        if (tasks[i].parent != NO_INDEX)
            used[tasks[i].parent] |= used[i];
        ((cldag_node *)tasks[i].node)->devices |= used[i];
    }
}

static cldag_status note_launch(const struct plan *plan, struct instruction launch)
{
    const struct task *const task = &plan->tasks.items[launch.task];
    cldag_node *const node = task->node;
    if (device_set_count(node->devices) < 2 || !is_own_work(task, &launch))
        return CLDAG_OK;
    if (!node->items)
        node->items = arena_take(&node->graph->pool.arena, plan->device_count * sizeof(double));
    if (!node->items)
        return CLDAG_ERROR_MEMORY;
    node->items[lane_device(launch.lane)] += (double)box_volume(&launch.box);
    return CLDAG_OK;
}

static cldag_status note_items(const struct plan *plan)
{
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions)
        for (uint32_t i = 0;
             instruction->operation == OP_LAUNCH && i < member_count(plan, instruction); i++)
            TRY(note_launch(plan, member_at(plan, instruction, i)));
    return CLDAG_OK;
}

/* A node in a body that stands in several places has tasks for each. */
cldag_status report_loads(const struct plan *plan)
{
    ARRAY_EACH (const struct task, task, &plan->tasks) {
        cldag_node *const node = task->node;
        node->devices = 0;
        node->why_whole = NULL;
        if (node->items)
            memset(node->items, 0, plan->device_count * sizeof *node->items);
        if (node->kind == NODE_REPEAT)
            node->block.iterations = node->block.times;
    }
    ARRAY_EACH (const struct task, task, &plan->tasks)
        if (task->why_whole)
            ((cldag_node *)task->node)->why_whole = task->why_whole;
    device_set *used;
    TRY(ALLOCATE(&used, plan->tasks.count));
    note_devices(plan, used);
    free(used);
    return note_items(plan);
}
