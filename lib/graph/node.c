/* A node's settings. */
#include "graph/name.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

static void blame(const struct graph *graph, size_t position, const char *name, enum node_kind kind,
                  const char *kernel_name)
{
    char quoted[PLAIN_SIZE + sizeof " \"\""] = "";
    if (*name)
        (void)snprintf(quoted, sizeof quoted, " \"%s\"", name);
    if (graph->is_call && kernel_name)
        error_prefix("kernel \"%s\"", kernel_name);
    else if (graph->is_call)
        error_prefix("the call's %s", node_kind_name(kind));
    else if (kernel_name)
        error_prefix("node %zu%s (kernel \"%s\")", position, quoted, kernel_name);
    else
        error_prefix("node %zu%s (%s)", position, quoted, node_kind_name(kind));
}

void node_blame_at(const struct graph *graph, size_t position, enum node_kind kind,
                   const char *kernel_name)
{
    blame(graph, position, "", kind, kernel_name);
}

void node_blame(const cldag_node *node)
{
    if (node_is_transfer(node))
        buffer_blame(node->transfer.buffer);
    blame(node->graph, node->position, node_name(node).text, node->kind,
          node->kind == NODE_KERNEL ? node->launch.kernel->name : nullptr);
}

cldag_status node_set_local(cldag_node *node, const cldag_range *local)
{
    if (node->kind != NODE_KERNEL)
        return FAIL(CLDAG_ERROR_ARGUMENT, "only a kernel node has a local size");
    struct box group;
    TRY(box_from_sizes("local size", local->dimensions, local->size, 1, &group));
    struct launch_shape shape = *node->launch.shape;
    if (local->dimensions != (size_t)shape.dimensions)
        return FAIL(CLDAG_ERROR_ARGUMENT, "the local size has %zu sizes but the range has %d",
                    local->dimensions, (int)shape.dimensions);
    TRY(node_check_local(node, group.end));
    memcpy(shape.local, group.end, sizeof group.end);
    TRY(pool_shape(&node->graph->pool, &shape, &node->launch.shape));
    node->graph->edits++;
    return CLDAG_OK;
}

cldag_status node_check_local(const cldag_node *node, const int64_t local[DIMENSIONS])
{
    const struct kernel *const kernel = node->launch.kernel;
    const int64_t *const required = kernel->required_local;
    if (required[0] > 0 && memcmp(required, local, sizeof kernel->required_local) != 0)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "the kernel requires the local size %" PRId64 " x %" PRId64 " x %" PRId64
                    "; set that or none",
                    required[0], required[1], required[2]);
    for (int d = 0; d < DIMENSIONS; d++) {
        const int64_t size = node->launch.shape->range.end[d];
        if (local[d] == 0 || size % local[d] != 0)
            return FAIL(CLDAG_ERROR_ARGUMENT,
                        "the local size %" PRId64 " does not divide the range %" PRId64 " in %c; "
                        "round the range up and let the spare work-items return",
                        local[d], size, "xyz"[d]);
        if (local[d] > kernel->local_limit[d])
            return FAIL(CLDAG_ERROR_ARGUMENT,
                        "the local size %" PRId64 " in %c is past a device's limit of %" PRId64,
                        local[d], "xyz"[d], kernel->local_limit[d]);
    }
    if (local[0] * local[1] * local[2] > kernel->group_limit)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "the local size makes groups of %" PRId64
                    " work-items, past a device's limit of %" PRId64 " for this kernel",
                    local[0] * local[1] * local[2], kernel->group_limit);
    return CLDAG_OK;
}

cldag_status node_pin(cldag_node *node, size_t device, size_t device_count)
{
    if (device >= device_count)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "cannot pin to device %zu; the context has devices 0 to %zu", device,
                    device_count - 1);
    node->pin = (uint16_t)device;
    node->graph->edits++;
    return CLDAG_OK;
}

cldag_status node_after(cldag_node *node, const cldag_node *earlier)
{
    if (earlier->graph != node->graph)
        return FAIL(CLDAG_ERROR_ARGUMENT, "cldag_node_after joins two nodes of one graph; for a "
                                          "node in a loop's body, name the repeat node");
    if (earlier->position >= node->position)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "it cannot run after node %" PRIu32
                    ", which was not added before it; add nodes in an "
                    "order in which they could run",
                    earlier->position);
    const struct edge *edge;
    TRY(ARENA_KEEP(&node->graph->pool.arena, &edge,
                   (&(struct edge){node->after, earlier->position})));
    node->after = edge;
    node->graph->edits++;
    return CLDAG_OK;
}

cldag_status node_set_host(cldag_node *node, void *host)
{
    if (!node_is_transfer(node))
        return FAIL(CLDAG_ERROR_ARGUMENT, "only an upload or a download has a host array");
    if (!host && !box_is_empty(&node->transfer.box) && !node->graph->has_other_ranks)
        return FAIL(CLDAG_ERROR_ARGUMENT, "the host array is NULL");
    node->transfer.next_host = host;
    return CLDAG_OK;
}
