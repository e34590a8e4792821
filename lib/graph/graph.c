#include "graph/graph.h"

#include <inttypes.h>
#include <string.h>

static cldag_status append(struct graph *graph, const cldag_node *model, cldag_node **node)
{
    TRY(ARRAY_RESERVE(&graph->nodes, graph->nodes.count + 1));
    TRY(ALLOCATE(node, 1));
    **node = *model;
    (*node)->pin = NOT_PINNED;
    (*node)->graph = graph;
    (*node)->position = graph->nodes.count;
    if (model->held)
        object_retain(model->held);
    graph->nodes.items[graph->nodes.count++] = *node;
    graph->edits++;
    return CLDAG_OK;
}

cldag_status graph_add_transfer(struct graph *graph, enum node_kind kind, struct buffer *buffer,
                                void *host, cldag_node **node)
{
    if (!host && !box_is_empty(&buffer->extent))
        return FAIL(CLDAG_ERROR_ARGUMENT, "the host array is NULL");
    const cldag_node model = {.kind = kind, .held = &buffer->object, .transfer = {buffer, host}};
    return append(graph, &model, node);
}

cldag_status graph_add_kernel(struct graph *graph, struct object *program, const struct call *call,
                              cldag_node **node)
{
    cldag_node model = {
        .kind = NODE_KERNEL,
        .held = program,
        .launch = {.kernel = call->kernel, .dimensions = call->dimensions, .range = call->range}};
    TRY(arguments_new(call, &model.launch.arguments));
    const cldag_status status = append(graph, &model, node);
    if (status != CLDAG_OK)
        arguments_free(model.launch.arguments, call->count);
    return status;
}

/* Keeps each body deeper than the graphs that repeat it. So any path from `body` back to `outer` is
 * walked, and yet no graph is walked more than NESTING_LIMIT times in its life. */
static cldag_status deepen(struct graph *body, int depth, const struct graph *outer)
{
    if (body == outer)
        return FAIL(CLDAG_ERROR_ARGUMENT, "the graph would contain itself; repeat another graph");
    if (depth <= body->depth)
        return CLDAG_OK;
    if (depth > NESTING_LIMIT)
        return FAIL(CLDAG_ERROR_ARGUMENT, "repeats nest more than %d deep", NESTING_LIMIT);
    for (size_t i = 0; i < body->nodes.count; i++)
        if (body->nodes.items[i]->kind == NODE_REPEAT)
            TRY(deepen(body->nodes.items[i]->repeat.body, depth + 1, outer));
    body->depth = depth;
    return CLDAG_OK;
}

cldag_status graph_add_repeat(struct graph *graph, struct graph *body, uint64_t times,
                              cldag_node **node)
{
    if (times > (uint64_t)BOX_VOLUME_LIMIT)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "%" PRIu64 " times is past the limit of 2^48; was the count negative?", times);
    TRY(deepen(body, graph->depth + 1, graph));
    const cldag_node model = {.kind = NODE_REPEAT, .held = &body->object, .repeat = {body, times}};
    return append(graph, &model, node);
}

cldag_status graph_add_barrier(struct graph *graph, cldag_node **node)
{
    return append(graph, &(const cldag_node){.kind = NODE_BARRIER}, node);
}

static void node_free(cldag_node *node)
{
    if (node->kind == NODE_KERNEL)
        arguments_free(node->launch.arguments, node->launch.kernel->parameters.count);
    if (node->held)
        object_release(node->held);
    ARRAY_FREE(&node->after);
    ARRAY_FREE(&node->loads);
    free(node);
}

void graph_clear(struct graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++)
        node_free(graph->nodes.items[i]);
    ARRAY_FREE(&graph->nodes);
    free(graph->message);
}

void graph_spoil(struct graph *graph)
{
    if (graph->status != CLDAG_OK)
        return;
    graph->status = error_last()->status;
    graph->message = strdup(error_last()->message);
    graph->edits++;
}

cldag_status graph_check(const struct graph *graph)
{
    if (graph->status == CLDAG_OK)
        return CLDAG_OK;
    return FAIL(graph->status, "%s", graph->message ? graph->message : "out of host memory");
}
