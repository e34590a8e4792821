/* A node's settings, and what its last run did. */
#include "api/edit.h"

static bool begin_setting(cldag_node *node)
{
    if (!node)
        (void)refuse_null(HANDLE_NODE);
    return node && edit_begin(node->graph) == CLDAG_OK;
}

static void end_setting(cldag_node *node, cldag_status status)
{
    if (status != CLDAG_OK)
        node_blame(node);
    edit_end(node->graph, status);
}

void cldag_node_set_local(cldag_node *node, cldag_range local)
{
    if (begin_setting(node))
        end_setting(node, node_set_local(node, &local));
}

void cldag_node_pin(cldag_node *node, size_t device)
{
    if (begin_setting(node))
        end_setting(node, node_pin(node, device, cldag_device_count(graph_context(node->graph))));
}

void cldag_node_after(cldag_node *node, cldag_node *earlier)
{
    if (!begin_setting(node))
        return;
    if (earlier)
        end_setting(node, node_after(node, earlier));
    else
        edit_end(node->graph, refuse_null(HANDLE_NODE));
}

/* Runs that are queued have taken their own pointers, so this need not wait as other edits do. */
void cldag_node_set_host(cldag_node *node, const void *host)
{
    if (!node)
        (void)refuse_null(HANDLE_NODE);
    else if (context_enter(graph_context(node->graph)) == CLDAG_OK)
        end_setting(node, node_set_host(node, (void *)host));
}

size_t cldag_node_iterations(const cldag_node *node)
{
    return node && node_body(node, 0) ? (size_t)node->block.iterations : 0;
}

struct outcome {
    size_t devices;
    double share;
    const char *why_whole;
};

static struct outcome outcome_of(const cldag_node *node, size_t device)
{
    if (!node || context_enter(graph_context(node->graph)) != CLDAG_OK)
        return (struct outcome){};
    const struct machine *const machine = context_machine(graph_context(node->graph));
    struct outcome outcome = {packed_count(machine, node->devices), 0, node->why_whole};
    if (node_is_launch(node) && device < machine->device_count &&
        packed_has(machine, node->devices, (uint32_t)device)) {
        double all = 0;
        PACKED_SET_EACH (other, machine, outcome.devices > 1 && node->items ? node->devices : 0)
            all += node->items[other];
        outcome.share = all > 0 ? node->items[device] / all : 1;
    }
    context_leave(graph_context(node->graph));
    return outcome;
}

size_t cldag_node_device_count(const cldag_node *node)
{
    return outcome_of(node, 0).devices;
}

double cldag_node_device_share(const cldag_node *node, size_t device)
{
    return outcome_of(node, device).share;
}

const char *cldag_node_why_whole(const cldag_node *node)
{
    return outcome_of(node, 0).why_whole;
}
