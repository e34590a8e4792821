#include "api/plans.h"

#include "compile/compile.h"

/* Counts only rise, so the sum changes with any of them. */
static uint64_t count_edits(const struct graph *graph, const struct plan *plan)
{
    uint64_t edits = graph->edits;
    ARRAY_EACH (const struct task, task, &plan->tasks)
        if (task->kind == TASK_REPEAT)
            edits += ((const cldag_node *)task->node)->repeat.body->edits;
    return edits;
}

static bool starts_from_here(const struct plan *plan)
{
    ARRAY_EACH (const struct plan_buffer, buffer, &plan->buffers)
        if (!region_map_equal(&buffer->layout_before, &((struct buffer *)buffer->handle)->layout))
            return false;
    return true;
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
    cldag_status status = compile(&graph->graph, context_machine(context), &ready->plan);
    if (status == CLDAG_OK)
        status = runner_bind(&context->runner, &ready->plan, &ready->binding);
    if (status != CLDAG_OK) {
        ready_plan_free(ready);
        return status;
    }
    ready->number = ++context->plans_made;
    ready->edits = count_edits(&graph->graph, &ready->plan);
    return CLDAG_OK;
}

cldag_status plans_get(cldag_graph *graph, const struct ready_plan **ready)
{
    struct ready_plan **const plans = graph->plans;
    if (plans[0] && plans[0]->edits != count_edits(&graph->graph, &plans[0]->plan))
        plans_forget(graph);
    size_t at = 0;
    while (at + 1 < PLANS_PER_GRAPH && plans[at] && !starts_from_here(&plans[at]->plan))
        at++;
    struct ready_plan *found = plans[at];
    if (!found || !starts_from_here(&found->plan)) {
        TRY(make(graph, &found));
        ready_plan_free(plans[at]);
    }
    for (; at > 0; at--)
        plans[at] = plans[at - 1];
    *ready = plans[0] = found;
    return CLDAG_OK;
}
