/* Shapes, ranges and arguments. They are checked where they are used. */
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

static cldag_arg scalar(cldag_type type, const void *value, size_t size)
{
    cldag_arg argument = {.kind = ARGUMENT_VALUE, .type = type, .size = size};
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
    return (cldag_arg){.kind = ARGUMENT_VALUE, .bytes = value, .size = size};
}

cldag_arg cldag_local(size_t bytes)
{
    return (cldag_arg){.kind = ARGUMENT_LOCAL, .size = bytes};
}
