#include "random/player.h"

#include "api/handles.h"

#include <check.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

cldag_program *player_program(cldag_context *context, bool is_mergeable)
{
    const char *const root = getenv("srcdir");
    ck_assert_msg(root, "set srcdir to the top of the source tree");
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/tests/random/kernels.cl", root);
    cldag_program *const program =
        cldag_program_from_file(context, path, is_mergeable ? "-DMERGEABLE" : nullptr);
    ck_assert_msg(program, "%.2000s", cldag_last_error());
    return program;
}

cldag_shape player_shape(int dimensions, const short size[3])
{
    return cldag_shape_of((size_t)dimensions, (size_t)size[0], (size_t)size[1], (size_t)size[2]);
}

static cldag_buffer *make_buffer(struct player *player, cldag_context *context, int index)
{
    const struct case_buffer *const buffer = &player->script->buffers[index];
    const cldag_shape shape = player_shape(buffer->dimensions, buffer->size);
    if (!buffer->is_wrapped)
        return cldag_buffer_new(context, buffer->type, shape);
    const struct driver *const driver = &context->runner.driver;
    if (!player->queue)
        player->queue =
            clCreateCommandQueue(driver->domains[0].context, driver->devices[0].id, 0, nullptr);
    ck_assert_ptr_nonnull(player->queue);
    player->memory[index] = clCreateBuffer(driver->domains[0].context, CL_MEM_READ_WRITE,
                                           (size_t)case_buffer_bytes(buffer), nullptr, nullptr);
    return cldag_buffer_wrap(context, player->memory[index], buffer->type, shape);
}

struct player player_open(const struct random_case *script, cldag_context *context,
                          cldag_program *program, size_t devices)
{
    struct player player = {
        .script = script,
        .devices = devices,
        .program = script->frees_program ? player_program(context, script->is_mergeable) : program,
        .owns_program = script->frees_program,
        .host = malloc((size_t)script->host_bytes)};
    ck_assert_ptr_nonnull(player.host);
    for (int i = 0; i < script->buffer_count; i++)
        player.buffers[i] = make_buffer(&player, context, i);
    for (int i = 0; i < CASE_GRAPHS; i++)
        player.graphs[i] = cldag_graph_new(context);
    for (int i = 0; script->is_mergeable && i < CASE_GRAPHS; i++)
        for (int node = 0; node < CASE_NODES; node++)
            if (script->nodes[i][node].kind == CASE_KERNEL)
                player.tables[i][node] =
                    cldag_buffer_new(context, CLDAG_BYTES(sizeof(struct table)), CLDAG_SHAPE(1));
    return player;
}

cldag_graph *player_upload_tables(const struct player *player, cldag_context *context)
{
    cldag_graph *const graph = cldag_graph_new(context);
    for (int i = 0; i < CASE_GRAPHS; i++)
        for (int node = 0; node < CASE_NODES; node++)
            if (player->tables[i][node])
                cldag_add_upload(graph, player->tables[i][node],
                                 &player->script->nodes[i][node].launch.table);
    return graph;
}

static void free_program(struct player *player)
{
    if (player->owns_program)
        cldag_program_free(player->program);
    player->program = nullptr;
}

void player_close(struct player *player)
{
    free_program(player);
    for (int i = 0; i < CASE_BUFFERS; i++)
        cldag_buffer_free(player->buffers[i]);
    for (int i = 0; i < CASE_GRAPHS; i++) {
        cldag_graph_free(player->graphs[i]);
        for (int node = 0; node < CASE_NODES; node++)
            cldag_buffer_free(player->tables[i][node]);
    }
    for (int i = 0; i < CASE_BUFFERS; i++)
        if (player->memory[i])
            clReleaseMemObject(player->memory[i]);
    if (player->queue)
        clReleaseCommandQueue(player->queue);
    free(player->host);
}

static void scribble(const struct player *player, int seed)
{
    const struct random_case *const script = player->script;
    for (int i = 0; i < script->buffer_count; i++) {
        if (!player->memory[i])
            continue;
        const int bytes = case_buffer_bytes(&script->buffers[i]);
        case_scribble(script, seed + 1 + i, player->host, bytes);
        ck_assert_int_eq(clEnqueueWriteBuffer(player->queue, player->memory[i], CL_TRUE, 0,
                                              (size_t)bytes, player->host, 0, nullptr, nullptr),
                         CL_SUCCESS);
        ck_assert_int_eq(clFinish(player->queue), CL_SUCCESS);
    }
    case_scribble(script, seed, player->host, script->host_bytes);
}

void player_step(struct player *player, const struct step *step)
{
    cldag_node **const nodes = player->nodes[step->graph];
    switch (step->kind) {
    case STEP_ADD:
        nodes[step->node] = player_add(player, step->graph, step->node);
        ck_assert_msg(nodes[step->node], "seed %d: %s", player->script->seed, cldag_last_error());
        break;
    case STEP_PIN:
        cldag_node_pin(nodes[step->node], (size_t)step->value % player->devices);
        break;
    case STEP_AFTER:
        cldag_node_after(nodes[step->node], nodes[step->value]);
        break;
    case STEP_REBIND:
        cldag_node_set_host(nodes[step->node], player->host + step->value);
        break;
    case STEP_START:
    case STEP_RUN:
        break;
    case STEP_VARY:
        case_scribble(player->script, step->value, player->variables, sizeof player->variables);
        break;
    case STEP_SCRIBBLE:
        scribble(player, step->value);
        break;
    case STEP_FREE_BUFFER:
        cldag_buffer_free(player->buffers[step->value]);
        player->buffers[step->value] = nullptr;
        break;
    case STEP_FREE_GRAPH:
        cldag_graph_free(player->graphs[step->graph]);
        player->graphs[step->graph] = nullptr;
        break;
    case STEP_FREE_PROGRAM:
        free_program(player);
        break;
    }
}
