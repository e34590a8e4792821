#include "api/snapshot.h"

#include <string.h>

struct saved_value {
    void *target;
    size_t size;
};

static cldag_status save(struct snapshot *snapshot, void *target, const void *value, size_t size)
{
    TRY(ARRAY_RESERVE(&snapshot->bytes, snapshot->bytes.count + size));
    TRY(ARRAY_PUSH(&snapshot->values, (struct saved_value){target, size}));
    memcpy(snapshot->bytes.items + snapshot->bytes.count, value, size);
    snapshot->bytes.count += size;
    return CLDAG_OK;
}

static cldag_status include(struct snapshot *snapshot, cldag_graph *graph)
{
    if (graph->last_walk == graph->handle.context->walks)
        return CLDAG_OK;
    TRY(ARRAY_PUSH(&snapshot->graphs, graph));
    graph->last_walk = graph->handle.context->walks;
    graph->unplanned_runs++;
    return CLDAG_OK;
}

static cldag_status save_node(struct snapshot *snapshot, cldag_node *node)
{
    if (node_is_transfer(node))
        TRY(save(snapshot, &node->transfer.host, &node->transfer.next_host, sizeof(void *)));
    for (size_t which = 0; node_body(node, which); which++)
        TRY(include(snapshot, public_graph(node_body(node, which))));
    return CLDAG_OK;
}

static cldag_status save_graph(struct snapshot *snapshot, const struct graph *graph)
{
    TRY(graph_check(graph));
    for (size_t i = 0; i < graph->pool.attached.count; i++) {
        const struct argument *const argument = graph->pool.attached.items[i];
        if (argument->kind == ARGUMENT_VARIABLE)
            TRY(save(snapshot, argument->value, argument->variable, argument->size));
    }
    for (size_t i = 0; i < graph->open_nodes.count; i++)
        TRY(save_node(snapshot, graph->open_nodes.items[i]));
    return CLDAG_OK;
}

cldag_status snapshot_take(struct snapshot *snapshot, cldag_graph *graph)
{
    graph->handle.context->walks++;
    TRY(include(snapshot, graph));
    for (size_t next = 0; next < snapshot->graphs.count; next++)
        TRY(save_graph(snapshot, &snapshot->graphs.items[next]->graph));
    return CLDAG_OK;
}

void snapshot_apply(const struct snapshot *snapshot)
{
    const char *bytes = snapshot->bytes.items;
    ARRAY_EACH (const struct saved_value, value, &snapshot->values) {
        memcpy(value->target, bytes, value->size);
        bytes += value->size;
    }
}

void snapshot_release(struct snapshot *snapshot)
{
    for (size_t i = 0; i < snapshot->graphs.count; i++)
        snapshot->graphs.items[i]->unplanned_runs--;
    ARRAY_FREE(&snapshot->graphs);
    ARRAY_FREE(&snapshot->values);
    ARRAY_FREE(&snapshot->bytes);
}
