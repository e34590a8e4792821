#include "random/generate.h"

#include "random/draw.h"

#include <string.h>

enum {
    AUDIT = CASE_GRAPHS - 1, /* the graph that ends a case by downloading its buffers */
    EXECUTION_LIMIT = 120    /* nodes in one run, with its repeats unrolled */
};

struct generator {
    uint64_t state;
    struct random_case *script;
    int homes[CASE_BUFFERS]; /* host offsets that do not overlap */
    int node_counts[CASE_GRAPHS];
    bool buffer_is_freed[CASE_BUFFERS], graph_is_freed[CASE_GRAPHS], program_is_freed;
};

static void push(struct generator *generator, enum step_kind kind, int graph, int node, int value)
{
    struct random_case *const script = generator->script;
    script->steps[script->step_count++] = (struct step){kind, graph, node, value};
}

/* Most buffers share a shape, as those of a stencil do. Some have the many short rows that make a
 * column worth packing. */
static void draw_buffers(struct generator *generator)
{
    static const short largest[] = {150, 31, 11};
    uint64_t *const state = &generator->state;
    struct random_case *const script = generator->script;
    script->buffer_count = draw(state, 2, CASE_BUFFERS);
    for (int i = 0; i < script->buffer_count; i++) {
        struct case_buffer *const buffer = &script->buffers[i];
        buffer->dimensions = DRAW_FROM(state, 1, 2, 2, 3);
        for (int d = 0; d < 3; d++)
            buffer->size[d] =
                draw(state, 1, d < buffer->dimensions ? largest[buffer->dimensions - 1] : 1);
        if (buffer->dimensions == 2 && one_in(state, 2)) {
            buffer->size[0] = draw(state, 40, 90);
            buffer->size[1] = draw(state, 2, 9);
        }
        if (!one_in(state, 3))
            *buffer = script->buffers[0];
        buffer->element_size = DRAW_FROM(state, 1, 2, 3, 4, 4, 8, 12, 16);
        generator->homes[i] = script->host_bytes;
        script->host_bytes += case_buffer_bytes(buffer);
    }
}

/* Buffer 0 is never freed early. */
static int draw_buffer(struct generator *generator)
{
    const int buffer = draw(&generator->state, 0, generator->script->buffer_count - 1);
    return generator->buffer_is_freed[buffer] ? 0 : buffer;
}

/* Each of these fills in a node for a graph, or says that it cannot. */
typedef bool node_drawer(struct generator *generator, int graph, struct case_node *node);

static bool draw_transfer(struct generator *generator, int graph, struct case_node *node)
{
    (void)graph;
    uint64_t *const state = &generator->state;
    const int buffer = draw_buffer(generator);
    const int last =
        generator->script->host_bytes - case_buffer_bytes(&generator->script->buffers[buffer]);
    const int home = generator->homes[one_in(state, 3) ? draw_buffer(generator) : buffer];
    node->transfer.buffer = buffer;
    node->transfer.host_offset =
        home > last || one_in(state, 4) ? random_between(state, 0, last) : home;
    return true;
}

static bool draw_kernel(struct generator *generator, int graph, struct case_node *node)
{
    (void)graph;
    for (int i = 0; i < OPERANDS; i++)
        node->launch.buffers[i] = draw_buffer(generator);
    generate_launch(&generator->state, generator->script, &node->launch);
    return !generator->program_is_freed;
}

/* A body has a lower number than the graphs that repeat it, so there is no cycle. */
static bool draw_repeat(struct generator *generator, int graph, struct case_node *node)
{
    if (graph == 0)
        return false;
    node->repeat.body = draw(&generator->state, 0, graph - 1);
    node->repeat.times = DRAW_FROM(&generator->state, 0, 1, 2, 2, 3, 3, 4, 5, 9, 23);
    return !generator->graph_is_freed[node->repeat.body];
}

static const struct {
    int weight;
    node_drawer *draw; /* NULL for a node that has nothing to choose */
} node_kinds[] = {[CASE_UPLOAD] = {3, draw_transfer},
                  [CASE_DOWNLOAD] = {3, draw_transfer},
                  [CASE_KERNEL] = {10, draw_kernel},
                  [CASE_BARRIER] = {1, NULL},
                  [CASE_REPEAT] = {5, draw_repeat}};

static enum case_node_kind draw_kind(uint64_t *state)
{
    int chosen = 0;
    int total = 0;
    for (int kind = 0; kind < (int)(sizeof node_kinds / sizeof *node_kinds); kind++) {
        total += node_kinds[kind].weight;
        if (draw(state, 1, total) <= node_kinds[kind].weight)
            chosen = kind;
    }
    return (enum case_node_kind)chosen;
}

static bool every_run_is_short(const struct generator *generator)
{
    int executions[CASE_GRAPHS] = {0};
    for (int graph = 0; graph < CASE_GRAPHS; graph++) {
        for (int i = 0; i < generator->node_counts[graph]; i++) {
            const struct case_node *const node = &generator->script->nodes[graph][i];
            executions[graph] +=
                node->kind == CASE_REPEAT ? node->repeat.times * executions[node->repeat.body] : 1;
        }
        if (executions[graph] > EXECUTION_LIMIT)
            return false;
    }
    return true;
}

static void draw_setting(struct generator *generator, int graph, int node)
{
    uint64_t *const state = &generator->state;
    if (node > 0 && !one_in(state, 3))
        push(generator, STEP_AFTER, graph, node, draw(state, 0, node - 1));
    else
        push(generator, STEP_PIN, graph, node, draw(state, 0, INT16_MAX));
}

static void add_node(struct generator *generator, int graph)
{
    const int position = generator->node_counts[graph];
    if (position == CASE_NODES)
        return;
    struct case_node *const node = &generator->script->nodes[graph][position];
    memset(node, 0, sizeof *node);
    node->kind = draw_kind(&generator->state);
    if (node_kinds[node->kind].draw && !node_kinds[node->kind].draw(generator, graph, node))
        return;
    generator->node_counts[graph]++;
    if (!every_run_is_short(generator)) {
        generator->node_counts[graph]--;
        return;
    }
    push(generator, STEP_ADD, graph, position, 0);
    if (one_in(&generator->state, 4))
        draw_setting(generator, graph, position);
}

static void audit_buffer(struct generator *generator, int buffer)
{
    const int position = generator->node_counts[AUDIT]++;
    generator->script->nodes[AUDIT][position] =
        (struct case_node){.kind = CASE_DOWNLOAD, .transfer = {buffer, generator->homes[buffer]}};
    push(generator, STEP_ADD, AUDIT, position, 0);
}

static void free_something(struct generator *generator, int graph)
{
    uint64_t *const state = &generator->state;
    const int buffer = draw_buffer(generator);
    if (generator->script->frees_program && !generator->program_is_freed) {
        generator->program_is_freed = true;
        push(generator, STEP_FREE_PROGRAM, 0, 0, 0);
    } else if (buffer > 0 && one_in(state, 2)) {
        if (one_in(state, 2))
            audit_buffer(generator, buffer);
        generator->buffer_is_freed[buffer] = true;
        push(generator, STEP_FREE_BUFFER, 0, 0, buffer);
    } else if (graph != AUDIT - 1) {
        generator->graph_is_freed[graph] = true;
        push(generator, STEP_FREE_GRAPH, graph, 0, 0);
    }
}

/* An edit or none, and then some runs. The outermost graph is never freed early. */
static void draw_round(struct generator *generator)
{
    uint64_t *const state = &generator->state;
    int graph = draw(state, 0, AUDIT - 1);
    if (generator->graph_is_freed[graph])
        graph = AUDIT - 1;
    const int edit = draw(state, 0, 7);
    if (edit <= 1)
        add_node(generator, graph);
    if (edit == 2 && generator->node_counts[graph] > 0)
        draw_setting(generator, graph, draw(state, 0, generator->node_counts[graph] - 1));
    if (edit == 3)
        push(generator, STEP_SCRIBBLE, 0, 0, draw(state, 0, INT16_MAX));
    if (edit == 4)
        free_something(generator, graph);
    if (generator->graph_is_freed[graph] || one_in(state, 3))
        graph = AUDIT - 1;
    for (int runs = DRAW_FROM(state, 1, 1, 2, 3); runs > 0; runs--)
        push(generator, STEP_RUN, graph, 0, 0);
}

void generate_case(int seed, struct random_case *script)
{
    memset(script, 0, sizeof *script);
    script->seed = seed;
    struct generator generator = {.state = (uint64_t)seed, .script = script};
    uint64_t *const state = &generator.state;
    script->frees_program = one_in(state, 24);
    draw_buffers(&generator);
    push(&generator, STEP_SCRIBBLE, 0, 0, seed);
    for (int graph = 0; graph < AUDIT; graph++)
        for (int nodes = draw(state, 1, 3 + 2 * graph); nodes > 0; nodes--)
            add_node(&generator, graph);
    for (int rounds = draw(state, 2, 7); rounds > 0; rounds--)
        draw_round(&generator);
    for (int buffer = 0; buffer < script->buffer_count; buffer++)
        if (!generator.buffer_is_freed[buffer])
            audit_buffer(&generator, buffer);
    push(&generator, STEP_RUN, AUDIT, 0, 0);
}
