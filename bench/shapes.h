/* Graphs of any number of tiny kernels, and their serial equivalents. */
#ifndef BENCH_SHAPES_H
#define BENCH_SHAPES_H

#include <cldag.h>

enum { MOST_SHAPE_BUFFERS = 32, MOST_SHAPE_VALUES = 128 * 128 };

struct shape {
    const char *name;
    size_t buffers;
    cldag_shape buffer_shape; /* of uints */
    void (*add_node)(cldag_graph *graph, cldag_program *program, cldag_buffer *const *buffers,
                     uint32_t index);
    void (*apply_node)(uint32_t *values, uint32_t index); /* on the buffers laid end to end */
};

/* NULL if there is none of that name. */
const struct shape *shape_find(const char *name);

cldag_program *shapes_program(cldag_context *context);

#endif
