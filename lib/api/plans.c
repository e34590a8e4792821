#include "api/plans.h"

#include "base/clock.h"
#include "compile/compile.h"

/* Counts only rise, so the sum changes with any of them. */
static uint64_t count_edits(const struct graph *graph, const struct plan *plan)
{
    uint64_t edits = graph->edits;
    ARRAY_EACH (const uint32_t, index, &plan->open_tasks) {
        const struct task *const task = &plan->tasks.items[*index];
        if (task->kind == TASK_REPEAT)
            edits += node_body(task->node, task_is_otherwise(task))->edits;
    }
    return edits;
}

static cldag_status has_layout(const struct plan_buffer *buffer, const struct region_map *planned,
                               bool *has)
{
    const struct region_map *const layout = &((const struct buffer *)buffer->handle)->layout;
    *has = region_map_equal(planned, layout);
    if (*has || box_equal(&buffer->touched, &buffer->extent))
        return CLDAG_OK;
    struct region_map touched = {};
    const cldag_status status = region_map_paste(&touched, layout, &buffer->touched);
    *has = region_map_equal(planned, &touched);
    region_map_free(&touched);
    return status;
}

/* Whether the data lies as the plan finds it, or as it leaves it. */
static cldag_status has_layouts(const struct plan *plan, bool afterwards, bool *has)
{
    *has = true;
    for (size_t i = 0; *has && i < plan->buffers.count; i++) {
        const struct plan_buffer *const buffer = &plan->buffers.items[i];
        TRY(has_layout(buffer, afterwards ? &buffer->layout_after : &buffer->layout_before, has));
    }
    return CLDAG_OK;
}

/* With one device, layouts tell a plan only which downloads are of elements never written. */
static bool follows_itself(const struct plan *plan)
{
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions)
        if (instruction->operation == OP_ZERO)
            return false;
    return plan->device_count == 1;
}

/* Gives the plan this run's host arrays. */
static cldag_status rebind(const cldag_context *context, struct plan *plan, bool *still_holds)
{
    bool has_moved = false;
    *still_holds = true;
    ARRAY_EACH (const uint32_t, index, &plan->open_tasks) {
        const struct task *const task = &plan->tasks.items[*index];
        if (task->kind == TASK_REPEAT)
            continue;
        struct store *const store = &plan->stores.items[task->host];
        char *const host = ((const cldag_node *)task->node)->transfer.host;
        if (store->host == host)
            continue;
        has_moved = true;
        *still_holds &= host && store->host;
        store->host = host;
        *still_holds &= !machine_stages(context_machine(context), (int64_t)store->bytes) ||
                        store->is_pinned == pinned_holds(context, host, store->bytes);
    }
    bool has_changed = false;
    const cldag_status status = has_moved ? plan_find_overlaps(plan, &has_changed) : CLDAG_OK;
    *still_holds &= status == CLDAG_OK && !has_changed;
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

static void drop_plans(cldag_graph *graph)
{
    for (size_t i = 0; i < PLANS_PER_GRAPH; i++) {
        ready_plan_free(graph->plans[i]);
        graph->plans[i] = nullptr;
    }
}

void plans_forget(cldag_graph *graph)
{
    drop_plans(graph);
    tuning_clear(&graph->tuning);
}

static cldag_status make(cldag_graph *graph, bool is_repeated, struct ready_plan **made)
{
    cldag_context *const context = graph->handle.context;
    struct tuning *const tuning = &graph->tuning;
    const struct compile_options options = {
        .book = ledger_book(&context->ledger),
        .cost_values = tuning->cost_values,
        .lone_device = tuning->lone_device,
        .is_repeated = is_repeated,
        .assumed_layouts = is_repeated ? tuning->anchor : nullptr,
        .merges = tuning->merges || context_machine(context)->merge == MERGE_ALWAYS,
        .ignores_addresses = graph->ignores_addresses,
        .is_pinned = pinned_holds,
        .user = context};
    const int64_t began = clock_nanoseconds();
    struct plan plan;
    TRY(compile(&graph->graph, context_machine(context), &options, &plan));
    if (ALLOCATE(made, 1) != CLDAG_OK) {
        plan_free(&plan);
        return CLDAG_ERROR_MEMORY;
    }
    **made = (struct ready_plan){.plan = plan,
                                 .number = ++context->plans_made,
                                 .edits = count_edits(&graph->graph, &plan),
                                 .is_repeated = is_repeated,
                                 .follows_itself = follows_itself(&plan)};
    tuning->planning_seconds = (double)(clock_nanoseconds() - began) / NANOSECONDS_PER_SECOND;
    if (is_repeated && !tuning->anchor) {
        tuning->anchor_count = plan.buffers.count;
        TRY(plan_maps_new(&plan, true, &tuning->anchor));
    }
    return tuning->cost_values ? CLDAG_OK : tuning_begin(tuning, &plan, context_machine(context));
}

/* Sets `at` to the plan that starts from here, or else to the place for a new one. */
static cldag_status find(cldag_graph *graph, bool is_repeated, size_t *at, bool *is_found)
{
    struct ready_plan **const plans = graph->plans;
    for (*at = 0;; ++*at) {
        struct ready_plan *const ready = plans[*at];
        *is_found = ready && ready->is_repeated == is_repeated;
        if (*is_found)
            TRY(has_layouts(&ready->plan, false, is_found));
        if (ready && !*is_found && ready->follows_itself)
            TRY(has_layouts(&ready->plan, true, is_found));
        if (*is_found)
            return rebind(graph->handle.context, &ready->plan, is_found);
        /* The data of a graph's first run was new, and will not lie like that again. */
        if (!ready || *at + 1 == PLANS_PER_GRAPH || graph->tuning.runs == 1)
            return CLDAG_OK;
    }
}

/* Makes the plan for the data as it lies the graph's first. */
static cldag_status bring_forward(cldag_graph *graph, bool is_repeated)
{
    struct ready_plan **const plans = graph->plans;
    size_t at;
    bool is_found;
    TRY(find(graph, is_repeated, &at, &is_found));
    if (!is_found) {
        ready_plan_free(plans[at]);
        plans[at] = nullptr;
        TRY(make(graph, is_repeated, &plans[at]));
    }
    struct ready_plan *const ready = plans[at];
    for (; at > 0; at--)
        plans[at] = plans[at - 1];
    plans[0] = ready;
    return CLDAG_OK;
}

static cldag_status review(cldag_graph *graph)
{
    cldag_context *const context = graph->handle.context;
    bool has_changed;
    TRY(tuning_review(&graph->tuning, &graph->plans[0]->plan, context_machine(context),
                      ledger_book(&context->ledger), &has_changed));
    if (has_changed)
        drop_plans(graph);
    return CLDAG_OK;
}

/* A new graph needs a plan before the book can say what its work has shown in earlier runs. */
static cldag_status update(cldag_graph *graph)
{
    struct ready_plan **const plans = graph->plans;
    if (plans[0] && plans[0]->edits != count_edits(&graph->graph, &plans[0]->plan))
        plans_forget(graph);
    const bool is_new = !plans[0];
    if (is_new)
        TRY(bring_forward(graph, false));
    bool is_repeated = plans[0]->is_repeated;
    if (plans[0]->runs > 0 && plans[0]->plan.device_count > 1)
        TRY(has_layouts(&plans[0]->plan, true, &is_repeated));
    TRY(review(graph));
    return is_new && plans[0] ? CLDAG_OK : bring_forward(graph, is_repeated);
}

cldag_status plans_get(cldag_graph *graph, struct ready_plan **ready)
{
    const cldag_status status = update(graph);
    if (status != CLDAG_OK)
        plans_forget(graph);
    *ready = graph->plans[0];
    return status;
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
