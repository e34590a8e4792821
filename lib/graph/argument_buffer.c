/* Arguments that are buffers, and their footprints. */
#include "base/hash.h"
#include "graph/argument.h"

#include <stdio.h>

static bool is_named(const struct kernel *kernel, size_t index, const char *name, size_t length)
{
    char position[24];
    const bool is_position = *name <= '9' || !kernel;
    if (is_position)
        (void)snprintf(position, sizeof position, "%zu", index);
    const char *const own = is_position ? position : kernel->parameters.items[index].name;
    return *own == *name && strncmp(own, name, length) == 0 && own[length] == '\0';
}

/* NULL if there is none. */
static const cldag_arg *find_named(const struct call *call, const char *name, size_t length)
{
    for (size_t i = 0; i < call->count; i++)
        if (is_named(call->kernel, i, name, length))
            return &call->arguments[i];
    return nullptr;
}

static bool is_fixed_integer(const cldag_arg *given)
{
    return given && given->kind == ARGUMENT_VALUE && type_is_integer(given->type);
}

static cldag_status look_up(const void *user, const char *name, size_t length, int64_t *value)
{
    const cldag_arg *const given = find_named(user, name, length);
    if (!given)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "$%.*s is no argument of the kernel; write a parameter's name, or its position "
                    "from 0",
                    (int)length, name);
    if (!is_fixed_integer(given))
        return FAIL(CLDAG_ERROR_ARGUMENT, "$%.*s is not a fixed integer argument such as cldag_int",
                    (int)length, name);
    *value = type_read_integer(given->type, given->value);
    return CLDAG_OK;
}

bool footprint_text_hash(const struct call *call, const char *text, uint64_t *hash)
{
    *hash = 0;
    if (!text)
        return true;
    const size_t length = strnlen(text, FOOTPRINT_LENGTH_LIMIT + 1);
    if (length > FOOTPRINT_LENGTH_LIMIT)
        return false;
    *hash = hash_bytes(0, text, length);
    for (const char *name = text; (name = strchr(name, '$'));) {
        name++;
        const cldag_arg *const given = find_named(call, name, footprint_name_length(name));
        if (!is_fixed_integer(given))
            return false;
        *hash = hash_number(*hash, (uint64_t)type_read_integer(given->type, given->value));
    }
    return true;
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

static cldag_status check_accumulator(const struct call *call, const cldag_arg *given)
{
    const cldag_type type = buffer_of(given->buffer)->type;
    if (!call->kernel)
        return FAIL(CLDAG_ERROR_ARGUMENT, "only a kernel can accumulate; use cldag_inout");
    if (given->size < CLDAG_SUM || given->size > CLDAG_OR)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "cldag_accumulate takes CLDAG_SUM, CLDAG_MIN, CLDAG_MAX or CLDAG_OR");
    if (given->size == CLDAG_OR ? !type_is_integer(type) : !type_is_number(type))
        return FAIL(CLDAG_ERROR_ARGUMENT, "that operator needs a buffer of %s",
                    given->size == CLDAG_OR ? "integers" : "integers, float or double");
    for (const cldag_arg *other = call->arguments; other != call->arguments + call->count; other++)
        if (other != given && other->buffer == given->buffer && !argument_is_value(other))
            return FAIL(CLDAG_ERROR_ARGUMENT,
                        "a buffer that is accumulated into cannot be another argument too");
    return CLDAG_OK;
}

static cldag_status parse_footprints(const struct call *call, const cldag_arg *given,
                                     struct argument *argument)
{
    const struct footprint_scope scope = {.buffer_dimensions = argument->buffer->dimensions,
                                          .extent = argument->buffer->extent,
                                          .range_dimensions = call->dimensions,
                                          .range = call->range,
                                          .look_up = look_up,
                                          .user = call};
    if (argument->kind != ARGUMENT_OUT && argument->kind != ARGUMENT_OVERWRITE)
        TRY(footprint_parse(given->reads, &scope, &argument->reads));
    if (argument->kind != ARGUMENT_IN)
        TRY(footprint_parse(given->writes, &scope, &argument->writes));
    if (argument->kind == ARGUMENT_OVERWRITE && footprint_has_gaps(argument->writes))
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "the footprint \"%s\" leaves gaps between work-items, whose contents "
                    "cldag_overwrite would lose; use cldag_out",
                    given->writes);
    return CLDAG_OK;
}

cldag_status argument_take_buffer(const struct call *call, const struct parameter *parameter,
                                  const cldag_arg *given, struct argument *argument)
{
    if (!argument_names_buffer(given) || argument_is_value(given))
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "the kernel takes a buffer; use cldag_in, cldag_out or cldag_inout");
    struct buffer *const buffer = buffer_of(given->buffer);
    TRY(check_element_type(parameter, buffer));
    if (given->kind == ARGUMENT_BARE)
        argument->kind = parameter->is_const ? ARGUMENT_IN : ARGUMENT_INOUT;
    if (argument->kind != ARGUMENT_IN && parameter->is_const)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "the kernel cannot write through this const pointer; use cldag_in, or check "
                    "the order of the arguments");
    if (given->kind == ARGUMENT_ACCUMULATE)
        TRY(check_accumulator(call, given));
    object_retain(&buffer->object);
    argument->buffer = buffer;
    return parse_footprints(call, given, argument);
}
