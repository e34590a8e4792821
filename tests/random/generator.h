/* What the parts of the generator share. */
#ifndef CLDAG_TESTS_RANDOM_GENERATOR_H
#define CLDAG_TESTS_RANDOM_GENERATOR_H

#include "random/case.h"
#include "random/draw.h"

enum {
    AUDIT = CASE_GRAPHS - 1, /* the graph that ends a case by downloading its buffers */
    KEPT = CASE_SCALARS,     /* this buffer and those before it are never freed early */
    FIRST_LAVISH_SEED =
        100000 /* from here on, seeds use more built-in kernels, which cost builds */
};

struct generator {
    uint64_t state;
    struct random_case *script;
    int homes[CASE_BUFFERS]; /* host offsets that do not overlap */
    int node_counts[CASE_GRAPHS];
    bool buffer_is_freed[CASE_BUFFERS], graph_is_freed[CASE_GRAPHS], program_is_freed;
    bool is_running; /* a run was started and not waited for */
};

static inline bool is_lavish(const struct random_case *script)
{
    return script->seed >= FIRST_LAVISH_SEED;
}

static inline int draw_array(struct generator *generator)
{
    const int buffer = draw(&generator->state, KEPT, generator->script->buffer_count - 1);
    return generator->buffer_is_freed[buffer] ? KEPT : buffer;
}

/* Fills in a node for a graph, or says that it cannot. */
bool generate_node(struct generator *generator, int graph, struct case_node *node);

struct case_transfer whole_transfer(const struct random_case *script, int buffer);
int draw_host_offset(struct generator *generator, const struct case_transfer *transfer);

/* Each fills in a launch that has its buffers already. */
void generate_launch(uint64_t *state, const struct random_case *script, struct case_launch *launch);
void generate_call(uint64_t *state, const struct random_case *script, struct case_launch *launch);

#endif
