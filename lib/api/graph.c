/* Making graphs, and the nodes that only direct the flow of control. */
#include "api/edit.h"
#include "api/plans.h"

static void destroy(struct object *object)
{
    cldag_graph *const graph = CONTAINER_OF(object, cldag_graph, graph.object);
    plans_forget(graph);
    graph_clear(&graph->graph);
    free(graph->started_message);
    free(graph);
}

cldag_graph *cldag_graph_new(cldag_context *context)
{
    cldag_graph *graph = nullptr;
    if (context_enter(context) != CLDAG_OK)
        return null_handle(HANDLE_GRAPH);
    if (ALLOCATE(&graph, 1) == CLDAG_OK) {
        handle_init(&graph->handle, context, &graph->graph.object, destroy);
        graph->graph.number = ++context->graphs_made;
        graph->graph.has_other_ranks = context->runner.network != nullptr;
        handle_open(&graph->handle);
    }
    context_leave(context);
    return graph ? graph : null_handle(HANDLE_GRAPH);
}

void cldag_graph_free(cldag_graph *graph)
{
    if (graph)
        handle_free(&graph->handle);
}

/* `condition` is NULL for a repeat. */
static cldag_node *add_block(cldag_graph *graph, enum node_kind kind,
                             const cldag_condition *condition, cldag_graph *body,
                             cldag_graph *otherwise, size_t times)
{
    struct addition addition = addition_begin(graph, kind);
    addition_needs(&addition, HANDLE_GRAPH, body ? &body->handle : nullptr);
    if (otherwise)
        addition_needs(&addition, HANDLE_GRAPH, &otherwise->handle);
    if (condition)
        addition_needs_buffer(&addition, condition->buffer);
    if (addition.status != CLDAG_OK)
        return addition_end(&addition);
    struct block_node block = {.bodies = {graph_of(body), graph_of(otherwise)}, .times = times};
    if (condition) {
        block.tested = buffer_of(condition->buffer);
        block.condition = (struct condition){(enum comparison)condition->comparison, false,
                                             block.tested->type, condition->threshold};
    }
    addition.status = graph_add_block(&graph->graph, kind, &block, &addition.node);
    return addition_end(&addition);
}

cldag_node *cldag_add_repeat(cldag_graph *graph, cldag_graph *body, size_t times)
{
    return add_block(graph, NODE_REPEAT, nullptr, body, nullptr, times);
}

cldag_node *cldag_add_while(cldag_graph *graph, cldag_condition condition, cldag_graph *body,
                            size_t limit)
{
    return add_block(graph, NODE_WHILE, &condition, body, nullptr, limit);
}

cldag_node *cldag_add_if(cldag_graph *graph, cldag_condition condition, cldag_graph *then,
                         cldag_graph *otherwise)
{
    return add_block(graph, NODE_IF, &condition, then, otherwise, 1);
}

cldag_node *cldag_add_barrier(cldag_graph *graph)
{
    struct addition addition = addition_begin(graph, NODE_BARRIER);
    if (addition.status == CLDAG_OK)
        addition.status = graph_add_barrier(&graph->graph, &addition.node);
    return addition_end(&addition);
}
