#include "api/loads.h"

static cldag_status add_load(cldag_node *node, struct device_load added)
{
    ARRAY_EACH (struct device_load, load, &node->loads) {
        if (load->device == added.device) {
            load->items += added.items;
            return CLDAG_OK;
        }
    }
    return ARRAY_PUSH(&node->loads, added);
}

/* A reduction's work is all done by helpers. */
static bool is_own_work(const struct task *task, const struct instruction *instruction)
{
    if (task->is_helper)
        return ((const cldag_node *)task->node)->kind == NODE_REDUCE &&
               instruction->operation == OP_LAUNCH;
    return instruction->operation == OP_LAUNCH ||
           (instruction->operation == OP_COPY && node_is_transfer(task->node));
}

/* A repeat uses the devices of the tasks inside it. `used` has an empty set for each task. */
static cldag_status add_loads(const struct plan *plan, device_set *used)
{
    const struct task *const tasks = plan->tasks.items;
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions) {
        if (!is_own_work(&tasks[instruction->task], instruction))
            continue;
        const struct device_load load = {
            lane_device(instruction->lane),
            instruction->operation == OP_LAUNCH ? (double)box_volume(&instruction->box) : 0};
        used[instruction->task] |= device_bit(load.device);
        TRY(add_load(tasks[instruction->task].node, load));
    }
    for (size_t i = plan->tasks.count; i-- > 0;) {
        if (tasks[i].parent != NO_INDEX)
            used[tasks[i].parent] |= used[i];
        DEVICE_SET_EACH (device, used[i])
            TRY(add_load(tasks[i].node, (struct device_load){device, 0}));
    }
    return CLDAG_OK;
}

/* A node in a body that stands in several places has tasks for each. */
cldag_status report_loads(const struct plan *plan)
{
    ARRAY_EACH (const struct task, task, &plan->tasks) {
        cldag_node *const node = task->node;
        node->loads.count = 0;
        node->why_whole = NULL;
        if (node->kind == NODE_REPEAT)
            node->iterations = node->block.times;
    }
    ARRAY_EACH (const struct task, task, &plan->tasks)
        if (task->why_whole)
            ((cldag_node *)task->node)->why_whole = task->why_whole;
    device_set *used;
    TRY(ALLOCATE(&used, plan->tasks.count));
    const cldag_status status = add_loads(plan, used);
    free(used);
    return status;
}
