#include "graph/argument.h"

#include "graph/type.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { VALUE_SIZE_LIMIT = 1 << 16 };

static bool is_named(const struct kernel *kernel, size_t index, const char *name, size_t length)
{
    char position[24];
    (void)snprintf(position, sizeof position, "%zu", index);
    const char *const own = *name <= '9' ? position : kernel->parameters.items[index].name;
    return strlen(own) == length && memcmp(own, name, length) == 0;
}

static cldag_status look_up(const void *user, const char *name, size_t length, int64_t *value)
{
    const struct call *const call = user;
    for (size_t i = 0; i < call->count; i++) {
        const cldag_arg *const given = &call->arguments[i];
        if (!is_named(call->kernel, i, name, length))
            continue;
        if (given->kind != ARGUMENT_VALUE || !type_is_integer(given->type))
            return FAIL(CLDAG_ERROR_ARGUMENT, "$%.*s is not an integer argument such as cldag_int",
                        (int)length, name);
        *value = type_read_integer(given->type, given->value);
        return CLDAG_OK;
    }
    return FAIL(CLDAG_ERROR_ARGUMENT,
                "$%.*s is no argument of the kernel; write a parameter's name, or its position "
                "from 0",
                (int)length, name);
}

static cldag_status check_element_type(const struct parameter *parameter,
                                       const struct buffer *buffer)
{
    cldag_type scalar;
    size_t lanes;
    if (!type_name(buffer->type) || !type_parse(parameter->type_name, &scalar, &lanes) ||
        type_matches(scalar, buffer->type))
        return CLDAG_OK;
    return FAIL(CLDAG_ERROR_ARGUMENT,
                "the buffer holds %s; make it with the kernel's type, or with CLDAG_BYTES(%zu) to "
                "let kernels read it as they like",
                type_name(buffer->type), buffer->element_size);
}

static cldag_status take_buffer(const struct call *call, const struct parameter *parameter,
                                const cldag_arg *given, struct argument *argument)
{
    if (!argument_is_buffer(given))
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "the kernel takes a buffer; use cldag_in, cldag_out or cldag_inout");
    struct buffer *const buffer = call->buffer_of(given->buffer);
    TRY(check_element_type(parameter, buffer));
    if (given->kind != ARGUMENT_IN && parameter->is_const)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "the kernel cannot write through this const pointer; use cldag_in, or check "
                    "the order of the arguments");
    object_retain(&buffer->object);
    argument->buffer = buffer;

    const struct footprint_scope scope = {.buffer_dimensions = buffer->dimensions,
                                          .extent = buffer->extent,
                                          .range_dimensions = call->dimensions,
                                          .range = call->range,
                                          .look_up = look_up,
                                          .user = call};
    if (given->kind != ARGUMENT_OUT)
        TRY(footprint_parse(given->reads, &scope, &argument->reads));
    if (given->kind != ARGUMENT_IN)
        TRY(footprint_parse(given->writes, &scope, &argument->writes));
    return CLDAG_OK;
}

static cldag_status check_value_type(const struct parameter *parameter, const cldag_arg *given)
{
    cldag_type scalar;
    size_t lanes;
    if (!type_parse(parameter->type_name, &scalar, &lanes))
        return CLDAG_OK;
    const size_t size = type_size(scalar) * lanes;
    const bool is_raw = !type_name(given->type);
    if (is_raw ? given->size == size : lanes == 1 && type_matches(scalar, given->type))
        return CLDAG_OK;
    if (is_raw || lanes > 1 || scalar == CLDAG_HALF)
        return FAIL(CLDAG_ERROR_ARGUMENT, "got %zu bytes; use cldag_bytes(pointer, %zu)",
                    given->size, size);
    return FAIL(CLDAG_ERROR_ARGUMENT, "got cldag_%s; use cldag_%s", type_name(given->type),
                type_name(scalar));
}

static cldag_status take_value(const struct parameter *parameter, const cldag_arg *given,
                               struct argument *argument)
{
    if (given->kind != ARGUMENT_VALUE)
        return FAIL(
            CLDAG_ERROR_ARGUMENT,
            "the kernel takes a value; use cldag_int, cldag_float, cldag_bytes or the like");
    const void *const bytes = type_name(given->type) ? given->value : given->bytes;
    if (!bytes || given->size == 0 || given->size > VALUE_SIZE_LIMIT)
        return FAIL(CLDAG_ERROR_ARGUMENT, "cldag_bytes needs a pointer and 1 to %d bytes",
                    VALUE_SIZE_LIMIT);
    TRY(check_value_type(parameter, given));
    argument->value = malloc(given->size);
    if (!argument->value)
        return FAIL_NO_MEMORY();
    memcpy(argument->value, bytes, given->size);
    argument->size = given->size;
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

static cldag_status take(const struct call *call, size_t index, uint64_t *free_local_bytes,
                         struct argument *argument)
{
    const struct parameter *const parameter = &call->kernel->parameters.items[index];
    const cldag_arg *const given = &call->arguments[index];
    switch (parameter->kind) {
    case PARAMETER_VALUE:
        return take_value(parameter, given, argument);
    case PARAMETER_LOCAL:
        return take_local(given, free_local_bytes, argument);
    case PARAMETER_OPAQUE:
        return FAIL(CLDAG_ERROR_ARGUMENT, "images, samplers, pipes and queues are not supported; "
                                          "keep the data in a buffer");
    default:
        return take_buffer(call, parameter, given, argument);
    }
}

cldag_status arguments_new(const struct call *call, struct argument **arguments)
{
    if (call->count != call->kernel->parameters.count)
        return FAIL(CLDAG_ERROR_ARGUMENT, "the kernel takes %zu arguments but got %zu",
                    call->kernel->parameters.count, call->count);
    struct argument *made;
    TRY(ALLOCATE(&made, call->count));
    uint64_t free_local_bytes = call->kernel->free_local_bytes;
    for (size_t i = 0; i < call->count; i++) {
        const cldag_status status = take(call, i, &free_local_bytes, &made[i]);
        if (status != CLDAG_OK) {
            kernel_blame_argument(call->kernel, i);
            arguments_free(made, call->count);
            return status;
        }
    }
    *arguments = made;
    return CLDAG_OK;
}

void arguments_free(struct argument *arguments, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (arguments[i].buffer)
            object_release(&arguments[i].buffer->object);
        free(arguments[i].reads);
        free(arguments[i].writes);
        free(arguments[i].value);
    }
    free(arguments);
}
