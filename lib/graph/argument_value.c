/* Arguments that are passed by value. */
#include "base/type.h"
#include "graph/graph.h"

#include <math.h>

enum { VALUE_SIZE_LIMIT = 1 << 16 };

cldag_type argument_value_type(const cldag_arg *given)
{
    return given->kind == ARGUMENT_VALUE_OF ? buffer_of(given->buffer)->type : given->type;
}

static cldag_status check_type(const struct parameter *parameter, const cldag_arg *given)
{
    const cldag_type type = argument_value_type(given);
    cldag_type scalar;
    size_t lanes;
    if (!type_parse(parameter->type_name, &scalar, &lanes))
        return CLDAG_OK;
    const size_t size = type_size(scalar) * lanes;
    const bool is_raw = !type_name(type);
    if (is_raw ? type_size(type) == size : lanes == 1 && type_matches(scalar, type))
        return CLDAG_OK;
    if (given->kind != ARGUMENT_VALUE)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "the value is a %s of %zu bytes; give it the kernel's type",
                    is_raw ? "struct" : type_name(type), type_size(type));
    if (is_raw || lanes > 1 || scalar == CLDAG_HALF)
        return FAIL(CLDAG_ERROR_ARGUMENT, "got %zu bytes; use cldag_bytes(pointer, %zu)",
                    type_size(type), size);
    return FAIL(CLDAG_ERROR_ARGUMENT, "got cldag_%s; use cldag_%s", type_name(type),
                type_name(scalar));
}

static cldag_status keep(struct arena *arena, struct argument *argument, const void *bytes,
                         size_t size)
{
    argument->value = arena_copy(arena, bytes, size);
    return argument->value ? CLDAG_OK : CLDAG_ERROR_MEMORY;
}

static bool is_whole(double number)
{
    return fabs(number) < 0x1p63 && number == trunc(number);
}

static cldag_status take_index(const cldag_arg *given, struct arena *arena,
                               struct argument *argument)
{
    const struct loop_index index = {graph_of(given->loop)->number,
                                     {given->type, given->numbers[0], given->numbers[1]}};
    if (!type_is_number(given->type))
        return FAIL(CLDAG_ERROR_ARGUMENT, "a loop's index is an integer, a float or a double");
    if (type_is_integer(given->type) &&
        !(is_whole(given->numbers[0]) && is_whole(given->numbers[1])))
        return FAIL(CLDAG_ERROR_ARGUMENT, "an integer index needs a whole start and step");
    return keep(arena, argument, &index, sizeof index);
}

cldag_status argument_take_value(const struct parameter *parameter, const cldag_arg *given,
                                 struct arena *arena, struct argument *argument)
{
    if (!argument_is_value(given))
        return FAIL(CLDAG_ERROR_ARGUMENT, "the kernel takes a value; use cldag_int, cldag_float, "
                                          "cldag_bytes, cldag_value_of or the like");
    const bool is_inline = given->kind == ARGUMENT_VALUE && type_name(given->type);
    const bool needs_pointer = given->kind == ARGUMENT_VALUE || given->kind == ARGUMENT_VARIABLE;
    const void *const bytes = is_inline ? given->value : given->bytes;
    argument->size = type_size(argument_value_type(given));
    if ((needs_pointer && !bytes) || argument->size == 0 || argument->size > VALUE_SIZE_LIMIT)
        return FAIL(CLDAG_ERROR_ARGUMENT, "%s needs a pointer and 1 to %d bytes",
                    given->kind == ARGUMENT_VALUE ? "cldag_bytes" : "the value", VALUE_SIZE_LIMIT);
    TRY(check_type(parameter, given));
    argument->is_dense = type_name(given->type) || type_is_dense(parameter->type_name);
    switch (given->kind) {
    case ARGUMENT_INDEX:
        return take_index(given, arena, argument);
    case ARGUMENT_VALUE_OF:
        argument->buffer = buffer_of(given->buffer);
        object_retain(&argument->buffer->object);
        return buffer_check_single(argument->buffer, "cldag_value_of");
    case ARGUMENT_VARIABLE:
        argument->variable = bytes;
        argument->value = arena_take(arena, argument->size);
        return argument->value ? CLDAG_OK : CLDAG_ERROR_MEMORY;
    default:
        argument->type = is_inline ? (uint8_t)given->type : 0;
        return keep(arena, argument, bytes, argument->size);
    }
}
