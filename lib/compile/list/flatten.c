/* Turns a graph and its bodies into one list of tasks, each body following its repeat. */
#include "compile/list/describe.h"

/* NOLINTNEXTLINE(readability-redundant-casting): GCC warns of comparing two enums */
static_assert((int)NESTING_LIMIT <= (int)LOOP_DEPTH_LIMIT, "every repeat may become a loop");

static cldag_status count_nodes(const struct graph *graph, uint64_t *count)
{
    TRY(graph_check(graph));
    *count += graph->nodes.count;
    if (*count > NODE_LIMIT)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "the graph has more than %d nodes, counting a body once for each node that "
                    "names it",
                    NODE_LIMIT);
    for (size_t i = 0; i < graph->open_nodes.count; i++)
        for (size_t which = 0; node_body(graph->open_nodes.items[i], which); which++)
            TRY(count_nodes(node_body(graph->open_nodes.items[i], which), count));
    return CLDAG_OK;
}

static cldag_status add_graph(struct describer *describer, const struct graph *graph,
                              cldag_node *retested);

static void chain_body(struct compiler *compiler, uint32_t repeat)
{
    const struct plan *const plan = compiler->plan;
    uint32_t *link = first_in_body(compiler, repeat);
    for (uint32_t i = repeat == NO_INDEX ? 0 : repeat + 1; i < plan->tasks.count;
         i = plan->tasks.items[i].end) {
        *link = i;
        link = &compiler->notes.items[i].next;
    }
    *link = NO_INDEX;
}

static cldag_status add_branch(struct describer *describer, struct task task, size_t which)
{
    struct plan *const plan = describer->compiler->plan;
    cldag_node *const node = task.node;
    const uint32_t index = (uint32_t)plan->tasks.count;
    task.times = node->block.times;
    struct condition condition = node->block.condition;
    condition.is_negated = which == 1;
    if (node->block.tested)
        TRY(ARENA_KEEP(&plan->arena, &task.condition, &condition));
    task.is_counted = task_is_conditional(&task) && which == 0;
    task.iterations = task.is_counted ? &node->block.iterations : nullptr;
    TRY(describe_task(describer, &task));
    describer->open[describer->depth++] = (struct open_repeat){index, node_body(node, which)};
    TRY(add_graph(describer, node_body(node, which),
                  task_is_conditional(&task) && task.times > 1 ? node : nullptr));
    describer->depth--;
    plan->tasks.items[index].end = (uint32_t)plan->tasks.count;
    chain_body(describer->compiler, index);
    return CLDAG_OK;
}

/* Both branches of an if test the one value that was fetched before either. */
static cldag_status add_block(struct describer *describer, cldag_node *node)
{
    const struct plan *const plan = describer->compiler->plan;
    struct task task = task_for(describer, node, TASK_REPEAT);
    if (node->block.tested) {
        TRY(describe_test_fetch(describer, node));
        task.buffer = plan->tasks.items[plan->tasks.count - 1].buffer;
        task.host = plan->tasks.items[plan->tasks.count - 1].host;
    }
    for (size_t which = 0; node_body(node, which); which++)
        TRY(add_branch(describer, task, which));
    return CLDAG_OK;
}

static cldag_status add_node(struct describer *describer, cldag_node *node)
{
    if (node_is_transfer(node))
        return describe_transfer(describer, node);
    if (node_is_launch(node))
        return describe_launch(describer, node);
    if (node_body(node, 0))
        return add_block(describer, node);
    const struct task barrier = task_for(describer, node, TASK_BARRIER);
    return describe_task(describer, &barrier);
}

static bool may_write(const cldag_node *node, const struct buffer *buffer)
{
    for (size_t i = 0; node_is_launch(node) && i < node->launch.argument_count; i++)
        if (node->launch.arguments[i]->buffer == buffer &&
            argument_has_footprints(node->launch.arguments[i]) && node->launch.arguments[i]->writes)
            return true;
    return node_body(node, 0) || (node->kind == NODE_UPLOAD && node->transfer.buffer == buffer);
}

/* Each node's tasks, as a span of the list. */
struct span {
    uint32_t first, end;
};

static cldag_status add_edges(struct compiler *compiler, struct span from, struct span to)
{
    const struct task *const tasks = compiler->plan->tasks.items;
    for (uint32_t earlier = from.first; earlier < from.end; earlier = tasks[earlier].end) {
        compiler->notes.items[earlier].is_followed = true;
        for (uint32_t later = to.first; later < to.end; later = tasks[later].end) {
            const struct task_edge **const after = &compiler->notes.items[later].after;
            const struct task_edge edge = {*after, earlier};
            TRY(ARENA_KEEP(&compiler->edges, after, &edge));
        }
    }
    return CLDAG_OK;
}

/* The body of the while loop `retested` fetches the next value as soon as that is final, so that it
 * travels while the rest of the body runs. */
static cldag_status add_nodes(struct describer *describer, const struct graph *graph,
                              cldag_node *retested, struct span *spans)
{
    struct compiler *const compiler = describer->compiler;
    size_t final = graph->nodes.count;
    while (retested && final > 0 &&
           !may_write(graph->nodes.items[final - 1], retested->block.tested))
        final--;
    for (size_t i = 0; i <= graph->nodes.count; i++) {
        if (retested && i == final)
            TRY(describe_test_fetch(describer, retested));
        if (i == graph->nodes.count)
            break;
        spans[i].first = (uint32_t)compiler->notes.count;
        TRY(add_node(describer, graph->nodes.items[i]));
        spans[i].end = (uint32_t)compiler->notes.count;
        for (const struct edge *edge = graph->nodes.items[i]->after; edge; edge = edge->next)
            TRY(add_edges(compiler, spans[edge->position], spans[i]));
    }
    return CLDAG_OK;
}

static cldag_status add_graph(struct describer *describer, const struct graph *graph,
                              cldag_node *retested)
{
    struct span *spans;
    uint32_t *const outer = describer->described;
    TRY(ALLOCATE(&spans, graph->nodes.count));
    cldag_status status = ALLOCATE(&describer->described, graph->pool.argument_count);
    if (status == CLDAG_OK)
        status = add_nodes(describer, graph, retested, spans);
    free(describer->described);
    describer->described = outer;
    free(spans);
    return status;
}

static cldag_status add_all(struct describer *describer, const struct graph *graph)
{
    struct plan *const plan = describer->compiler->plan;
    uint64_t count = 0;
    TRY(count_nodes(graph, &count));
    TRY(add_graph(describer, graph, nullptr));
    for (uint32_t i = 0; i < plan->buffers.count; i++) {
        const struct buffer *const buffer = plan->buffers.items[i].handle;
        if (!buffer->is_external)
            continue;
        struct task task =
            task_for(describer, graph->nodes.items[graph->nodes.count - 1], TASK_RETURN);
        task.is_helper = true;
        task.buffer = i;
        task.range = &buffer->extent;
        TRY(describe_task(describer, &task));
    }
    chain_body(describer->compiler, NO_INDEX);
    if (!describer->compiler->options->ignores_addresses)
        return plan_find_overlaps(plan, &(bool){});
    uint32_t first = NO_INDEX;
    for (uint32_t i = 0; i < plan->stores.count; i++) {
        first = first == NO_INDEX && plan->stores.items[i].kind == STORE_HOST ? i : first;
        if (plan->stores.items[i].kind == STORE_HOST)
            plan->stores.items[i].overlap.first = first;
    }
    return CLDAG_OK;
}

cldag_status flatten(struct compiler *compiler, const struct graph *graph)
{
    struct describer describer = {.compiler = compiler};
    const cldag_status status = add_all(&describer, graph);
    describer_free(&describer);
    return status;
}
