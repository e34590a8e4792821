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

static void run_transfer(const struct model *model, const struct case_node *node)
{
    unsigned char *const host = model->host + node->transfer.host_offset;
    unsigned char *const buffer = model->buffers[node->transfer.buffer];
    const bool is_upload = node->kind == CASE_UPLOAD;
    memcpy(is_upload ? buffer : host, is_upload ? host : buffer,
           (size_t)case_buffer_bytes(&model->script->buffers[node->transfer.buffer]));
}

static void run_launch(const struct model *model, const struct case_launch *launch)
{
    unsigned char *data[OPERANDS];
    for (int i = 0; i < OPERANDS; i++)
        data[i] = model->buffers[launch->buffers[i]];
    for (int number = 0; number < case_launch_items(launch); number++) {
        const struct item item = case_launch_item(launch, number);
        item_run(&launch->table, data, &item);
    }
}

static void run_graph(const struct model *model, int graph)
{
    for (int i = 0; i < model->node_counts[graph]; i++) {
        const struct case_node *const node = &model->script->nodes[graph][i];
        switch (node->kind) {
        case CASE_UPLOAD:
        case CASE_DOWNLOAD:
            run_transfer(model, node);
            break;
        case CASE_KERNEL:
            run_launch(model, &node->launch);
            break;
        case CASE_BARRIER:
            break;
        case CASE_REPEAT:
            for (int time = 0; time < node->repeat.times; time++)
                run_graph(model, node->repeat.body);
            break;
        }
    }
}

/* Pins, edges and early frees must not change any result. */
void model_step(struct model *model, const struct step *step)
{
    if (step->kind == STEP_ADD)
        model->node_counts[step->graph]++;
    if (step->kind == STEP_SCRIBBLE)
        case_scribble(model->script, step->value, model->host);
    if (step->kind == STEP_RUN)
        run_graph(model, step->graph);
}
