/* Shapes, ranges, arguments and conditions. They are checked where they are used. */
#include "graph/argument.h"

#include <string.h>

cldag_shape cldag_shape_of(size_t dimensions, size_t first, size_t second, size_t third)
{
    return (cldag_shape){dimensions, {first, second, third}};
}

cldag_range cldag_range_of(size_t dimensions, size_t x, size_t y, size_t z)
{
    return (cldag_range){dimensions, {x, y, z}};
}

cldag_arg cldag_in(cldag_buffer *buffer, const char *footprint)
{
    return (cldag_arg){.kind = ARGUMENT_IN, .buffer = buffer, .reads = footprint};
}

cldag_arg cldag_out(cldag_buffer *buffer, const char *footprint)
{
    return (cldag_arg){.kind = ARGUMENT_OUT, .buffer = buffer, .writes = footprint};
}

cldag_arg cldag_inout(cldag_buffer *buffer, const char *reads, const char *writes)
{
    return (cldag_arg){.kind = ARGUMENT_INOUT, .buffer = buffer, .reads = reads, .writes = writes};
}

cldag_arg cldag_overwrite(cldag_buffer *buffer, const char *footprint)
{
    return (cldag_arg){.kind = ARGUMENT_OVERWRITE, .buffer = buffer, .writes = footprint};
}

cldag_arg cldag_accumulate(cldag_buffer *buffer, cldag_operator operation)
{
    return (cldag_arg){.kind = ARGUMENT_ACCUMULATE, .buffer = buffer, .size = operation};
}

cldag_arg cldag_bare(cldag_buffer *buffer)
{
    return (cldag_arg){.kind = ARGUMENT_BARE, .buffer = buffer};
}

static cldag_arg scalar(cldag_type type, const void *value, size_t size)
{
    cldag_arg argument = {.kind = ARGUMENT_VALUE, .type = type};
    memcpy(argument.value, value, size);
    return argument;
}

#define DEFINE_SCALAR(function, c_type, type)                                                      \
    cldag_arg function(c_type value)                                                               \
    {                                                                                              \
        return scalar(type, &value, sizeof value);                                                 \
    }

DEFINE_SCALAR(cldag_char, int8_t, CLDAG_CHAR)
DEFINE_SCALAR(cldag_uchar, uint8_t, CLDAG_UCHAR)
DEFINE_SCALAR(cldag_short, int16_t, CLDAG_SHORT)
DEFINE_SCALAR(cldag_ushort, uint16_t, CLDAG_USHORT)
DEFINE_SCALAR(cldag_int, int32_t, CLDAG_INT)
DEFINE_SCALAR(cldag_uint, uint32_t, CLDAG_UINT)
DEFINE_SCALAR(cldag_long, int64_t, CLDAG_LONG)
DEFINE_SCALAR(cldag_ulong, uint64_t, CLDAG_ULONG)
DEFINE_SCALAR(cldag_float, float, CLDAG_FLOAT)
DEFINE_SCALAR(cldag_double, double, CLDAG_DOUBLE)

cldag_arg cldag_bytes(const void *value, size_t size)
{
    return (cldag_arg){.kind = ARGUMENT_VALUE, .type = CLDAG_BYTES(size), .bytes = value};
}

cldag_arg cldag_local(size_t bytes)
{
    return (cldag_arg){.kind = ARGUMENT_LOCAL, .size = bytes};
}

cldag_arg cldag_variable(cldag_type type, const void *variable)
{
    return (cldag_arg){.kind = ARGUMENT_VARIABLE, .type = type, .bytes = variable};
}

cldag_arg cldag_value_of(cldag_buffer *buffer)
{
    return (cldag_arg){.kind = ARGUMENT_VALUE_OF, .buffer = buffer};
}

cldag_arg cldag_index(cldag_graph *body, cldag_type type, double start, double step)
{
    return (cldag_arg){
        .kind = ARGUMENT_INDEX, .type = type, .loop = body, .numbers = {start, step}};
}

cldag_arg cldag_array(const void *host, cldag_type type, cldag_shape shape, const char *footprint)
{
    return (cldag_arg){
        .kind = ARGUMENT_ARRAY, .type = type, .reads = footprint, .bytes = host, .shape = shape};
}

cldag_box cldag_box_of(cldag_shape origin, cldag_shape shape)
{
    return (cldag_box){origin, shape};
}

cldag_condition cldag_nonzero(cldag_buffer *buffer)
{
    return (cldag_condition){buffer, COMPARE_NONZERO, 0};
}

cldag_condition cldag_above(cldag_buffer *buffer, double threshold)
{
    return (cldag_condition){buffer, COMPARE_ABOVE, threshold};
}

cldag_condition cldag_below(cldag_buffer *buffer, double threshold)
{
    return (cldag_condition){buffer, COMPARE_BELOW, threshold};
}
