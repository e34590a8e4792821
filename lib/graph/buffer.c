#include "graph/buffer.h"

#include "base/type.h"
#include "graph/name.h"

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
    if (buffer->element_size == 0 || buffer->element_size > (uint64_t)BOX_VOLUME_LIMIT)
        return FAIL(CLDAG_ERROR_ARGUMENT, "a buffer's type is a constant such as CLDAG_FLOAT, or "
                                          "CLDAG_BYTES(size) with a size above 0 and at most 2^48");
    buffer->dimensions = (int)shape->dimensions;
    return box_from_sizes("buffer's shape", shape->dimensions, shape->size, buffer->element_size,
                          &buffer->extent);
}

static cldag_status check_box(const struct buffer *buffer, const cldag_box *given, struct box *box)
{
    const size_t dimensions = (size_t)buffer->dimensions;
    *box = buffer->extent;
    if (!given)
        return CLDAG_OK;
    if (given->origin.dimensions != dimensions || given->shape.dimensions != dimensions)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "the box's origin has %zu numbers and its shape %zu, but the buffer has %zu "
                    "dimensions",
                    given->origin.dimensions, given->shape.dimensions, dimensions);
    for (size_t d = 0; d < dimensions; d++) {
        const size_t room = (size_t)buffer->extent.end[d];
        const size_t origin = given->origin.size[d];
        if (origin > room || given->shape.size[d] > room - origin)
            return FAIL(
                CLDAG_ERROR_ARGUMENT,
                "in dimension %zu the box takes %zu elements from index %zu, but the buffer "
                "has %zu",
                d, given->shape.size[d], origin, room);
        *box = box_slice(box, (int)d, (int64_t)origin, (int64_t)(origin + given->shape.size[d]));
    }
    return CLDAG_OK;
}

cldag_status buffer_box(const struct buffer *buffer, const cldag_box *given, struct box *box)
{
    const cldag_status status = check_box(buffer, given, box);
    if (status != CLDAG_OK)
        buffer_blame(buffer);
    return status;
}

cldag_status buffer_check_single(const struct buffer *buffer, const char *what)
{
    if (box_volume(&buffer->extent) == 1)
        return CLDAG_OK;
    error_set(CLDAG_ERROR_ARGUMENT, "%s needs a buffer of one element, but this has %zu", what,
              (size_t)box_volume(&buffer->extent));
    buffer_blame(buffer);
    return CLDAG_ERROR_ARGUMENT;
}
