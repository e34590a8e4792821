#include "api/doubt.h"
#include "api/plans.h"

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

/* A repeat uses the devices of the tasks inside it. `used` has an empty set for each task. */
static cldag_status add_loads(const struct plan *plan, device_set *used)
{
    const struct task *const tasks = plan->tasks.items;
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions) {
        const bool is_launch = instruction->operation == OP_LAUNCH;
        const struct task *const task = &tasks[instruction->task];
        if (!is_launch && (instruction->operation != OP_COPY || task->kind == TASK_KERNEL))
            continue;
        const struct device_load load = {lane_device(instruction->lane),
                                         is_launch ? (double)box_volume(&instruction->box) : 0};
        used[instruction->task] |= device_bit(load.device);
        TRY(add_load(task->node, load));
    }
    for (size_t i = plan->tasks.count; i-- > 0;) {
        for (size_t inner = i + 1; inner < tasks[i].end; inner = tasks[inner].end)
            used[i] |= used[inner];
        DEVICE_SET_EACH (device, used[i])
            TRY(add_load(tasks[i].node, (struct device_load){device, 0}));
    }
    return CLDAG_OK;
}

/* Tells each node where it runs. One in a body that is repeated in several places has a task for
 * each. */
static cldag_status report_loads(const struct plan *plan)
{
    ARRAY_EACH (const struct task, task, &plan->tasks) {
        cldag_node *const node = task->node;
        node->loads.count = 0;
        node->why_whole = NULL;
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

/* What the plan's buffers will be like after it, made beforehand so that a run cannot fail at its
 * very end. Each is a map for each buffer, or NULL if nothing changes. */
struct aftermath {
    struct region_map *layouts, *doubts;
};

static cldag_status foresee(const struct plan *plan, struct aftermath *aftermath)
{
    bool moves_data = false;
    ARRAY_EACH (const struct plan_buffer, buffer, &plan->buffers)
        moves_data |= !region_map_equal(&buffer->layout_before, &buffer->layout_after);
    if (moves_data)
        TRY(ALLOCATE(&aftermath->layouts, plan->buffers.count));
    for (size_t i = 0; moves_data && i < plan->buffers.count; i++)
        TRY(region_map_copy(&aftermath->layouts[i], &plan->buffers.items[i].layout_after));
    return doubt_check(plan, &aftermath->doubts);
}

static void swap(struct region_map *a, struct region_map *b)
{
    const struct region_map first = *a;
    *a = *b;
    *b = first;
}

static cldag_status run_plan(cldag_context *context, const struct ready_plan *ready,
                             struct aftermath *aftermath)
{
    const struct plan *const plan = &ready->plan;
    TRY(foresee(plan, aftermath));
    if (context->plan_reported != ready->number) {
        context->plan_reported = 0;
        TRY(report_loads(plan));
        context->plan_reported = ready->number;
    }
    const cldag_status status = runner_replay(&context->runner, &ready->binding);
    if (status != CLDAG_OK) {
        doubt_writes(plan);
        return status;
    }
    for (size_t i = 0; i < plan->buffers.count; i++) {
        cldag_buffer *const buffer = public_buffer(plan->buffers.items[i].handle);
        if (aftermath->layouts)
            swap(&buffer->buffer.layout, &aftermath->layouts[i]);
        if (aftermath->doubts)
            swap(&buffer->doubt, &aftermath->doubts[i]);
    }
    return CLDAG_OK;
}

static cldag_status run(cldag_graph *graph)
{
    const struct ready_plan *ready;
    TRY(plans_get(graph, &ready));
    struct aftermath aftermath = {0};
    const cldag_status status = run_plan(graph->handle.context, ready, &aftermath);
    plan_maps_free(&ready->plan, aftermath.layouts);
    plan_maps_free(&ready->plan, aftermath.doubts);
    return status;
}

cldag_status cldag_run(cldag_graph *graph)
{
    if (!graph)
        return refuse_null("graph");
    TRY(context_enter(graph->handle.context));
    const cldag_status status = run(graph);
    context_leave(graph->handle.context);
    return status;
}
