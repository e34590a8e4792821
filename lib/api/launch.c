/* Nodes that run the user's kernels and functions. */
#include "api/built_in.h"
#include "api/edit.h"
#include "base/text.h"

#include <cldag_opencl.h>

static cldag_status refuse_kernel_name(const struct program *program)
{
    struct text text = {};
    ARRAY_EACH (const struct kernel, kernel, &program->kernels)
        text_format(&text, "%s%s", kernel->index > 0 ? ", " : "", kernel->name);
    char *names;
    TRY(text_finish(&text, &names));
    error_set(CLDAG_ERROR_ARGUMENT, "%s has no such kernel; on every device it has %s",
              program->source.name, *names ? names : "none");
    free(names);
    return CLDAG_ERROR_ARGUMENT;
}

static cldag_status equip_accumulator(cldag_context *context, cldag_operator operation,
                                      struct argument *argument)
{
    const struct buffer *const buffer = argument->buffer;
    const size_t devices = cldag_device_count(context);
    struct accumulator *const made = calloc(1, sizeof *made + devices * sizeof(struct buffer *));
    argument->accumulator = made;
    if (!made)
        return FAIL_NO_MEMORY();
    const struct reduction_form form = {buffer->type, buffer->type, operation, 1};
    TRY(built_in_for_reduction(context, &form, "clear", &made->clear));
    TRY(built_in_for_reduction(context, &form, "merge", &made->merge));
    const cldag_shape shape =
        cldag_shape_of((size_t)buffer->dimensions, (size_t)buffer->extent.end[0],
                       (size_t)buffer->extent.end[1], (size_t)buffer->extent.end[2]);
    while (made->count < devices) {
        cldag_buffer *copy;
        TRY(buffer_make(context, buffer->type, &shape, &copy));
        copy->buffer.is_temporary = true;
        made->privates[made->count++] = &copy->buffer;
    }
    return CLDAG_OK;
}

static cldag_status add_kernel(struct addition *addition, cldag_program *program,
                               const cldag_range *range, struct call *call)
{
    cldag_context *const context = program->handle.context;
    if (!addition->kernel_name)
        return FAIL(CLDAG_ERROR_ARGUMENT, "the kernel's name is NULL");
    call->kernel = kernel_list_find(&program->program.kernels, addition->kernel_name);
    if (!call->kernel)
        return refuse_kernel_name(&program->program);
    TRY(box_from_sizes("range", range->dimensions, range->size, 1, &call->range));
    call->dimensions = (int)range->dimensions;
    TRY(graph_add_launch(&addition->graph->graph, NODE_KERNEL, &program->object, call,
                         &addition->node));
    for (size_t i = 0; i < call->count && cldag_device_count(context) > 1; i++)
        if (call->arguments[i].kind == ARGUMENT_ACCUMULATE)
            TRY(equip_accumulator(context, (cldag_operator)call->arguments[i].size,
                                  addition->node->launch.arguments[i]));
    return CLDAG_OK;
}

cldag_node *cldag_add_kernel_array(cldag_graph *graph, cldag_program *program, const char *name,
                                   cldag_range range, const cldag_arg *arguments, size_t count)
{
    struct addition addition = addition_begin(graph, NODE_KERNEL);
    struct call call = {.arguments = arguments, .count = count};
    addition.kernel_name = name;
    addition_needs(&addition, HANDLE_PROGRAM, program ? &program->handle : nullptr);
    addition_needs_arguments(&addition, arguments, count);
    if (addition.status == CLDAG_OK && program)
        addition.status = add_kernel(&addition, program, &range, &call);
    return addition_end(&addition);
}

static cldag_node *add_function(cldag_graph *graph, enum node_kind kind, void (*function)(void),
                                void *user, const cldag_arg *arguments, size_t count)
{
    struct addition addition = addition_begin(graph, kind);
    const struct call call = {.range = {.end = {1, 1, 1}}, .arguments = arguments, .count = count};
    addition_needs_arguments(&addition, arguments, count);
    if (addition.status == CLDAG_OK && !function)
        addition.status = FAIL(CLDAG_ERROR_ARGUMENT, "the function is NULL");
    if (addition.status == CLDAG_OK)
        addition.status = graph_add_launch(&graph->graph, kind, nullptr, &call, &addition.node);
    if (addition.node) {
        addition.node->launch.function = function;
        addition.node->launch.user = user;
    }
    return addition_end(&addition);
}

cldag_node *cldag_add_host_array(cldag_graph *graph, cldag_host_function *function, void *user,
                                 const cldag_arg *arguments, size_t count)
{
    return add_function(graph, NODE_HOST, (void (*)(void))function, user, arguments, count);
}

cldag_node *cldag_add_native_array(cldag_graph *graph, cldag_native_function *function, void *user,
                                   const cldag_arg *arguments, size_t count)
{
    return add_function(graph, NODE_NATIVE, (void (*)(void))function, user, arguments, count);
}
