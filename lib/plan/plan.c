#include "plan/plan.h"

void plan_free(struct plan *plan)
{
    ARRAY_EACH (struct plan_buffer, buffer, &plan->buffers) {
        region_map_free(&buffer->layout_before);
        region_map_free(&buffer->layout_after);
    }
    ARRAY_FREE(&plan->buffers);
    ARRAY_FREE(&plan->stores);
    ARRAY_FREE(&plan->slabs);
    ARRAY_FREE(&plan->tasks);
    ARRAY_FREE(&plan->arguments);
    ARRAY_FREE(&plan->instructions);
    ARRAY_FREE(&plan->waits);
}

void plan_maps_free(const struct plan *plan, struct region_map *maps)
{
    for (size_t i = 0; maps && i < plan->buffers.count; i++)
        region_map_free(&maps[i]);
    free(maps);
}

static cldag_status add_footprint(const struct task *task, const struct task_argument *argument,
                                  const struct box *items, bool writes, access_list *list)
{
    const struct footprint *const footprint = writes ? argument->writes : argument->reads;
    if (!footprint)
        return CLDAG_OK;
    struct footprint_boxes boxes;
    footprint_evaluate(footprint, items, task->local, &boxes);
    for (size_t i = 0; i < boxes.count; i++)
        TRY(ARRAY_PUSH(list, (struct access){argument->buffer, NO_INDEX, boxes.box[i], writes}));
    return CLDAG_OK;
}

cldag_status plan_task_accesses(const struct plan *plan, const struct task *task,
                                const struct box *items, access_list *list)
{
    list->count = 0;
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const struct task_argument *argument = &plan->arguments.items[task->first_argument + i];
        TRY(add_footprint(task, argument, items, false, list));
        TRY(add_footprint(task, argument, items, true, list));
    }
    return CLDAG_OK;
}

cldag_status plan_accesses(const struct plan *plan, const struct instruction *instruction,
                           access_list *list)
{
    const enum operation operation = instruction->operation;
    const struct box *const box = &instruction->box;
    list->count = 0;
    if (operation == OP_LAUNCH) {
        TRY(plan_task_accesses(plan, &plan->tasks.items[instruction->task], box, list));
        ARRAY_EACH (struct access, access, list)
            access->store = plan_slab(plan, access->buffer, lane_device(instruction->lane));
    }
    if (operation == OP_COPY)
        TRY(ARRAY_PUSH(list, (struct access){instruction->buffer, instruction->from, *box, false}));
    if (operation == OP_COPY || operation == OP_ZERO)
        TRY(ARRAY_PUSH(list, (struct access){instruction->buffer, instruction->to, *box, true}));
    return CLDAG_OK;
}
