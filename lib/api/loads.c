#include "api/loads.h"

#include "report/work.h"

#include <string.h>

static cldag_status note_launch(const struct plan *plan, const struct machine *machine,
                                struct instruction launch)
{
    const struct task *const task = &plan->tasks.items[launch.task];
    cldag_node *const node = task->node;
    if (packed_count(machine, node->devices) < 2 || !is_own_work(task, &launch))
        return CLDAG_OK;
    if (!node->items)
        node->items = arena_take(&node->graph->pool.arena, plan->device_count * sizeof(double));
    if (!node->items)
        return CLDAG_ERROR_MEMORY;
    node->items[lane_device(launch.lane)] += (double)box_volume(&launch.box);
    return CLDAG_OK;
}

static cldag_status note_items(const struct plan *plan, const struct machine *machine)
{
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions)
        for (uint32_t i = 0;
             instruction->operation == OP_LAUNCH && i < member_count(plan, instruction); i++)
            TRY(note_launch(plan, machine, member_at(plan, instruction, i)));
    return CLDAG_OK;
}

/* A node in a body that stands in several places has tasks for each. */
cldag_status report_loads(const struct plan *plan, const struct machine *machine)
{
    ARRAY_EACH (const struct task, task, &plan->tasks) {
        cldag_node *const node = task->node;
        node->devices = 0;
        node->why_whole = nullptr;
        if (node->items)
            memset(node->items, 0, plan->device_count * sizeof *node->items);
        if (node->kind == NODE_REPEAT)
            node->block.iterations = node->block.times;
    }
    ARRAY_EACH (const struct task, task, &plan->tasks)
        if (task->why_whole)
            ((cldag_node *)task->node)->why_whole = task->why_whole;
    packed_set *used;
    cldag_status status = find_task_devices(plan, machine, &used);
    for (size_t i = 0; status == CLDAG_OK && i < plan->tasks.count; i++)
        status =
            packed_unite(machine, &((cldag_node *)plan->tasks.items[i].node)->devices, used[i]);
    free(used);
    TRY(status);
    return note_items(plan, machine);
}
