#include "graph/graph.h"

#include "base/integer.h"
#include "base/type.h"
#include "graph/name.h"

#include <inttypes.h>
#include <string.h>

static size_t node_size(const cldag_node *node)
{
    if (node->kind >= NODE_KERNEL && node->kind <= NODE_COPY)
        return offsetof(cldag_node, launch.function);
    return node->kind == NODE_BARRIER ? offsetof(cldag_node, launch) : sizeof *node;
}

static cldag_status append(struct graph *graph, const cldag_node *model, cldag_node **node)
{
    if (graph->nodes.count == NODE_LIMIT)
        return FAIL(CLDAG_ERROR_ARGUMENT, "the graph has more than %d nodes", NODE_LIMIT);
    TRY(ARRAY_RESERVE(&graph->nodes, graph->nodes.count + 1));
    TRY(ARRAY_RESERVE(&graph->open_nodes, graph->open_nodes.count + 1));
    *node = arena_copy(&graph->pool.arena, model, node_size(model));
    if (!*node)
        return CLDAG_ERROR_MEMORY;
    (*node)->pin = NOT_PINNED;
    (*node)->graph = graph;
    (*node)->position = (uint32_t)graph->nodes.count;
    if (model->held)
        object_retain(model->held);
    graph->nodes.items[graph->nodes.count++] = *node;
    if (node_is_transfer(model) || node_body(model, 0))
        graph->open_nodes.items[graph->open_nodes.count++] = *node;
    graph->edits++;
    return CLDAG_OK;
}

/* Widens the pitch of a dimension, which is that of an array without gaps, unless `pitch` is 0. */
static cldag_status set_pitch(struct transfer_node *transfer, int dimension, size_t pitch,
                              const char *name)
{
    size_t *const pitches = transfer->view.pitch;
    if (dimension < 0 || box_is_empty(&transfer->box))
        return CLDAG_OK;
    const size_t inner = pitches[dimension + 1];
    const size_t least = inner * (size_t)box_size(&transfer->box, dimension + 1);
    pitches[dimension] = pitch > 0 ? pitch : least;
    if (pitches[dimension] < least ||
        pitches[dimension] > (size_t)(BOX_VOLUME_LIMIT / box_size(&transfer->box, dimension)))
        return FAIL(
            CLDAG_ERROR_ARGUMENT,
            "the %s pitch is %zu bytes; the box needs at least %zu, and at most 2^48 in all", name,
            pitches[dimension], least);
    if (dimension + 2 < transfer->buffer->dimensions && pitches[dimension] % inner != 0)
        return FAIL(CLDAG_ERROR_ARGUMENT, "the plane pitch %zu is no multiple of the row pitch %zu",
                    pitch, inner);
    return CLDAG_OK;
}

cldag_status graph_add_transfer(struct graph *graph, enum node_kind kind, struct buffer *buffer,
                                const struct host_box *place, cldag_node **node)
{
    cldag_node model = {
        .kind = kind, .graph = graph, .held = &buffer->object, .transfer = {.buffer = buffer}};
    struct transfer_node *const transfer = &model.transfer;
    TRY(buffer_box(buffer, place->box, &transfer->box));
    transfer->view = array_view_of(&transfer->box, buffer->element_size);
    TRY(set_pitch(transfer, buffer->dimensions - 2, place->row_pitch, "row"));
    TRY(set_pitch(transfer, buffer->dimensions - 3, place->plane_pitch, "plane"));
    TRY(node_set_host(&model, place->host));
    transfer->host = place->host;
    return append(graph, &model, node);
}

cldag_status graph_add_launch(struct graph *graph, enum node_kind kind, struct object *program,
                              const struct call *call, cldag_node **node)
{
    cldag_node model = {.kind = kind,
                        .held = program,
                        .launch = {.kernel = call->kernel, .argument_count = call->count}};
    struct launch_node *const launch = &model.launch;
    const struct launch_shape shape = {.range = call->range, .dimensions = call->dimensions};
    TRY(pool_shape(&graph->pool, &shape, &launch->shape));
    launch->arguments = arena_take(&graph->pool.arena, call->count * sizeof(struct argument *));
    if (!launch->arguments)
        return CLDAG_ERROR_MEMORY;
    TRY(pool_arguments(&graph->pool, call, launch->shape, launch->arguments));
    return append(graph, &model, node);
}

static int shift_bodies(const cldag_node *node, int from, int to);

/* Moves one hold on a body to another depth, where 0 means none. Gives the greatest depth that this
 * has set. Depths move one way only, so no graph is walked more often than there are depths. */
static int shift_hold(struct graph *body, int from, int to)
{
    const int old = body->depth;
    body->holds[from] -= from > 0;
    body->holds[to] += to > 0;
    body->depth = to > old ? to : old;
    while (body->depth > 0 && body->holds[body->depth] == 0)
        body->depth--;
    int64_t deepest = body->depth;
    for (size_t i = 0; body->depth != old && i < body->open_nodes.count; i++)
        deepest =
            max_i64(deepest, shift_bodies(body->open_nodes.items[i], old + 1, body->depth + 1));
    return (int)deepest;
}

static int shift_bodies(const cldag_node *node, int from, int to)
{
    int64_t deepest = 0;
    for (size_t which = 0; node_body(node, which); which++)
        deepest = max_i64(deepest, shift_hold(node_body(node, which), from, to));
    return (int)deepest;
}

/* Each body lies deeper than the graphs that hold it, so a path back to `graph` deepens that too.
 */
static cldag_status append_block(struct graph *graph, const cldag_node *model, cldag_node **node)
{
    const int depth = graph->depth;
    const int deepest = shift_bodies(model, 0, depth + 1);
    cldag_status status;
    if (graph->depth != depth)
        status = FAIL(CLDAG_ERROR_ARGUMENT, "the graph would contain itself; repeat another graph");
    else if (deepest > NESTING_LIMIT)
        status = FAIL(CLDAG_ERROR_ARGUMENT, "loops and ifs nest more than %d deep", NESTING_LIMIT);
    else
        status = append(graph, model, node);
    if (status != CLDAG_OK)
        (void)shift_bodies(model, depth + 1, 0);
    return status;
}

static cldag_status check_condition(const struct block_node *block)
{
    if (block->condition.comparison < COMPARE_NONZERO ||
        block->condition.comparison > COMPARE_BELOW)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "make the condition with cldag_nonzero, cldag_above or cldag_below");
    if (!type_is_number(block->tested->type))
        return FAIL(CLDAG_ERROR_ARGUMENT, "a condition tests an integer, a float or a double");
    return buffer_check_single(block->tested, "a condition");
}

cldag_status graph_add_block(struct graph *graph, enum node_kind kind,
                             const struct block_node *block, cldag_node **node)
{
    cldag_node model = {
        .kind = kind, .held = block->tested ? &block->tested->object : nullptr, .block = *block};
    /* SIZE_MAX is a natural way to say that a while loop has no limit. */
    if (kind == NODE_REPEAT && block->times > (uint64_t)BOX_VOLUME_LIMIT)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "%" PRIu64 " times is past the limit of 2^48; was the count negative?",
                    block->times);
    if (block->tested)
        TRY(check_condition(block));
    TRY(append_block(graph, &model, node));
    for (size_t which = 0; node_body(&model, which); which++)
        object_retain(&node_body(&model, which)->object);
    return CLDAG_OK;
}

cldag_status graph_add_barrier(struct graph *graph, cldag_node **node)
{
    return append(graph, &(const cldag_node){.kind = NODE_BARRIER}, node);
}

static void node_release(const cldag_node *node)
{
    (void)shift_bodies(node, node->graph->depth + 1, 0);
    for (size_t which = 0; node_body(node, which); which++)
        object_release(&node_body(node, which)->object);
    if (node->held)
        object_release(node->held);
}

void graph_clear(struct graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++)
        node_release(graph->nodes.items[i]);
    ARRAY_FREE(&graph->nodes);
    ARRAY_FREE(&graph->open_nodes);
    graph_free_names(graph);
    pool_free(&graph->pool);
    free(graph->message);
}

void graph_spoil(struct graph *graph)
{
    if (graph->status != CLDAG_OK)
        return;
    graph->status = error_last()->status;
    graph->message = strdup(error_last()->message);
}

cldag_status graph_check(const struct graph *graph)
{
    if (graph->status == CLDAG_OK)
        return CLDAG_OK;
    return FAIL(graph->status, "%s", graph->message ? graph->message : "out of host memory");
}
