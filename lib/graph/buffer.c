#include "graph/buffer.h"

#include "graph/type.h"

cldag_status box_from_sizes(const char *what, size_t dimensions, const size_t size[DIMENSIONS],
                            size_t item_size, struct box *box)
{
    if (dimensions < 1 || dimensions > DIMENSIONS)
        return FAIL(CLDAG_ERROR_ARGUMENT, "the %s has %zu sizes; give one to three", what,
                    dimensions);
    *box = (struct box){.end = {1, 1, 1}};
    uint64_t room = (uint64_t)BOX_VOLUME_LIMIT / item_size;
    for (size_t d = 0; d < dimensions; d++) {
        if (size[d] > room)
            return FAIL(CLDAG_ERROR_ARGUMENT,
                        "the size %zu takes the %s past the limit of 2^48; was it negative?",
                        size[d], what);
        room /= size[d] > 0 ? size[d] : 1;
        box->end[d] = (int64_t)size[d];
    }
    return CLDAG_OK;
}

cldag_status buffer_describe(struct buffer *buffer, cldag_type type, const cldag_shape *shape)
{
    buffer->type = type;
    buffer->element_size = type_size(type);
    if (buffer->element_size == 0)
        return FAIL(CLDAG_ERROR_ARGUMENT, "a buffer's type is a constant such as CLDAG_FLOAT, or "
                                          "CLDAG_BYTES(size) with a size above 0");
    buffer->dimensions = (int)shape->dimensions;
    return box_from_sizes("buffer's shape", shape->dimensions, shape->size, buffer->element_size,
                          &buffer->extent);
}
