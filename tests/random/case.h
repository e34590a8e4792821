/* A random case as plain data: some buffers, and a script of calls that build and run graphs.
 *
 * A new kind of node needs a value of case_node_kind, a row of generate_node.c's table, and a case
 * in model.c and in player_node.c, where the compiler asks for it. */
#ifndef CLDAG_TESTS_RANDOM_CASE_H
#define CLDAG_TESTS_RANDOM_CASE_H

#include "random/item.h"

#include <cldag.h>
#include <stdint.h>

/* The first buffers are scalars: two uints, and a uint or a float. */
enum { CASE_SCALARS = 3, CASE_BUFFERS = CASE_SCALARS + 5 };
enum {
    CASE_GRAPHS = 5,
    CASE_NODES = 12,
    CASE_STEPS = 256,
    CASE_VARIABLES = 2,
    LARGEST_ELEMENT = 16
};
enum { NO_GRAPH = -1 };

struct case_buffer {
    int dimensions;
    short size[3]; /* in C order; unused ones come last and are 1 */
    short element_size;
    cldag_type type; /* uint, float or bytes */
    bool is_wrapped;
};

static inline int case_buffer_bytes(const struct case_buffer *buffer)
{
    return buffer->size[0] * buffer->size[1] * buffer->size[2] * buffer->element_size;
}

/* Of elements, as a buffer's sizes are. */
struct case_box {
    short origin[3], size[3];
};

static inline int case_box_volume(const struct case_box *box)
{
    return box->size[0] * box->size[1] * box->size[2];
}

/* The offset in bytes of a box's `number`th element from its first, where `pitch` bytes lie between
 * neighbours along each dimension. */
static inline int case_box_step(const struct case_box *box, const int pitch[3], int number)
{
    return number / box->size[2] / box->size[1] * pitch[0] +
           number / box->size[2] % box->size[1] * pitch[1] + number % box->size[2] * pitch[2];
}

/* The offset in bytes of that element in its buffer. */
static inline int case_box_byte(const struct case_buffer *buffer, const struct case_box *box,
                                int number)
{
    const int element = buffer->element_size;
    const int pitch[3] = {buffer->size[1] * buffer->size[2] * element, buffer->size[2] * element,
                          element};
    return box->origin[0] * pitch[0] + box->origin[1] * pitch[1] + box->origin[2] * pitch[2] +
           case_box_step(box, pitch, number);
}

enum case_value_kind { VALUE_CONSTANT, VALUE_VARIABLE, VALUE_OF_BUFFER, VALUE_INDEX };

struct case_value {
    enum case_value_kind kind;
    int source;      /* a variable, a buffer or a loop's body */
    int start, step; /* of an index */
    unsigned char bytes[LARGEST_ELEMENT];
};

enum case_kernel { KERNEL_BY_IDS, KERNEL_BY_SIZES, KERNEL_BY_GROUPS, KERNEL_BY_EXCHANGE };

/* A host function is a launch of one item, with no dimensions. */
struct case_launch {
    enum case_kernel kernel;
    int dimensions;
    int range[3];
    int k;
    int buffers[OPERANDS];
    bool hides_reads[OPERANDS], hides_writes[OPERANDS]; /* the footprint is given as NULL */
    bool is_bare[OPERANDS], overwrites[OPERANDS];
    struct case_value value;
    struct table table;
};

static inline int case_launch_items(const struct case_launch *launch)
{
    return launch->range[0] * launch->range[1] * launch->range[2];
}

static inline struct item case_launch_item(const struct case_launch *launch, int number,
                                           unsigned value)
{
    struct item item = {.k = launch->k, .value = value};
    for (int d = 0; d < 3; d++) {
        const int local = launch->table.local_size[d];
        item.range[d] = launch->range[d];
        item.id[d] = number % launch->range[d];
        item.id[ID_GROUP_X + d] = local > 0 ? item.id[d] / local : 0;
        number /= launch->range[d];
    }
    return item;
}

struct case_transfer {
    int buffer, host_offset;
    bool is_whole;
    struct case_box box;
    int pitch[3];       /* on the host */
    int given_pitch[2]; /* of rows and planes, where 0 may stand for no gap */
};

/* A fill, a copy, or a native function that copies and then sets the first byte to the value's. */
struct case_move {
    int to, from;
    bool is_whole;
    bool overwrites; /* how a native function declares its output */
    struct case_box to_box, from_box;
    struct case_value value;
};

struct case_reduction {
    int result, inputs[2];
    cldag_operator operation;
    bool is_dot;
};

enum case_comparison { IS_NONZERO, IS_ABOVE, IS_BELOW };

struct case_block {
    int body, otherwise; /* or NO_GRAPH */
    int times;           /* at most */
    int tested;
    enum case_comparison comparison;
    double threshold;
};

enum case_node_kind {
    CASE_UPLOAD,
    CASE_DOWNLOAD,
    CASE_KERNEL,
    CASE_HOST,
    CASE_FILL,
    CASE_COPY,
    CASE_NATIVE,
    CASE_REDUCE,
    CASE_BARRIER,
    /* These have a block. */
    CASE_REPEAT,
    CASE_WHILE,
    CASE_IF
};

struct case_node {
    enum case_node_kind kind;
    union {
        struct case_transfer transfer;
        struct case_launch launch;
        struct case_move move;
        struct case_reduction reduction;
        struct case_block block;
    };
};

enum step_kind {
    STEP_ADD,    /* the graph's next node */
    STEP_PIN,    /* to the device `value`, modulo their number */
    STEP_AFTER,  /* the node `value` */
    STEP_REBIND, /* to the host offset `value` */
    STEP_START,  /* a later STEP_RUN waits for it */
    STEP_RUN,
    STEP_VARY,        /* sets the variables from the seed `value` */
    STEP_SCRIBBLE,    /* fills the host memory and wrapped buffers from the seed `value` */
    STEP_FREE_BUFFER, /* the buffer `value` */
    STEP_FREE_GRAPH,
    STEP_FREE_PROGRAM
};

struct step {
    enum step_kind kind;
    int graph, node, value;
};

struct random_case {
    int seed;
    int host_bytes; /* all host arrays lie in one block */
    bool frees_program;
    bool is_tame; /* it has floats */
    /* Its kernels are many and alike, and take their tables in buffers, so that they can merge. */
    bool is_mergeable;
    int buffer_count, step_count;
    struct case_buffer buffers[CASE_BUFFERS];
    struct case_node nodes[CASE_GRAPHS][CASE_NODES];
    struct step steps[CASE_STEPS];
};

static inline void case_scribble(const struct random_case *script, int seed, void *memory,
                                 int bytes)
{
    for (int i = 0; i < bytes; i++)
        ((unsigned char *)memory)[i] =
            finish_byte(script->is_tame, stir(stir(0, (unsigned)seed), (unsigned)i));
}

#endif
