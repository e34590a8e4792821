/* A random case as plain data: some buffers, and a script of calls that build and run graphs.
 *
 * A new kind of node needs a value of case_node_kind, a row of generate.c's table, and a case in
 * model.c and in player.c, where the compiler asks for it. */
#ifndef CLDAG_TESTS_RANDOM_CASE_H
#define CLDAG_TESTS_RANDOM_CASE_H

#include "random/item.h"

#include <stdbool.h>
#include <stdint.h>

enum { CASE_BUFFERS = 5, CASE_GRAPHS = 5, CASE_NODES = 12, CASE_STEPS = 160 };

struct case_buffer {
    int dimensions;
    short size[3]; /* in C order; unused ones come last and are 1 */
    short element_size;
};

static inline int case_buffer_bytes(const struct case_buffer *buffer)
{
    return buffer->size[0] * buffer->size[1] * buffer->size[2] * buffer->element_size;
}

enum case_kernel { KERNEL_BY_IDS, KERNEL_BY_SIZES, KERNEL_BY_GROUPS, KERNEL_BY_EXCHANGE };

struct case_launch {
    enum case_kernel kernel;
    int dimensions;
    int range[4]; /* an int4 */
    int k;
    int buffers[OPERANDS];
    bool hides_reads[OPERANDS], hides_writes[OPERANDS]; /* the footprint is given as NULL */
    struct table table;
};

static inline int case_launch_items(const struct case_launch *launch)
{
    return launch->range[0] * launch->range[1] * launch->range[2];
}

static inline struct item case_launch_item(const struct case_launch *launch, int number)
{
    struct item item = {.k = launch->k};
    for (int d = 0; d < 3; d++) {
        const int local = launch->table.local_size[d];
        item.range[d] = launch->range[d];
        item.id[d] = number % launch->range[d];
        item.id[ID_GROUP_X + d] = local > 0 ? item.id[d] / local : 0;
        number /= launch->range[d];
    }
    return item;
}

enum case_node_kind { CASE_UPLOAD, CASE_DOWNLOAD, CASE_KERNEL, CASE_BARRIER, CASE_REPEAT };

struct case_node {
    enum case_node_kind kind;
    union {
        struct {
            int buffer, host_offset;
        } transfer;
        struct case_launch launch;
        struct {
            int body, times;
        } repeat;
    };
};

enum step_kind {
    STEP_ADD,   /* the graph's next node */
    STEP_PIN,   /* to the device `value`, modulo their number */
    STEP_AFTER, /* the node `value` */
    STEP_RUN,
    STEP_SCRIBBLE,    /* fills the host memory from the seed `value` */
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
    int buffer_count, step_count;
    struct case_buffer buffers[CASE_BUFFERS];
    struct case_node nodes[CASE_GRAPHS][CASE_NODES];
    struct step steps[CASE_STEPS];
};

static inline void case_scribble(const struct random_case *script, int seed, unsigned char *host)
{
    for (int i = 0; i < script->host_bytes; i++)
        host[i] = (unsigned char)stir(stir(0, (unsigned)seed), (unsigned)i);
}

#endif
