#include "random/model.h"

#include <check.h>
#include <stdlib.h>
#include <string.h>

static unsigned char *zeros(int bytes)
{
    unsigned char *const memory = calloc((size_t)bytes, 1);
    ck_assert_ptr_nonnull(memory);
    return memory;
}

struct model model_open(const struct random_case *script)
{
    ck_assert_int_gt(script->buffer_count, CASE_SCALARS);
    struct model model = {.script = script, .host = zeros(script->host_bytes)};
    for (int i = 0; i < script->buffer_count; i++)
        model.buffers[i] = zeros(case_buffer_bytes(&script->buffers[i]));
    return model;
}

void model_close(struct model *model)
{
    free(model->host);
    for (int i = 0; i < CASE_BUFFERS; i++)
        free(model->buffers[i]);
}

static void run_transfer(struct model *model, const struct case_node *node, int host_offset)
{
    const struct case_transfer *const transfer = &node->transfer;
    const struct case_buffer *const shape = &model->script->buffers[transfer->buffer];
    const bool is_upload = node->kind == CASE_UPLOAD;
    for (int i = 0; i < case_box_volume(&transfer->box); i++) {
        unsigned char *const host =
            model->host + host_offset + case_box_step(&transfer->box, transfer->pitch, i);
        unsigned char *const element =
            model->buffers[transfer->buffer] + case_box_byte(shape, &transfer->box, i);
        memcpy(is_upload ? element : host, is_upload ? host : element, (size_t)shape->element_size);
    }
    if (host_offset != transfer->host_offset)
        model->events |= EVENT_REBOUND;
}

union value {
    unsigned char bytes[LARGEST_ELEMENT];
    unsigned integer;
    float real;
};

static union value evaluate(struct model *model, int graph, const struct case_value *given,
                            cldag_type type)
{
    union value value;
    memcpy(&value, given->kind == VALUE_VARIABLE ? model->variables[given->source] : given->bytes,
           sizeof value);
    if (given->kind == VALUE_OF_BUFFER)
        memcpy(&value, model->buffers[given->source], sizeof value.integer);
    if (given->kind != VALUE_INDEX)
        return value;
    const int index = given->start + given->step * model->indices[given->source];
    if (given->source != graph && index != given->start)
        model->events |= EVENT_OUTER_INDEX;
    return type == CLDAG_FLOAT ? (union value){.real = (float)index}
                               : (union value){.integer = (unsigned)index};
}

static void run_launch(struct model *model, int graph, const struct case_node *node)
{
    const struct case_launch *const launch = &node->launch;
    const unsigned value = evaluate(model, graph, &launch->value, CLDAG_UINT).integer;
    unsigned char *data[OPERANDS];
    for (int i = 0; i < OPERANDS; i++)
        data[i] = model->buffers[launch->buffers[i]];
    for (int number = 0; number < case_launch_items(launch); number++) {
        const struct item item = case_launch_item(launch, number, value);
        item_run(&launch->table, data, &item);
    }
    if (node->kind == CASE_HOST)
        model->calls = stir(model->calls, value + (unsigned)launch->table.salt);
}

static void run_move(struct model *model, int graph, const struct case_node *node)
{
    const struct case_move *const move = &node->move;
    const struct case_buffer *const shapes = model->script->buffers;
    const struct case_buffer *const to = &shapes[move->to];
    const union value value =
        evaluate(model, graph, &move->value, node->kind == CASE_FILL ? to->type : CLDAG_UINT);
    for (int i = 0; i < case_box_volume(&move->to_box); i++) {
        unsigned char *const element =
            model->buffers[move->to] + case_box_byte(to, &move->to_box, i);
        const unsigned char *const source =
            node->kind == CASE_FILL ? value.bytes
                                    : model->buffers[move->from] +
                                          case_box_byte(&shapes[move->from], &move->from_box, i);
        memcpy(element, source, (size_t)to->element_size);
        if (node->kind == CASE_NATIVE && i == 0)
            *element = value.bytes[0];
    }
}

static bool holds(struct model *model, const struct case_block *block)
{
    union value value;
    memcpy(&value, model->buffers[block->tested], sizeof value.integer);
    const bool is_float = model->script->buffers[block->tested].type == CLDAG_FLOAT;
    const double number = is_float ? (double)value.real : (double)value.integer;
    model->events |= model->writers[block->tested];
    if (block->comparison == IS_NONZERO)
        return number != 0;
    return block->comparison == IS_ABOVE ? number > block->threshold : number < block->threshold;
}

static void run_graph(struct model *model, int graph);

/* Returns the number of iterations. */
static int run_block(struct model *model, const struct case_node *node)
{
    const struct case_block *const block = &node->block;
    int count = 0;
    for (; count < block->times && (node->kind == CASE_REPEAT || holds(model, block)); count++) {
        model->indices[block->body] = count;
        run_graph(model, block->body);
    }
    model->indices[block->body] = 0;
    if (node->kind == CASE_WHILE && block->times > 1)
        model->events |= count == 0            ? EVENT_NO_ITERATION
                         : holds(model, block) ? EVENT_LIMIT
                                               : EVENT_STOPPED;
    if (block->otherwise != NO_GRAPH && count == 0) {
        model->events |= EVENT_ELSE;
        run_graph(model, block->otherwise);
    } else if (block->otherwise != NO_GRAPH && !holds(model, block)) {
        model->events |= EVENT_THEN_FLIPS;
    }
    return count;
}

static void run_node(struct model *model, int graph, int position)
{
    const struct case_node *const node = &model->script->nodes[graph][position];
    switch (node->kind) {
    case CASE_UPLOAD:
    case CASE_DOWNLOAD:
        run_transfer(model, node, model->host_offsets[graph][position]);
        break;
    case CASE_KERNEL:
    case CASE_HOST:
        run_launch(model, graph, node);
        break;
    case CASE_FILL:
    case CASE_COPY:
    case CASE_NATIVE:
        run_move(model, graph, node);
        break;
    case CASE_REDUCE:
        model_reduce(model, &node->reduction);
        break;
    case CASE_BARRIER:
        break;
    case CASE_REPEAT:
    case CASE_WHILE:
    case CASE_IF:
        model->iterations[graph][position] = run_block(model, node);
        break;
    }
}

static void run_graph(struct model *model, int graph)
{
    static const unsigned tests_of[CASE_REPEAT] = {[CASE_UPLOAD] = EVENT_TEST_OF_UPLOAD,
                                                   [CASE_KERNEL] = EVENT_TEST_OF_KERNEL,
                                                   [CASE_HOST] = EVENT_TEST_OF_HOST,
                                                   [CASE_REDUCE] = EVENT_TEST_OF_REDUCTION};
    for (int i = 0; i < model->node_counts[graph]; i++) {
        const enum case_node_kind kind = model->script->nodes[graph][i].kind;
        unsigned before[CASE_SCALARS];
        for (int scalar = 0; scalar < CASE_SCALARS; scalar++)
            memcpy(&before[scalar], model->buffers[scalar], sizeof *before);
        run_node(model, graph, i);
        for (int scalar = 0; scalar < CASE_SCALARS && kind < CASE_REPEAT; scalar++)
            if (memcmp(&before[scalar], model->buffers[scalar], sizeof *before) != 0)
                model->writers[scalar] = tests_of[kind];
    }
}

static void scribble(const struct model *model, int seed)
{
    const struct random_case *const script = model->script;
    case_scribble(script, seed, model->host, script->host_bytes);
    for (int i = 0; i < script->buffer_count; i++)
        if (script->buffers[i].is_wrapped)
            case_scribble(script, seed + 1 + i, model->buffers[i],
                          case_buffer_bytes(&script->buffers[i]));
}

/* Pins, edges and early frees must not change any result. */
void model_step(struct model *model, const struct step *step)
{
    const struct case_node *const node = &model->script->nodes[step->graph][step->node];
    if (step->kind == STEP_ADD)
        model->node_counts[step->graph]++;
    if (step->kind == STEP_ADD && node->kind <= CASE_DOWNLOAD)
        model->host_offsets[step->graph][step->node] = node->transfer.host_offset;
    if (step->kind == STEP_REBIND)
        model->host_offsets[step->graph][step->node] = step->value;
    if (step->kind == STEP_VARY)
        case_scribble(model->script, step->value, model->variables, sizeof model->variables);
    if (step->kind == STEP_SCRIBBLE)
        scribble(model, step->value);
    if (step->kind == STEP_START || step->kind == STEP_RUN)
        run_graph(model, step->graph);
}

unsigned model_events(const struct random_case *script)
{
    struct model model = model_open(script);
    for (int step = 0; step < script->step_count; step++)
        model_step(&model, &script->steps[step]);
    model_close(&model);
    return model.events;
}
