/* Making graphs and adding nodes. */
#include "api/edit.h"
#include "api/plans.h"
#include "base/text.h"

static void destroy(struct object *object)
{
    cldag_graph *const graph = CONTAINER_OF(object, cldag_graph, graph.object);
    plans_forget(graph);
    graph_clear(&graph->graph);
    free(graph);
}

cldag_graph *cldag_graph_new(cldag_context *context)
{
    cldag_graph *graph = NULL;
    if (context_enter(context) != CLDAG_OK)
        return NULL;
    if (ALLOCATE(&graph, 1) == CLDAG_OK)
        handle_open(&graph->handle, context, &graph->graph.object, destroy);
    context_leave(context);
    return graph;
}

void cldag_graph_free(cldag_graph *graph)
{
    if (graph)
        handle_free(&graph->handle);
}

cldag_status edit_begin(struct graph *graph)
{
    TRY(context_enter(graph_context(graph)));
    const cldag_status status = graph_check(graph);
    if (status != CLDAG_OK)
        context_leave(graph_context(graph));
    return status;
}

void edit_end(struct graph *graph, cldag_status status)
{
    if (status != CLDAG_OK)
        graph_spoil(graph);
    context_leave(graph_context(graph));
}

/* `missing` names a handle that is NULL, if one is. Its failure keeps its own message. */
static bool begin_node(cldag_graph *graph, const char *missing)
{
    if (!graph)
        (void)refuse_null("graph");
    if (!graph || edit_begin(&graph->graph) != CLDAG_OK)
        return false;
    if (missing)
        edit_end(&graph->graph, refuse_null(missing));
    return !missing;
}

static void end_node(cldag_graph *graph, enum node_kind kind, const char *kernel_name,
                     cldag_status status)
{
    if (status != CLDAG_OK)
        node_blame_at(graph->graph.nodes.count, kind, kernel_name);
    edit_end(&graph->graph, status);
}

static cldag_node *add_transfer(cldag_graph *graph, enum node_kind kind, cldag_buffer *buffer,
                                void *host)
{
    cldag_node *node = NULL;
    if (!begin_node(graph, buffer ? NULL : "buffer"))
        return NULL;
    cldag_status status = handle_check(&buffer->handle, graph->handle.context, "buffer");
    if (status == CLDAG_OK)
        status = graph_add_transfer(&graph->graph, kind, &buffer->buffer, host, &node);
    end_node(graph, kind, NULL, status);
    return node;
}

cldag_node *cldag_add_upload(cldag_graph *graph, cldag_buffer *buffer, const void *host)
{
    return add_transfer(graph, NODE_UPLOAD, buffer, (void *)host);
}

cldag_node *cldag_add_download(cldag_graph *graph, cldag_buffer *buffer, void *host)
{
    return add_transfer(graph, NODE_DOWNLOAD, buffer, host);
}

static struct buffer *buffer_of(cldag_buffer *handle)
{
    return &handle->buffer;
}

static cldag_status refuse_kernel_name(const struct program *program)
{
    struct text text = {0};
    ARRAY_EACH (const struct kernel, kernel, &program->kernels)
        text_format(&text, "%s%s", kernel->index > 0 ? ", " : "", kernel->name);
    char *names;
    TRY(text_finish(&text, &names));
    error_set(CLDAG_ERROR_ARGUMENT, "%s has no such kernel; on every device it has %s",
              program->source.name, *names ? names : "none");
    free(names);
    return CLDAG_ERROR_ARGUMENT;
}

static cldag_status add_call(cldag_graph *graph, cldag_program *program, const char *name,
                             const cldag_range *range, struct call *call, cldag_node **node)
{
    TRY(handle_check(&program->handle, graph->handle.context, "program"));
    if (!name || (!call->arguments && call->count > 0))
        return FAIL(CLDAG_ERROR_ARGUMENT, "the kernel's name or its array of arguments is NULL");
    for (size_t i = 0; i < call->count; i++)
        if (call->arguments[i].buffer)
            TRY(handle_check(&call->arguments[i].buffer->handle, graph->handle.context, "buffer"));
    call->kernel = kernel_list_find(&program->program.kernels, name);
    if (!call->kernel)
        return refuse_kernel_name(&program->program);
    TRY(box_from_sizes("range", range->dimensions, range->size, 1, &call->range));
    call->dimensions = (int)range->dimensions;
    return graph_add_kernel(&graph->graph, &program->object, call, node);
}

cldag_node *cldag_add_kernel_array(cldag_graph *graph, cldag_program *program, const char *name,
                                   cldag_range range, const cldag_arg *arguments, size_t count)
{
    const char *missing = program ? NULL : "program";
    for (size_t i = 0; arguments && !missing && i < count; i++)
        if (argument_is_buffer(&arguments[i]) && !arguments[i].buffer)
            missing = "buffer of a kernel argument";
    cldag_node *node = NULL;
    struct call call = {.arguments = arguments, .count = count, .buffer_of = buffer_of};
    if (begin_node(graph, missing))
        end_node(graph, NODE_KERNEL, name, add_call(graph, program, name, &range, &call, &node));
    return node;
}

cldag_node *cldag_add_repeat(cldag_graph *graph, cldag_graph *body, size_t times)
{
    cldag_node *node = NULL;
    if (!begin_node(graph, body ? NULL : "body"))
        return NULL;
    cldag_status status = handle_check(&body->handle, graph->handle.context, "body");
    if (status == CLDAG_OK)
        status = graph_add_repeat(&graph->graph, &body->graph, times, &node);
    end_node(graph, NODE_REPEAT, NULL, status);
    return node;
}

cldag_node *cldag_add_barrier(cldag_graph *graph)
{
    cldag_node *node = NULL;
    if (begin_node(graph, NULL))
        end_node(graph, NODE_BARRIER, NULL, graph_add_barrier(&graph->graph, &node));
    return node;
}
