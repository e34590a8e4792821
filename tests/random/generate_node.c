#include "random/generator.h"

#include <string.h>

static int draw_buffer(struct generator *generator, int scalar_odds)
{
    return one_in(&generator->state, scalar_odds) ? draw(&generator->state, 0, CASE_SCALARS - 1)
                                                  : draw_array(generator);
}

/* Each size of element costs a build. */
static bool can_fill_or_copy(const struct random_case *script, int buffer)
{
    const int size = script->buffers[buffer].element_size;
    return size == 4 || size == 3 || is_lavish(script);
}

static struct case_box whole_box(const struct case_buffer *buffer)
{
    return (struct case_box){.size = {buffer->size[0], buffer->size[1], buffer->size[2]}};
}

static void draw_origin(uint64_t *state, const struct case_buffer *buffer, struct case_box *box)
{
    for (int d = 0; d < 3; d++)
        box->origin[d] = draw(state, 0, buffer->size[d] - box->size[d]);
}

/* It would fit in `other` too. */
static struct case_box draw_box(uint64_t *state, const struct case_buffer *buffer,
                                const struct case_buffer *other)
{
    struct case_box box = whole_box(buffer);
    for (int d = 0; d < buffer->dimensions; d++) {
        const int most = other->size[d] < buffer->size[d] ? other->size[d] : buffer->size[d];
        box.size[d] = draw(state, one_in(state, 3) ? most : !one_in(state, 8), most);
    }
    draw_origin(state, buffer, &box);
    return box;
}

static bool draw_value(struct generator *generator, int graph, cldag_type type,
                       struct case_value *value)
{
    uint64_t *const state = &generator->state;
    const bool is_number = type == CLDAG_UINT || type == CLDAG_FLOAT;
    value->kind = (enum case_value_kind)draw(state, 0, is_number ? VALUE_INDEX : VALUE_VARIABLE);
    if (!one_in(state, 4))
        case_scribble(generator->script, draw(state, 0, INT16_MAX), value->bytes, LARGEST_ELEMENT);
    value->start = draw(state, -3, 3);
    value->step = draw(state, -2, 3);
    if (value->kind == VALUE_INDEX) {
        value->source = draw(state, graph, one_in(state, 2) ? graph : AUDIT - 1);
        return !generator->graph_is_freed[value->source];
    }
    value->source = draw(state, 0, CASE_VARIABLES - 1);
    if (value->kind == VALUE_OF_BUFFER)
        value->source = type == CLDAG_FLOAT ? CASE_SCALARS - 1 : draw(state, 0, CASE_SCALARS - 2);
    return true;
}

static int host_span(const struct case_transfer *transfer)
{
    const int volume = case_box_volume(&transfer->box);
    return volume ? case_box_step(&transfer->box, transfer->pitch, volume - 1) + transfer->pitch[2]
                  : 0;
}

/* The host array is shaped like `outer`, but for `gap` bytes after each innermost row. */
static void set_pitches(const struct case_buffer *buffer, const struct case_box *outer, int gap,
                        struct case_transfer *transfer)
{
    int *const pitch = transfer->pitch;
    pitch[2] = buffer->element_size;
    for (int d = 1; d >= 0; d--)
        pitch[d] = pitch[d + 1] * outer->size[d + 1] + (d == buffer->dimensions - 2 ? gap : 0);
    for (int i = 0, d = buffer->dimensions - 2; d >= 0; i++, d--)
        transfer->given_pitch[i] =
            pitch[d] == pitch[d + 1] * transfer->box.size[d + 1] ? 0 : pitch[d];
}

struct case_transfer whole_transfer(const struct random_case *script, int buffer)
{
    struct case_transfer transfer = {buffer, .is_whole = true,
                                     .box = whole_box(&script->buffers[buffer])};
    set_pitches(&script->buffers[buffer], &transfer.box, 0, &transfer);
    return transfer;
}

/* At its own home, a box lies where it does in its buffer. */
int draw_host_offset(struct generator *generator, const struct case_transfer *transfer)
{
    uint64_t *const state = &generator->state;
    const struct random_case *const script = generator->script;
    const int last = script->host_bytes - host_span(transfer);
    int home = generator->homes[one_in(state, 3) ? draw_array(generator) : transfer->buffer];
    if (case_box_volume(&transfer->box) > 0 && !one_in(state, 4))
        home += case_box_byte(&script->buffers[transfer->buffer], &transfer->box, 0);
    return home > last || one_in(state, 4) ? random_between(state, 0, last) : home;
}

/* Each of these fills in a node for a graph, or says that it cannot. */
typedef bool node_drawer(struct generator *generator, int graph, struct case_node *node);

static bool draw_transfer(struct generator *generator, int, struct case_node *node)
{
    uint64_t *const state = &generator->state;
    struct case_transfer *const transfer = &node->transfer;
    *transfer = whole_transfer(generator->script, draw_buffer(generator, 4));
    if (one_in(state, 2)) {
        const struct case_buffer *const buffer = &generator->script->buffers[transfer->buffer];
        const struct case_box whole = transfer->box;
        transfer->is_whole = false;
        transfer->box = draw_box(state, buffer, buffer);
        set_pitches(buffer, one_in(state, 2) ? &whole : &transfer->box,
                    DRAW_FROM(state, 0, 0, 0, 1, 4, 7), transfer);
    }
    if (host_span(transfer) > generator->script->host_bytes)
        return false;
    transfer->host_offset = draw_host_offset(generator, transfer);
    return true;
}

static bool draw_launch(struct generator *generator, int graph, struct case_node *node)
{
    const bool is_kernel = node->kind == CASE_KERNEL;
    for (int i = 0; i < OPERANDS; i++)
        node->launch.buffers[i] = draw_buffer(generator, is_kernel ? 7 : 3);
    const bool is_alike = is_kernel && generator->script->is_mergeable;
    for (int i = 0; is_alike && i < OPERANDS; i++)
        node->launch.buffers[i] =
            i > 0 && !one_in(&generator->state, 4) ? KEPT : draw_array(generator);
    (is_kernel ? generate_launch : generate_call)(&generator->state, generator->script,
                                                  &node->launch);
    const bool has_value = draw_value(generator, graph, CLDAG_UINT, &node->launch.value);
    if (is_alike && !one_in(&generator->state, 10))
        node->launch.value.kind = VALUE_CONSTANT;
    return has_value && !(is_kernel && generator->program_is_freed);
}

static bool draw_fill(struct generator *generator, int graph, struct case_node *node)
{
    struct case_move *const fill = &node->move;
    fill->to = draw_buffer(generator, 3);
    const struct case_buffer *const to = &generator->script->buffers[fill->to];
    fill->is_whole = one_in(&generator->state, 2);
    fill->to_box = fill->is_whole ? whole_box(to) : draw_box(&generator->state, to, to);
    return can_fill_or_copy(generator->script, fill->to) &&
           draw_value(generator, graph, to->type, &fill->value);
}

static bool are_apart(const struct case_box *a, const struct case_box *b)
{
    for (int d = 0; d < 3; d++)
        if (a->origin[d] + a->size[d] <= b->origin[d] || b->origin[d] + b->size[d] <= a->origin[d])
            return true;
    return false;
}

static bool are_alike(const struct case_buffer *a, const struct case_buffer *b)
{
    return a->type == b->type && a->dimensions == b->dimensions &&
           memcmp(a->size, b->size, sizeof a->size) == 0;
}

static bool draw_copy(struct generator *generator, int graph, struct case_node *node)
{
    uint64_t *const state = &generator->state;
    struct case_move *const copy = &node->move;
    copy->to = draw_buffer(generator, 6);
    copy->from = draw_buffer(generator, copy->to < CASE_SCALARS ? 1 : 12);
    const struct case_buffer *const to = &generator->script->buffers[copy->to];
    const struct case_buffer *const from = &generator->script->buffers[copy->from];
    if (to->type != from->type || to->dimensions != from->dimensions)
        return false;
    copy->is_whole = are_alike(to, from) && one_in(state, 3);
    copy->to_box = copy->from_box = copy->is_whole ? whole_box(to) : draw_box(state, to, from);
    draw_origin(state, from, &copy->from_box);
    copy->overwrites = one_in(state, 2);
    if (copy->to == copy->from && !are_apart(&copy->to_box, &copy->from_box))
        return false;
    if (node->kind == CASE_COPY)
        return can_fill_or_copy(generator->script, copy->to);
    return case_box_volume(&copy->to_box) > 0 &&
           draw_value(generator, graph, CLDAG_UINT, &copy->value);
}

static bool draw_reduction(struct generator *generator, int, struct case_node *node)
{
    uint64_t *const state = &generator->state;
    const struct random_case *const script = generator->script;
    struct case_reduction *const reduction = &node->reduction;
    reduction->inputs[0] = draw_array(generator);
    reduction->inputs[1] = draw_array(generator);
    const struct case_buffer *const input = &script->buffers[reduction->inputs[0]];
    const bool has_floats = input->type == CLDAG_FLOAT;
    reduction->result =
        has_floats ? CASE_SCALARS - 1 : draw(state, 0, CASE_SCALARS - 1 - !is_lavish(script));
    const bool gives_float = script->buffers[reduction->result].type == CLDAG_FLOAT;
    reduction->operation = CLDAG_SUM;
    if (is_lavish(script))
        reduction->operation = (cldag_operator)draw(state, CLDAG_SUM, CLDAG_SUM_OF_SQUARES);
    else if (one_in(state, 4))
        reduction->operation = has_floats ? CLDAG_SUM_OF_SQUARES : CLDAG_MAX;
    reduction->is_dot = reduction->operation == CLDAG_SUM && (has_floats || is_lavish(script)) &&
                        are_alike(input, &script->buffers[reduction->inputs[1]]) &&
                        !one_in(state, 3);
    if (!reduction->is_dot)
        reduction->inputs[1] = reduction->inputs[0];
    return (has_floats || input->type == CLDAG_UINT) &&
           !(gives_float && reduction->operation == CLDAG_OR);
}

/* One that the node may write, or else `otherwise`. */
static int scalar_written(const struct case_node *node, int otherwise)
{
    int buffer = otherwise;
    if (node->kind == CASE_UPLOAD)
        buffer = node->transfer.buffer;
    if (node->kind == CASE_KERNEL || node->kind == CASE_HOST)
        buffer = node->launch.buffers[0];
    if (node->kind >= CASE_FILL && node->kind <= CASE_NATIVE)
        buffer = node->move.to;
    if (node->kind == CASE_REDUCE)
        buffer = node->reduction.result;
    return buffer < CASE_SCALARS ? buffer : otherwise;
}

/* A body has a lower number than the graphs that repeat it, so there is no cycle. Most conditions
 * are as likely to hold as not, and test something that the body writes. */
static bool draw_block(struct generator *generator, int graph, struct case_node *node)
{
    uint64_t *const state = &generator->state;
    const struct random_case *const script = generator->script;
    struct case_block *const block = &node->block;
    if (graph == 0)
        return false;
    block->body = draw(state, 0, graph - 1);
    block->otherwise = node->kind == CASE_IF ? draw(state, NO_GRAPH, graph - 1) : NO_GRAPH;
    block->times = node->kind == CASE_IF ? 1 : DRAW_FROM(state, 0, 1, 2, 2, 3, 3, 4, 5, 9, 23);
    block->tested = draw(state, 0, CASE_SCALARS - 1);
    for (int i = 0; i < generator->node_counts[block->body]; i++)
        if (!one_in(state, 4))
            block->tested = scalar_written(&script->nodes[block->body][i], block->tested);
    block->comparison =
        (enum case_comparison)DRAW_FROM(state, IS_NONZERO, IS_ABOVE, IS_BELOW, IS_BELOW);
    block->threshold = script->buffers[block->tested].type == CLDAG_FLOAT ? 1e-6 : 0x1p31;
    return !generator->graph_is_freed[block->body] &&
           (block->otherwise == NO_GRAPH || !generator->graph_is_freed[block->otherwise]);
}

static const struct {
    int weight;
    node_drawer *draw; /* NULL for a node that has nothing to choose */
} node_kinds[] = {[CASE_UPLOAD] = {4, draw_transfer}, [CASE_DOWNLOAD] = {4, draw_transfer},
                  [CASE_KERNEL] = {13, draw_launch},  [CASE_HOST] = {3, draw_launch},
                  [CASE_FILL] = {2, draw_fill},       [CASE_COPY] = {4, draw_copy},
                  [CASE_NATIVE] = {3, draw_copy},     [CASE_REDUCE] = {5, draw_reduction},
                  [CASE_BARRIER] = {1, nullptr},      [CASE_REPEAT] = {5, draw_block},
                  [CASE_WHILE] = {4, draw_block},     [CASE_IF] = {4, draw_block}};

bool generate_node(struct generator *generator, int graph, struct case_node *node)
{
    int total = 0;
    for (int kind = 0; kind < (int)(sizeof node_kinds / sizeof *node_kinds); kind++) {
        total += node_kinds[kind].weight;
        if (draw(&generator->state, 1, total) <= node_kinds[kind].weight)
            node->kind = (enum case_node_kind)kind;
    }
    if (generator->script->is_mergeable && (graph == 0 || !one_in(&generator->state, 4)))
        node->kind = one_in(&generator->state, 6) ? CASE_REPEAT : CASE_KERNEL;
    return !node_kinds[node->kind].draw || node_kinds[node->kind].draw(generator, graph, node);
}
