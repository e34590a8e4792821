#include "api/plans.h"

#include "compile/compile.h"

/* Counts only rise, so the sum changes with any of them. */
static uint64_t count_edits(const struct graph *graph, const struct plan *plan)
{
    uint64_t edits = graph->edits;
    ARRAY_EACH (const struct task, task, &plan->tasks)
        if (task->kind == TASK_REPEAT)
            edits += node_body(task->node, task->condition.is_negated)->edits;
    return edits;
}

static cldag_status has_layout(const struct plan_buffer *buffer, bool *has)
{
    const struct region_map *const layout = &((const struct buffer *)buffer->handle)->layout;
    *has = region_map_equal(&buffer->layout_before, layout);
    if (*has || box_equal(&buffer->touched, &buffer->extent))
        return CLDAG_OK;
    struct region_map touched = {0};
    const cldag_status status = region_map_paste(&touched, layout, &buffer->touched);
    *has = region_map_equal(&buffer->layout_before, &touched);
    region_map_free(&touched);
    return status;
}

/* Gives the plan this run's host arrays. */
static cldag_status rebind(struct plan *plan, bool *still_holds)
{
    bool has_moved = false;
    ARRAY_EACH (const struct task, task, &plan->tasks) {
        const cldag_node *const node = task->node;
        if (!node_is_transfer(node) || task->is_helper)
            continue;
        has_moved |= plan->stores.items[task->host].host != node->transfer.host;
        plan->stores.items[task->host].host = node->transfer.host;
    }
    bool has_changed = false;
    const cldag_status status = has_moved ? plan_find_overlaps(plan, &has_changed) : CLDAG_OK;
    *still_holds = status == CLDAG_OK && !has_changed;
    return status;
}

static void ready_plan_free(struct ready_plan *ready)
{
    if (!ready)
        return;
    binding_free(&ready->binding);
    plan_free(&ready->plan);
    free(ready);
}

void plans_forget(cldag_graph *graph)
{
    for (size_t i = 0; i < PLANS_PER_GRAPH; i++) {
        ready_plan_free(graph->plans[i]);
        graph->plans[i] = NULL;
    }
}

static cldag_status make(cldag_graph *graph, struct ready_plan **made)
{
    cldag_context *const context = graph->handle.context;
    TRY(ALLOCATE(made, 1));
    struct ready_plan *const ready = *made;
    const cldag_status status = compile(&graph->graph, context_machine(context), &ready->plan);
    if (status != CLDAG_OK) {
        free(ready);
        return status;
    }
    ready->number = ++context->plans_made;
    ready->edits = count_edits(&graph->graph, &ready->plan);
    return CLDAG_OK;
}

/* Sets `at` to the plan that starts from here, or else to the place for a new one. */
static cldag_status find(cldag_graph *graph, size_t *at, bool *is_found)
{
    struct ready_plan **const plans = graph->plans;
    if (plans[0] && plans[0]->edits != count_edits(&graph->graph, &plans[0]->plan))
        plans_forget(graph);
    for (*at = 0;; ++*at) {
        *is_found = plans[*at];
        for (size_t i = 0; *is_found && i < plans[*at]->plan.buffers.count; i++)
            TRY(has_layout(&plans[*at]->plan.buffers.items[i], is_found));
        if (*is_found)
            return rebind(&plans[*at]->plan, is_found);
        if (!plans[*at] || *at + 1 == PLANS_PER_GRAPH)
            return CLDAG_OK;
    }
}

cldag_status plans_get(cldag_graph *graph, struct ready_plan **ready)
{
    struct ready_plan **const plans = graph->plans;
    size_t at;
    bool is_found;
    cldag_status status = find(graph, &at, &is_found);
    *ready = plans[at];
    if (status == CLDAG_OK && !is_found)
        status = make(graph, ready);
    if (status != CLDAG_OK) {
        plans_forget(graph);
        return status;
    }
    if (!is_found)
        ready_plan_free(plans[at]);
    for (; at > 0; at--)
        plans[at] = plans[at - 1];
    plans[0] = *ready;
    return CLDAG_OK;
}

cldag_status plans_bind(cldag_graph *graph, struct ready_plan *ready)
{
    if (ready->binding.plan)
        return CLDAG_OK;
    const cldag_status status =
        runner_bind(&graph->handle.context->runner, &ready->plan, &ready->binding);
    if (status != CLDAG_OK)
        plans_forget(graph);
    return status;
}
