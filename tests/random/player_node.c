#include "random/declare.h"
#include "random/player.h"

#include <stdlib.h>

static cldag_box box_of(const struct player *player, int buffer, const struct case_box *box)
{
    const int dimensions = player->script->buffers[buffer].dimensions;
    return cldag_box_of(player_shape(dimensions, box->origin), player_shape(dimensions, box->size));
}

static cldag_arg value_of(const struct player *player, const struct case_value *value,
                          cldag_type type, int size)
{
    if (value->kind == VALUE_VARIABLE)
        return cldag_variable(type, player->variables[value->source]);
    if (value->kind == VALUE_OF_BUFFER)
        return cldag_value_of(player->buffers[value->source]);
    if (value->kind == VALUE_INDEX)
        return cldag_index(player->graphs[value->source], type, value->start, value->step);
    return cldag_bytes(value->bytes, (size_t)size);
}

static cldag_arg operand_of(const struct player *player, const struct case_launch *launch,
                            int index, const struct declaration *declaration)
{
    cldag_buffer *const buffer = player->buffers[launch->buffers[index]];
    if (index == 0 && launch->table.scatters)
        return cldag_accumulate(buffer, (cldag_operator)launch->table.scatters);
    if (launch->is_bare[index])
        return cldag_bare(buffer);
    if (launch->overwrites[index])
        return cldag_overwrite(buffer, declaration->writes);
    if (!declaration->is_written)
        return cldag_in(buffer, declaration->reads);
    if (!declaration->is_read)
        return cldag_out(buffer, declaration->writes);
    return cldag_inout(buffer, declaration->reads, declaration->writes);
}

static cldag_node *add_kernel(const struct player *player, cldag_graph *graph,
                              const struct case_launch *launch, cldag_buffer *table,
                              const cldag_arg *arguments)
{
    static const char *const names[] = {[KERNEL_BY_IDS] = "by_ids",
                                        [KERNEL_BY_SIZES] = "by_sizes",
                                        [KERNEL_BY_GROUPS] = "by_groups",
                                        [KERNEL_BY_EXCHANGE] = "by_exchange"};
    const size_t dimensions = (size_t)launch->dimensions;
    const short range[4] = {(short)launch->range[0], (short)launch->range[1],
                            (short)launch->range[2]};
    const short *const local = launch->table.local_size;
    cldag_node *const node = cldag_add_kernel(
        graph, player->program, names[launch->kernel],
        cldag_range_of(dimensions, (size_t)range[0], (size_t)range[1], (size_t)range[2]),
        arguments[0], arguments[1], arguments[2],
        table ? cldag_in(table, nullptr) : cldag_bytes(&launch->table, sizeof launch->table),
        cldag_bytes(range, sizeof range), cldag_int(launch->k), arguments[OPERANDS]);
    if (local[0] > 0)
        cldag_node_set_local(
            node, cldag_range_of(dimensions, (size_t)local[0], (size_t)local[1], (size_t)local[2]));
    return node;
}

static cldag_node *add_launch(cldag_graph *graph, struct callee *callee, cldag_buffer *table)
{
    const struct player *const player = callee->player;
    const struct case_launch *const launch = &callee->node->launch;
    struct declaration declarations[OPERANDS];
    cldag_arg arguments[OPERANDS + 1] = {[OPERANDS] =
                                             value_of(player, &launch->value, CLDAG_UINT, 4)};
    for (int i = 0; i < OPERANDS; i++) {
        declarations[i] = declare_operand(player->script, launch, i);
        arguments[i] = operand_of(player, launch, i, &declarations[i]);
    }
    cldag_node *const node =
        callee->node->kind == CASE_HOST
            ? cldag_add_host_array(graph, player_call_host, callee, arguments, OPERANDS + 1)
            : add_kernel(player, graph, launch, table, arguments);
    for (int i = 0; i < OPERANDS; i++) {
        free(declarations[i].reads);
        free(declarations[i].writes);
    }
    return node;
}

static cldag_node *add_native(cldag_graph *graph, struct callee *callee)
{
    const struct player *const player = callee->player;
    const struct case_move *const move = &callee->node->move;
    char *const writes = declare_box(&player->script->buffers[move->to], &move->to_box);
    char *const reads = declare_box(&player->script->buffers[move->from], &move->from_box);
    cldag_node *const node = cldag_add_native(
        graph, player_call_native, callee,
        (move->overwrites ? cldag_overwrite : cldag_out)(player->buffers[move->to], writes),
        cldag_in(player->buffers[move->from], reads),
        value_of(player, &move->value, CLDAG_UINT, 4));
    free(writes);
    free(reads);
    return node;
}

static cldag_node *add_transfer(const struct player *player, cldag_graph *graph,
                                const struct case_transfer *transfer, bool is_upload)
{
    cldag_buffer *const buffer = player->buffers[transfer->buffer];
    unsigned char *const host = player->host + transfer->host_offset;
    if (transfer->is_whole)
        return is_upload ? cldag_add_upload(graph, buffer, host)
                         : cldag_add_download(graph, buffer, host);
    const cldag_box box = box_of(player, transfer->buffer, &transfer->box);
    const size_t row = (size_t)transfer->given_pitch[0];
    const size_t plane = (size_t)transfer->given_pitch[1];
    return is_upload ? cldag_add_upload_box(graph, buffer, box, host, row, plane)
                     : cldag_add_download_box(graph, buffer, box, host, row, plane);
}

static cldag_node *add_fill(const struct player *player, cldag_graph *graph,
                            const struct case_move *fill)
{
    const struct case_buffer *const shape = &player->script->buffers[fill->to];
    const cldag_arg value = value_of(player, &fill->value, shape->type, shape->element_size);
    cldag_buffer *const to = player->buffers[fill->to];
    return fill->is_whole
               ? cldag_add_fill(graph, to, value)
               : cldag_add_fill_box(graph, to, box_of(player, fill->to, &fill->to_box), value);
}

static cldag_node *add_copy(const struct player *player, cldag_graph *graph,
                            const struct case_move *copy)
{
    cldag_buffer *const to = player->buffers[copy->to];
    cldag_buffer *const from = player->buffers[copy->from];
    if (copy->is_whole)
        return cldag_add_copy(graph, to, from);
    return cldag_add_copy_box(graph, to, box_of(player, copy->to, &copy->to_box).origin, from,
                              box_of(player, copy->from, &copy->from_box));
}

static cldag_node *add_reduction(const struct player *player, cldag_graph *graph,
                                 const struct case_reduction *reduction)
{
    cldag_buffer *const result = player->buffers[reduction->result];
    cldag_buffer *const input = player->buffers[reduction->inputs[0]];
    return reduction->is_dot
               ? cldag_add_dot(graph, result, input, player->buffers[reduction->inputs[1]])
               : cldag_add_reduce(graph, result, reduction->operation, input);
}

static cldag_condition condition_of(const struct player *player, const struct case_block *block)
{
    cldag_buffer *const tested = player->buffers[block->tested];
    if (block->comparison == IS_NONZERO)
        return cldag_nonzero(tested);
    return (block->comparison == IS_ABOVE ? cldag_above : cldag_below)(tested, block->threshold);
}

cldag_node *player_add(struct player *player, int graph, int position)
{
    const struct case_node *const node = &player->script->nodes[graph][position];
    const struct case_block *const block = &node->block;
    cldag_graph *const *const graphs = player->graphs;
    struct callee *const callee = &player->callees[graph][position];
    *callee = (struct callee){player, node};
    switch (node->kind) {
    case CASE_UPLOAD:
    case CASE_DOWNLOAD:
        return add_transfer(player, graphs[graph], &node->transfer, node->kind == CASE_UPLOAD);
    case CASE_KERNEL:
    case CASE_HOST:
        return add_launch(graphs[graph], callee, player->tables[graph][position]);
    case CASE_FILL:
        return add_fill(player, graphs[graph], &node->move);
    case CASE_COPY:
        return add_copy(player, graphs[graph], &node->move);
    case CASE_NATIVE:
        return add_native(graphs[graph], callee);
    case CASE_REDUCE:
        return add_reduction(player, graphs[graph], &node->reduction);
    case CASE_BARRIER:
        return cldag_add_barrier(graphs[graph]);
    case CASE_REPEAT:
        return cldag_add_repeat(graphs[graph], graphs[block->body], (size_t)block->times);
    case CASE_WHILE:
        return cldag_add_while(graphs[graph], condition_of(player, block), graphs[block->body],
                               (size_t)block->times);
    case CASE_IF:
        return cldag_add_if(graphs[graph], condition_of(player, block), graphs[block->body],
                            block->otherwise == NO_GRAPH ? nullptr : graphs[block->otherwise]);
    }
    return nullptr;
}
