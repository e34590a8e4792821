/* A buffer's shape, and where its data lies between runs. */
#ifndef CLDAG_GRAPH_BUFFER_H
#define CLDAG_GRAPH_BUFFER_H

#include "base/object.h"
#include "geometry/region_map.h"

struct buffer {
    struct object object;
    uint64_t number; /* among those that the user has made in its context, from 0 */
    char *name;      /* or NULL; see graph/name.h */
    cldag_type type;
    size_t element_size;
    int dimensions;
    struct box extent;
    struct region_map layout; /* as in plan/plan.h */
    bool is_temporary;        /* it holds nothing from one node to the next */
    bool is_external;         /* the user's own memory on device 0, where each run must leave it */
};

/* Sets the type and the shape. */
cldag_status buffer_describe(struct buffer *buffer, cldag_type type, const cldag_shape *shape);

/* Checks that a box lies within the buffer. NULL means all of it. */
cldag_status buffer_box(const struct buffer *buffer, const cldag_box *given, struct box *box);

/* Refuses, as `what`, a buffer that does not have exactly one element. */
cldag_status buffer_check_single(const struct buffer *buffer, const char *what);

/* Checks a shape or a range, called `what` in errors, whose items have `item_size` units each. */
cldag_status box_from_sizes(const char *what, size_t dimensions, const size_t size[DIMENSIONS],
                            size_t item_size, struct box *box);

#endif
