#include "random/player.h"

#include "random/declare.h"

#include <check.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

cldag_program *player_program(cldag_context *context)
{
    const char *const root = getenv("srcdir");
    ck_assert_msg(root, "set srcdir to the top of the source tree");
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/tests/random/kernels.cl", root);
    cldag_program *const program = cldag_program_from_file(context, path, NULL);
    ck_assert_msg(program, "%.2000s", cldag_last_error());
    return program;
}

struct player player_open(const struct random_case *script, cldag_context *context,
                          cldag_program *program, size_t devices)
{
    struct player player = {.script = script,
                            .devices = devices,
                            .program = script->frees_program ? player_program(context) : program,
                            .owns_program = script->frees_program,
                            .host = malloc((size_t)script->host_bytes)};
    ck_assert_ptr_nonnull(player.host);
    for (int i = 0; i < script->buffer_count; i++) {
        const struct case_buffer *const buffer = &script->buffers[i];
        player.buffers[i] =
            cldag_buffer_new(context, CLDAG_BYTES(buffer->element_size),
                             cldag_shape_of((size_t)buffer->dimensions, (size_t)buffer->size[0],
                                            (size_t)buffer->size[1], (size_t)buffer->size[2]));
    }
    for (int i = 0; i < CASE_GRAPHS; i++)
        player.graphs[i] = cldag_graph_new(context);
    return player;
}

static void free_program(struct player *player)
{
    if (player->owns_program)
        cldag_program_free(player->program);
    player->program = NULL;
}

void player_close(struct player *player)
{
    free_program(player);
    for (int i = 0; i < CASE_BUFFERS; i++)
        cldag_buffer_free(player->buffers[i]);
    for (int i = 0; i < CASE_GRAPHS; i++)
        cldag_graph_free(player->graphs[i]);
    free(player->host);
}

static cldag_arg argument_of(cldag_buffer *buffer, const struct declaration *declaration)
{
    if (!declaration->is_written)
        return cldag_in(buffer, declaration->reads);
    if (!declaration->is_read)
        return cldag_out(buffer, declaration->writes);
    return cldag_inout(buffer, declaration->reads, declaration->writes);
}

static cldag_node *add_launch(const struct player *player, cldag_graph *graph,
                              const struct case_launch *launch)
{
    static const char *const names[] = {[KERNEL_BY_IDS] = "by_ids",
                                        [KERNEL_BY_SIZES] = "by_sizes",
                                        [KERNEL_BY_GROUPS] = "by_groups",
                                        [KERNEL_BY_EXCHANGE] = "by_exchange"};
    struct declaration declarations[OPERANDS];
    cldag_arg buffers[OPERANDS];
    for (int i = 0; i < OPERANDS; i++) {
        declarations[i] = declare_operand(player->script, launch, i);
        buffers[i] = argument_of(player->buffers[launch->buffers[i]], &declarations[i]);
    }
    const size_t dimensions = (size_t)launch->dimensions;
    const int *const range = launch->range;
    const short *const local = launch->table.local_size;
    cldag_node *const node = cldag_add_kernel(
        graph, player->program, names[launch->kernel],
        cldag_range_of(dimensions, (size_t)range[0], (size_t)range[1], (size_t)range[2]),
        buffers[0], buffers[1], buffers[2], cldag_bytes(&launch->table, sizeof launch->table),
        cldag_bytes(range, sizeof launch->range), cldag_int(launch->k));
    if (local[0] > 0)
        cldag_node_set_local(
            node, cldag_range_of(dimensions, (size_t)local[0], (size_t)local[1], (size_t)local[2]));
    for (int i = 0; i < OPERANDS; i++) {
        free(declarations[i].reads);
        free(declarations[i].writes);
    }
    return node;
}

static cldag_node *add_node(const struct player *player, cldag_graph *graph,
                            const struct case_node *node)
{
    switch (node->kind) {
    case CASE_UPLOAD:
        return cldag_add_upload(graph, player->buffers[node->transfer.buffer],
                                player->host + node->transfer.host_offset);
    case CASE_DOWNLOAD:
        return cldag_add_download(graph, player->buffers[node->transfer.buffer],
                                  player->host + node->transfer.host_offset);
    case CASE_KERNEL:
        return add_launch(player, graph, &node->launch);
    case CASE_BARRIER:
        return cldag_add_barrier(graph);
    case CASE_REPEAT:
        return cldag_add_repeat(graph, player->graphs[node->repeat.body],
                                (size_t)node->repeat.times);
    }
    return NULL;
}

void player_step(struct player *player, const struct step *step)
{
    cldag_node **const nodes = player->nodes[step->graph];
    switch (step->kind) {
    case STEP_ADD:
        nodes[step->node] = add_node(player, player->graphs[step->graph],
                                     &player->script->nodes[step->graph][step->node]);
        ck_assert_msg(nodes[step->node], "seed %d: %s", player->script->seed, cldag_last_error());
        break;
    case STEP_PIN:
        cldag_node_pin(nodes[step->node], (size_t)step->value % player->devices);
        break;
    case STEP_AFTER:
        cldag_node_after(nodes[step->node], nodes[step->value]);
        break;
    case STEP_RUN:
        break;
    case STEP_SCRIBBLE:
        case_scribble(player->script, step->value, player->host);
        break;
    case STEP_FREE_BUFFER:
        cldag_buffer_free(player->buffers[step->value]);
        player->buffers[step->value] = NULL;
        break;
    case STEP_FREE_GRAPH:
        cldag_graph_free(player->graphs[step->graph]);
        player->graphs[step->graph] = NULL;
        break;
    case STEP_FREE_PROGRAM:
        free_program(player);
        break;
    }
}
