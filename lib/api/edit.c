#include "api/edit.h"

cldag_status edit_begin(struct graph *graph)
{
    cldag_context *const context = graph_context(graph);
    TRY(context_enter(context));
    const bool can_wait = !runner_is_calling(&context->runner);
    while (public_graph(graph)->unplanned_runs > 0 && can_wait)
        pthread_cond_wait(&context->changed, &context->lock);
    cldag_status status = graph_check(graph);
    if (status == CLDAG_OK && public_graph(graph)->unplanned_runs > 0)
        status = FAIL(CLDAG_ERROR_ARGUMENT,
                      "a node's function cannot edit a graph that a queued run includes");
    if (status != CLDAG_OK)
        edit_end(graph, status);
    return status;
}

void edit_end(struct graph *graph, cldag_status status)
{
    if (status != CLDAG_OK)
        graph_spoil(graph);
    context_leave(graph_context(graph));
}

struct addition addition_begin(cldag_graph *graph, enum node_kind kind)
{
    const cldag_status status = graph ? edit_begin(&graph->graph) : refuse_null(HANDLE_GRAPH);
    return (struct addition){
        .graph = status == CLDAG_OK ? graph : nullptr, .kind = kind, .status = status};
}

void addition_needs(struct addition *addition, enum handle_kind kind, const struct handle *handle)
{
    static const char *const names[] = {
        [HANDLE_PROGRAM] = "program", [HANDLE_BUFFER] = "buffer", [HANDLE_GRAPH] = "body"};
    if (addition->status != CLDAG_OK)
        return;
    addition->keeps_message = !handle;
    if (!handle)
        addition->status = refuse_null(kind);
    else if (handle->context != addition->graph->handle.context)
        addition->status = FAIL(CLDAG_ERROR_ARGUMENT,
                                "the %s was made from another context than the graph", names[kind]);
}

void addition_needs_buffer(struct addition *addition, const cldag_buffer *buffer)
{
    addition_needs(addition, HANDLE_BUFFER, buffer ? &buffer->handle : nullptr);
}

void addition_needs_arguments(struct addition *addition, const cldag_arg *arguments, size_t count)
{
    if (addition->status == CLDAG_OK)
        addition->status = arguments_check(arguments, count);
    for (size_t i = 0; addition->status == CLDAG_OK && i < count; i++) {
        const cldag_graph *const loop = arguments[i].loop;
        if (argument_names_buffer(&arguments[i]))
            addition_needs_buffer(addition, arguments[i].buffer);
        if (arguments[i].kind == ARGUMENT_INDEX)
            addition_needs(addition, HANDLE_GRAPH, loop ? &loop->handle : nullptr);
    }
}

cldag_node *addition_end(const struct addition *addition)
{
    if (!addition->graph)
        return null_handle(HANDLE_NODE);
    struct graph *const graph = &addition->graph->graph;
    if (addition->status != CLDAG_OK && !addition->keeps_message)
        node_blame_at(graph, addition->node ? addition->node->position : graph->nodes.count,
                      addition->kind, addition->kernel_name);
    edit_end(graph, addition->status);
    return addition->status == CLDAG_OK ? addition->node : null_handle(HANDLE_NODE);
}
