/* A node's arguments, checked against the kernel's signature if there is one. */
#ifndef CLDAG_GRAPH_ARGUMENT_H
#define CLDAG_GRAPH_ARGUMENT_H

#include "base/arena.h"
#include "base/type.h"
#include "geometry/footprint.h"
#include "graph/buffer.h"
#include "source/kernel.h"

/* The values of cldag_arg.kind. */
enum argument_kind : uint8_t {
    ARGUMENT_IN = 1,
    ARGUMENT_OUT,
    ARGUMENT_INOUT,
    ARGUMENT_OVERWRITE,
    ARGUMENT_ACCUMULATE, /* `size` is the operator */
    ARGUMENT_BARE,
    ARGUMENT_VALUE_OF, /* the last kind with a buffer, and the first that is a value */
    ARGUMENT_VALUE,
    ARGUMENT_VARIABLE,
    ARGUMENT_INDEX,
    ARGUMENT_LOCAL,
    ARGUMENT_ARRAY
};

static inline bool argument_names_buffer(const cldag_arg *argument)
{
    return argument->kind >= ARGUMENT_IN && argument->kind <= ARGUMENT_VALUE_OF;
}

static inline bool argument_is_value(const cldag_arg *argument)
{
    return argument->kind >= ARGUMENT_VALUE_OF && argument->kind <= ARGUMENT_INDEX;
}

struct loop_index {
    uint64_t body; /* its number, since it may be freed first */
    struct progression progression;
};

/* What it takes to split a kernel that accumulates. */
struct accumulator {
    struct kernel *clear, *merge;
    size_t count;
    struct buffer *privates[]; /* for each device, counted references */
};

/* Nodes share equal arguments; see graph/pool.h. */
struct argument {
    enum argument_kind kind;
    uint8_t type;          /* of a scalar constant, or 0 */
    bool is_dense;         /* a value that is sure to have no padding */
    uint32_t number;       /* among the distinct ones of its graph */
    struct buffer *buffer; /* a counted reference */
    union {
        struct { /* if argument_has_footprints */
            struct footprint *reads, *writes;
            struct accumulator *accumulator; /* NULL on a machine with one device */
        };
        struct {
            void *value; /* a constant, a variable's value for this run, or a struct loop_index */
            size_t size; /* of the value or the local memory */
            union {
                const void *variable;
                const struct parameter *parameter; /* that a scalar was checked against */
            };
        };
    };
};

static inline bool argument_has_footprints(const struct argument *argument)
{
    return argument->buffer && argument->kind != ARGUMENT_VALUE_OF;
}

/* A launch or a call of a function, as the user described it. */
struct call {
    struct kernel *kernel; /* NULL for a function */
    int dimensions;
    struct box range;
    const cldag_arg *arguments;
    size_t count;
};

/* A public buffer or graph starts with the struct that it stands for. */
static inline struct buffer *buffer_of(cldag_buffer *handle)
{
    return (struct buffer *)handle;
}

static inline struct graph *graph_of(cldag_graph *handle)
{
    return (struct graph *)handle;
}

/* Refuses an array that is NULL or too long, without reading it. */
cldag_status arguments_check(const cldag_arg *arguments, size_t count);

/* Checks one argument of a call. Values go in `arena`. On failure too, the caller calls
 * argument_release. */
cldag_status argument_take(const struct call *call, size_t index, uint64_t *free_local_bytes,
                           struct arena *arena, struct argument *argument);
void argument_release(struct argument *argument);

/* The halves of argument_take. `parameter` has no type name where there is no signature. */
cldag_status argument_take_buffer(const struct call *call, const struct parameter *parameter,
                                  const cldag_arg *given, struct argument *argument);
cldag_status argument_take_value(const struct parameter *parameter, const cldag_arg *given,
                                 struct arena *arena, struct argument *argument);

/* Hashes a footprint's text, which may be NULL, with the values that it names. False if the text is
 * at fault in a way that keeps it from that. */
bool footprint_text_hash(const struct call *call, const char *text, uint64_t *hash);

/* The type of an argument that is a value. */
cldag_type argument_value_type(const cldag_arg *given);

#endif
