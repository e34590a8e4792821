#include "random/generate.h"

#include "random/generator.h"
#include "random/model.h"

#include <string.h>

enum { EXECUTION_LIMIT = 120 }; /* nodes in one run, with its repeats unrolled */

static void push(struct generator *generator, enum step_kind kind, int graph, int node, int value)
{
    struct random_case *const script = generator->script;
    script->steps[script->step_count++] = (struct step){kind, graph, node, value};
}

/* Some have the many short rows that make a column worth packing, and a few have more elements than
 * one pass of a reduction takes. */
static void draw_shape(uint64_t *state, struct case_buffer *buffer)
{
    static const short largest[] = {150, 31, 11};
    buffer->dimensions = DRAW_FROM(state, 1, 2, 2, 3);
    for (int d = 0; d < 3; d++)
        buffer->size[d] =
            draw(state, 1, d < buffer->dimensions ? largest[buffer->dimensions - 1] : 1);
    if (buffer->dimensions == 2 && one_in(state, 2)) {
        buffer->size[0] = draw(state, 40, 90);
        buffer->size[1] = draw(state, 2, 9);
    }
    if (buffer->dimensions == 1 && one_in(state, 8))
        buffer->size[0] = draw(state, DRAW_FROM(state, 4000, 16400), 20000);
}

static void draw_type(uint64_t *state, const struct random_case *script, struct case_buffer *buffer)
{
    buffer->element_size = 4;
    buffer->type = script->is_tame && !one_in(state, 4) ? CLDAG_FLOAT : CLDAG_UINT;
    if (one_in(state, script->is_tame ? 8 : 2)) {
        buffer->element_size = DRAW_FROM(state, 1, 2, 3, 3, 4, 8, 12, LARGEST_ELEMENT);
        buffer->type = CLDAG_BYTES(buffer->element_size);
    }
}

/* Most arrays share a shape, as those of a stencil do. */
static void draw_buffers(struct generator *generator)
{
    uint64_t *const state = &generator->state;
    struct random_case *const script = generator->script;
    script->buffer_count =
        script->is_mergeable ? CASE_BUFFERS : draw(state, CASE_SCALARS + 2, CASE_BUFFERS);
    for (int i = 0; i < script->buffer_count; i++) {
        struct case_buffer *const buffer = &script->buffers[i];
        const bool is_float = script->is_tame && i == CASE_SCALARS - 1;
        *buffer = (struct case_buffer){1, {1, 1, 1}, 4, is_float ? CLDAG_FLOAT : CLDAG_UINT, false};
        if (i > KEPT && !one_in(state, script->is_mergeable ? 12 : 3))
            *buffer = script->buffers[KEPT];
        else if (i >= KEPT)
            draw_shape(state, buffer);
        if (i >= KEPT)
            draw_type(state, script, buffer);
        buffer->is_wrapped = one_in(state, 12);
        generator->homes[i] = script->host_bytes;
        script->host_bytes += case_buffer_bytes(buffer);
    }
}

static bool every_run_is_short(const struct generator *generator)
{
    int executions[CASE_GRAPHS] = {};
    for (int graph = 0; graph < CASE_GRAPHS; graph++) {
        for (int i = 0; i < generator->node_counts[graph]; i++) {
            const struct case_node *const node = &generator->script->nodes[graph][i];
            executions[graph]++;
            if (node->kind >= CASE_REPEAT)
                executions[graph] += node->block.times * executions[node->block.body];
            if (node->kind == CASE_IF && node->block.otherwise != NO_GRAPH)
                executions[graph] += executions[node->block.otherwise];
        }
        if (executions[graph] > EXECUTION_LIMIT)
            return false;
    }
    return true;
}

static void draw_setting(struct generator *generator, int graph, int node)
{
    uint64_t *const state = &generator->state;
    const struct case_node *const chosen = &generator->script->nodes[graph][node];
    if (chosen->kind <= CASE_DOWNLOAD && one_in(state, 2))
        push(generator, STEP_REBIND, graph, node, draw_host_offset(generator, &chosen->transfer));
    else if (node > 0 && !one_in(state, 3))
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
    if (!generate_node(generator, graph, node))
        return;
    generator->node_counts[graph]++;
    if (!every_run_is_short(generator)) {
        generator->node_counts[graph]--;
        return;
    }
    push(generator, STEP_ADD, graph, position, 0);
    if (one_in(&generator->state, generator->script->is_mergeable ? 16 : 4))
        draw_setting(generator, graph, position);
}

static void audit_buffer(struct generator *generator, int buffer)
{
    const int position = generator->node_counts[AUDIT]++;
    struct case_node *const node = &generator->script->nodes[AUDIT][position];
    *node =
        (struct case_node){CASE_DOWNLOAD, .transfer = whole_transfer(generator->script, buffer)};
    node->transfer.host_offset = generator->homes[buffer];
    push(generator, STEP_ADD, AUDIT, position, 0);
}

static void free_something(struct generator *generator, int graph)
{
    uint64_t *const state = &generator->state;
    const int buffer = draw_array(generator);
    if (generator->script->frees_program && !generator->program_is_freed) {
        generator->program_is_freed = true;
        push(generator, STEP_FREE_PROGRAM, 0, 0, 0);
    } else if (buffer > KEPT && one_in(state, 2)) {
        if (one_in(state, 2))
            audit_buffer(generator, buffer);
        generator->buffer_is_freed[buffer] = true;
        push(generator, STEP_FREE_BUFFER, 0, 0, buffer);
    } else if (graph != AUDIT - 1) {
        generator->graph_is_freed[graph] = true;
        push(generator, STEP_FREE_GRAPH, graph, 0, 0);
    }
}

static void rebind_something(struct generator *generator, int graph)
{
    for (int i = 0; i < generator->node_counts[graph]; i++) {
        const struct case_node *const node = &generator->script->nodes[graph][i];
        if (node->kind <= CASE_DOWNLOAD && one_in(&generator->state, 2))
            push(generator, STEP_REBIND, graph, i, draw_host_offset(generator, &node->transfer));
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
    if (edit == 3 && !generator->is_running)
        push(generator, STEP_SCRIBBLE, 0, 0, draw(state, 0, INT16_MAX));
    if (edit == 4)
        free_something(generator, graph);
    if (generator->graph_is_freed[graph] || one_in(state, 3))
        graph = AUDIT - 1;
    for (int runs = DRAW_FROM(state, 1, 1, 2, 3); runs > 0; runs--) {
        if (one_in(state, 2))
            push(generator, STEP_VARY, 0, 0, draw(state, 0, INT16_MAX));
        if (one_in(state, 5))
            rebind_something(generator, graph);
        generator->is_running = one_in(state, 5);
        push(generator, generator->is_running ? STEP_START : STEP_RUN, graph, 0, 0);
    }
}

static void draw_case(struct generator *generator)
{
    uint64_t *const state = &generator->state;
    struct random_case *const script = generator->script;
    script->frees_program = one_in(state, 24) && !script->is_mergeable;
    script->is_tame = one_in(state, 3);
    draw_buffers(generator);
    push(generator, STEP_SCRIBBLE, 0, 0, script->seed);
    for (int graph = 0; graph < AUDIT; graph++)
        for (int nodes = script->is_mergeable && graph == 0 ? draw(state, 1, 3)
                                                            : draw(state, 2, 5 + 2 * graph);
             nodes > 0; nodes--)
            add_node(generator, graph);
    for (int rounds = draw(state, 2, 7); rounds > 0; rounds--)
        draw_round(generator);
    for (int buffer = 0; buffer < script->buffer_count; buffer++)
        if (!generator->buffer_is_freed[buffer])
            audit_buffer(generator, buffer);
    push(generator, STEP_RUN, AUDIT, 0, 0);
}

/* The bits of a NaN differ between devices. */
void generate_case(int seed, bool is_mergeable, struct random_case *script)
{
    uint64_t state = (uint64_t)seed;
    do {
        memset(script, 0, sizeof *script);
        script->seed = seed;
        script->is_mergeable = is_mergeable;
        struct generator generator = {.state = state, .script = script};
        draw_case(&generator);
        state = generator.state;
    } while (script->is_tame && (model_events(script) & EVENT_NAN));
}
