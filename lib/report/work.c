#include "report/work.h"

#include "graph/graph.h"

/* A reduction's work is all done by helpers. */
bool is_own_work(const struct task *task, const struct instruction *instruction)
{
    if (task->is_helper)
        return ((const cldag_node *)task->node)->kind == NODE_REDUCE &&
               instruction->operation == OP_LAUNCH;
    return instruction->operation == OP_LAUNCH || touches_own_array(task, instruction);
}

cldag_status find_task_devices(const struct plan *plan, const struct machine *machine,
                               packed_set **devices)
{
    const struct task *const tasks = plan->tasks.items;
    TRY(ALLOCATE(devices, plan->tasks.count));
    packed_set *const used = *devices;
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions)
        if (instruction->operation != OP_ZERO &&
            is_own_work(&tasks[instruction->task], instruction))
            for (uint32_t i = 0; i < member_count(plan, instruction); i++)
                TRY(packed_add(machine, &used[member_at(plan, instruction, i).task],
                               lane_device(instruction->lane)));
    for (size_t i = plan->tasks.count; i-- > 0;)
        if (tasks[i].parent != NO_INDEX)
            TRY(packed_unite(machine, &used[tasks[i].parent], used[i]));
    return CLDAG_OK;
}
