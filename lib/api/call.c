/* One kernel on host arrays: a graph that is built, run and thrown away. */
#include "api/handles.h"

#include <string.h>

static bool is_same_array(const cldag_arg *a, const cldag_arg *b)
{
    return a->kind == ARGUMENT_ARRAY && b->kind == ARGUMENT_ARRAY && a->bytes == b->bytes &&
           a->type == b->type && memcmp(&a->shape, &b->shape, sizeof a->shape) == 0;
}

/* An array that is passed twice gets one buffer, so that the kernel sees its own writes. */
static size_t first_use(const cldag_arg *given, size_t index)
{
    size_t first = 0;
    while (first < index && !is_same_array(&given[first], &given[index]))
        first++;
    return first;
}

/* A wrong name or count is left for the kernel's node to report. */
static bool is_written(const struct kernel *kernel, size_t index)
{
    return kernel && index < kernel->parameters.count && !kernel->parameters.items[index].is_const;
}

static uintptr_t array_end(const cldag_arg *array)
{
    struct buffer described = {};
    /* A wrong type or shape is left for the array's buffer to report. */
    if (buffer_describe(&described, array->type, &array->shape) != CLDAG_OK)
        return (uintptr_t)array->bytes;
    return (uintptr_t)array->bytes + (size_t)box_volume(&described.extent) * described.element_size;
}

static bool share_bytes(const cldag_arg *a, const cldag_arg *b)
{
    if (a->kind != ARGUMENT_ARRAY || b->kind != ARGUMENT_ARRAY)
        return false;
    const uintptr_t begin =
        (uintptr_t)a->bytes > (uintptr_t)b->bytes ? (uintptr_t)a->bytes : (uintptr_t)b->bytes;
    return begin < array_end(a) && begin < array_end(b);
}

/* Each written array is copied back whole, which would undo the writes to another. */
static cldag_status check_overlaps(const struct kernel *kernel, const cldag_arg *given,
                                   size_t count)
{
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j < count && is_written(kernel, i); j++)
            if (is_written(kernel, j) && !is_same_array(&given[i], &given[j]) &&
                share_bytes(&given[i], &given[j]))
                return FAIL(CLDAG_ERROR_ARGUMENT,
                            "the arrays of arguments %zu and %zu overlap, and the kernel may write "
                            "both; pass one and the same array twice, or make a pointer const",
                            i, j);
    return CLDAG_OK;
}

static cldag_status call(cldag_graph *graph, cldag_program *program, const char *name,
                         cldag_range range, const cldag_arg *given, cldag_arg *arguments,
                         size_t count)
{
    const struct kernel *const kernel =
        name ? kernel_list_find(&program->program.kernels, name) : nullptr;
    /* Other ranks hear of a failure only through a run. */
    if (graph && check_overlaps(kernel, given, count) != CLDAG_OK) {
        graph_spoil(&graph->graph);
        return cldag_run(graph);
    }
    for (size_t i = 0; i < count; i++) {
        arguments[i] = given[i];
        if (given[i].kind != ARGUMENT_ARRAY)
            continue;
        const size_t first = first_use(given, i);
        cldag_buffer *const buffer =
            first < i ? arguments[first].buffer
                      : cldag_buffer_new(program->handle.context, given[i].type, given[i].shape);
        if (first == i)
            cldag_add_upload(graph, buffer, given[i].bytes);
        arguments[i] = is_written(kernel, i) ? cldag_inout(buffer, given[i].reads, given[i].reads)
                                             : cldag_in(buffer, given[i].reads);
    }
    cldag_add_kernel_array(graph, program, name, range, arguments, count);
    for (size_t i = 0; i < count; i++) {
        if (given[i].kind == ARGUMENT_ARRAY && is_written(kernel, i))
            cldag_add_download(graph, arguments[i].buffer, (void *)given[i].bytes);
    }
    for (size_t i = 0; i < count; i++)
        if (given[i].kind == ARGUMENT_ARRAY && first_use(given, i) == i)
            cldag_buffer_free(arguments[i].buffer);
    return cldag_run(graph);
}

cldag_status cldag_call_array(cldag_program *program, const char *name, cldag_range range,
                              const cldag_arg *arguments, size_t count)
{
    if (!program)
        return refuse_null(HANDLE_PROGRAM);
    TRY(arguments_check(arguments, count));
    cldag_arg *converted;
    TRY(ALLOCATE(&converted, count));
    cldag_graph *const graph = cldag_graph_new(program->handle.context);
    if (graph)
        graph->graph.is_call = true;
    const cldag_status status = call(graph, program, name, range, arguments, converted, count);
    cldag_graph_free(graph);
    free(converted);
    return status;
}
