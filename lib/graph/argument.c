#include "graph/argument.h"

#include <inttypes.h>

enum { ARGUMENT_LIMIT = UINT16_MAX };

cldag_status arguments_check(const cldag_arg *arguments, size_t count)
{
    if (!arguments && count > 0)
        return FAIL(CLDAG_ERROR_ARGUMENT, "the array of arguments is NULL");
    if (count > ARGUMENT_LIMIT)
        return FAIL(CLDAG_ERROR_ARGUMENT, "a node takes at most %d arguments, not %zu",
                    ARGUMENT_LIMIT, count);
    return CLDAG_OK;
}

static cldag_status take_local(const cldag_arg *given, uint64_t *free_bytes,
                               struct argument *argument)
{
    if (given->kind != ARGUMENT_LOCAL || given->size == 0)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "the kernel takes local memory; use cldag_local with a size above 0");
    if (given->size > *free_bytes)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "%zu bytes of local memory are more than the %" PRIu64
                    " that a device has left",
                    given->size, *free_bytes);
    *free_bytes -= given->size;
    argument->size = given->size;
    return CLDAG_OK;
}

cldag_status argument_take(const struct call *call, size_t index, uint64_t *free_local_bytes,
                           struct arena *arena, struct argument *argument)
{
    const cldag_arg *const given = &call->arguments[index];
    if (given->kind == ARGUMENT_ARRAY)
        return FAIL(CLDAG_ERROR_ARGUMENT, "cldag_array is for cldag_call; a graph takes buffers");
    if (given->kind == ARGUMENT_LOCAL && !call->kernel)
        return FAIL(CLDAG_ERROR_ARGUMENT, "only a kernel has local memory");
    const struct parameter as_given = {
        .kind = argument_is_value(given) ? PARAMETER_VALUE : PARAMETER_GLOBAL, .type_name = ""};
    const struct parameter *const parameter =
        call->kernel ? &call->kernel->parameters.items[index] : &as_given;
    argument->kind = (enum argument_kind)given->kind;
    switch (parameter->kind) {
    case PARAMETER_VALUE:
        return argument_take_value(parameter, given, arena, argument);
    case PARAMETER_LOCAL:
        return take_local(given, free_local_bytes, argument);
    case PARAMETER_OPAQUE:
        return FAIL(CLDAG_ERROR_ARGUMENT, "images, samplers, pipes and queues are not supported; "
                                          "keep the data in a buffer");
    default:
        return argument_take_buffer(call, parameter, given, argument);
    }
}

static void accumulator_free(struct accumulator *accumulator)
{
    for (size_t i = 0; accumulator && i < accumulator->count; i++)
        object_release(&accumulator->privates[i]->object);
    free(accumulator);
}

void argument_release(struct argument *argument)
{
    if (argument_has_footprints(argument)) {
        accumulator_free(argument->accumulator);
        free(argument->reads);
        free(argument->writes);
    }
    if (argument->buffer)
        object_release(&argument->buffer->object);
}
