/* A kernel node's arguments, checked against the kernel's signature. */
#ifndef CLDAG_GRAPH_ARGUMENT_H
#define CLDAG_GRAPH_ARGUMENT_H

#include "geometry/footprint.h"
#include "graph/buffer.h"
#include "source/kernel.h"

/* The values of cldag_arg.kind. */
enum argument_kind {
    ARGUMENT_IN = 1,
    ARGUMENT_OUT,
    ARGUMENT_INOUT,
    ARGUMENT_VALUE,
    ARGUMENT_LOCAL
};

static inline bool argument_is_buffer(const cldag_arg *argument)
{
    return argument->kind >= ARGUMENT_IN && argument->kind <= ARGUMENT_INOUT;
}

struct argument {
    struct buffer *buffer; /* a counted reference */
    struct footprint *reads, *writes;
    void *value;
    size_t size; /* of the value or the local memory */
};

/* A launch as the user described it. */
struct call {
    struct kernel *kernel;
    int dimensions;
    struct box range;
    const cldag_arg *arguments;
    size_t count;
    struct buffer *(*buffer_of)(cldag_buffer *handle);
};

/* Makes one argument for each of the kernel's parameters. */
cldag_status arguments_new(const struct call *call, struct argument **arguments);

void arguments_free(struct argument *arguments, size_t count);

#endif
