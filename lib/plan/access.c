/* What tasks and instructions touch. */
#include "plan/plan.h"

static cldag_status add_task_accesses(const struct plan *plan, const struct task *task,
                                      const struct box *items, uint32_t device, access_list *list)
{
    struct footprint_boxes boxes;
    for (uint16_t i = 0; i < task->argument_count; i++) {
        const struct task_argument *const argument = plan_argument(plan, task, i);
        if (device == NO_INDEX && argument->privates != NO_INDEX)
            continue;
        for (int writes = !argument->reads; writes <= (argument->writes != nullptr); writes++) {
            footprint_evaluate(writes ? argument->writes : argument->reads, items, task->local,
                               &boxes);
            TRY(ARRAY_RESERVE(list, list->count + boxes.count));
            for (size_t b = 0; b < boxes.count; b++)
                list->items[list->count++] =
                    (struct access){.buffer = argument_buffer(task, argument, device),
                                    .store = argument->mirror,
                                    .box = boxes.box[b],
                                    .writes = writes,
                                    .discards = writes && argument->discards,
                                    .position = i};
        }
    }
    return CLDAG_OK;
}

cldag_status plan_task_accesses(const struct plan *plan, const struct task *task,
                                const struct box *items, uint32_t device, access_list *list)
{
    list->count = 0;
    return add_task_accesses(plan, task, items, device, list);
}

static cldag_status add_mirror_read(const struct plan *plan, uint32_t mirror, access_list *list)
{
    const uint32_t buffer = plan->stores.items[mirror].buffer;
    return ARRAY_PUSH(list, (struct access){.buffer = buffer,
                                            .store = mirror,
                                            .box = plan->buffers.items[buffer].extent});
}

static cldag_status list_arguments(const struct plan *plan, const struct instruction *instruction,
                                   access_list *list)
{
    const struct task *const task = &plan->tasks.items[instruction->task];
    const uint32_t device = lane_device(instruction->lane);
    for (uint32_t i = 0; i < member_count(plan, instruction); i++)
        TRY(add_task_accesses(plan, &plan->tasks.items[member_at(plan, instruction, i).task],
                              &instruction->box, device, list));
    ARRAY_EACH (struct access, access, list)
        if (instruction->operation == OP_LAUNCH)
            access->store = instruction->windows ? launch_store(plan, instruction, access->position)
                                                 : plan_slab(plan, access->buffer, device);
    for (uint32_t i = 0; task->has_late_values && i < task->argument_count; i++) {
        const struct task_argument *const argument = plan_argument(plan, task, i);
        if (argument->buffer == NO_INDEX && argument->mirror != NO_INDEX)
            TRY(add_mirror_read(plan, argument->mirror, list));
    }
    return CLDAG_OK;
}

cldag_status plan_accesses(const struct plan *plan, const struct instruction *instruction,
                           access_list *list)
{
    const enum operation operation = instruction->operation;
    struct access access = {
        .buffer = instruction->buffer, .store = instruction->from, .box = instruction->box};
    list->count = 0;
    if (operation == OP_LAUNCH || operation == OP_CALL)
        return list_arguments(plan, instruction, list);
    if (operation == OP_TEST)
        return add_mirror_read(plan, instruction->from, list);
    if (instruction->buffer == NO_INDEX)
        return CLDAG_OK;
    if (operation == OP_COPY || operation == OP_SEND)
        TRY(ARRAY_PUSH(list, access));
    access.store = instruction->to;
    access.writes = access.discards = true;
    return operation == OP_COPY || operation == OP_ZERO || operation == OP_RECEIVE
               ? ARRAY_PUSH(list, access)
               : CLDAG_OK;
}
