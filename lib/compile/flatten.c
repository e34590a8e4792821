/* Turns a graph and its bodies into one list of tasks, each body following its repeat. */
#include "base/numbering.h"
#include "compile/compiler.h"

_Static_assert((int)NESTING_LIMIT <= (int)LOOP_DEPTH_LIMIT, "every repeat may become a loop");

enum { TASK_LIMIT = 1 << 24 };

struct flattener {
    struct compiler *compiler;
    struct numbering buffers, host_arrays;
};

static cldag_status number_buffer(struct flattener *flattener, struct buffer *buffer,
                                  uint32_t *number)
{
    struct plan *const plan = flattener->compiler->plan;
    bool is_new;
    TRY(numbering_get(&flattener->buffers, (uintptr_t)buffer, 0, number, &is_new));
    if (!is_new)
        return CLDAG_OK;
    TRY(ARRAY_PUSH(&plan->buffers, (struct plan_buffer){.handle = buffer,
                                                        .extent = buffer->extent,
                                                        .element_size = buffer->element_size}));
    for (uint32_t device = 0; device < plan->device_count; device++)
        TRY(ARRAY_PUSH(&plan->slabs, NO_INDEX));
    return region_map_copy(&plan->buffers.items[*number].layout_before, &buffer->layout);
}

/* Host arrays are the plan's first stores, so their numbers are their indices. */
static cldag_status describe_transfer(struct flattener *flattener, const cldag_node *node,
                                      struct task *task)
{
    TRY(number_buffer(flattener, node->transfer.buffer, &task->buffer));
    bool is_new;
    TRY(numbering_get(&flattener->host_arrays, (uintptr_t)node->transfer.host, task->buffer,
                      &task->host, &is_new));
    const struct store store = {
        .kind = STORE_HOST, .buffer = task->buffer, .host = node->transfer.host};
    return is_new ? ARRAY_PUSH(&flattener->compiler->plan->stores, store) : CLDAG_OK;
}

static cldag_status describe_launch(struct flattener *flattener, const cldag_node *node,
                                    struct task *task)
{
    struct plan *const plan = flattener->compiler->plan;
    task->kernel = node->launch.kernel;
    task->dimensions = node->launch.dimensions;
    task->range = node->launch.range;
    task->first_argument = (uint32_t)plan->arguments.count;
    task->argument_count = (uint32_t)node->launch.kernel->parameters.count;
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const struct argument *const given = &node->launch.arguments[i];
        struct task_argument argument = {NO_INDEX, given->reads, given->writes, given->value,
                                         given->size};
        if (given->buffer)
            TRY(number_buffer(flattener, given->buffer, &argument.buffer));
        TRY(ARRAY_PUSH(&plan->arguments, argument));
    }
    return CLDAG_OK;
}

static cldag_status add_task(struct flattener *flattener, cldag_node *node, uint32_t parent)
{
    static const enum task_kind kinds[] = {[NODE_UPLOAD] = TASK_UPLOAD,
                                           [NODE_DOWNLOAD] = TASK_DOWNLOAD,
                                           [NODE_KERNEL] = TASK_KERNEL,
                                           [NODE_BARRIER] = TASK_BARRIER,
                                           [NODE_REPEAT] = TASK_REPEAT};
    struct compiler *const compiler = flattener->compiler;
    if (compiler->notes.count == TASK_LIMIT)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "the graph has more than %d nodes, counting a body once for each repeat of it",
                    TASK_LIMIT);
    struct task task = {
        .kind = kinds[node->kind], .node = node, .buffer = NO_INDEX, .host = NO_INDEX};
    if (node->kind == NODE_UPLOAD || node->kind == NODE_DOWNLOAD)
        TRY(describe_transfer(flattener, node, &task));
    if (node->kind == NODE_KERNEL)
        TRY(describe_launch(flattener, node, &task));
    TRY(ARRAY_PUSH(&compiler->plan->tasks, task));

    const bool inherits = node->pin == NOT_PINNED && parent != NO_INDEX;
    const uint32_t pin = inherits ? compiler->notes.items[parent].pin : node->pin;
    return ARRAY_PUSH(&compiler->notes, (struct task_notes){.parent = parent, .pin = pin});
}

static cldag_status add_graph(struct flattener *flattener, const struct graph *graph,
                              uint32_t parent);

/* `tasks` gets the task of each node. */
static cldag_status add_nodes(struct flattener *flattener, const struct graph *graph,
                              uint32_t parent, uint32_t *tasks)
{
    struct compiler *const compiler = flattener->compiler;
    for (size_t i = 0; i < graph->nodes.count; i++) {
        cldag_node *const node = graph->nodes.items[i];
        tasks[i] = (uint32_t)compiler->notes.count;
        TRY(add_task(flattener, node, parent));
        ARRAY_EACH (const size_t, earlier, &node->after) {
            compiler->notes.items[tasks[*earlier]].is_followed = true;
            TRY(ARRAY_PUSH(&compiler->notes.items[tasks[i]].after, tasks[*earlier]));
        }
        if (node->kind == NODE_REPEAT)
            TRY(add_graph(flattener, node->repeat.body, tasks[i]));
        compiler->plan->tasks.items[tasks[i]].end = (uint32_t)compiler->notes.count;
    }
    return CLDAG_OK;
}

static cldag_status add_graph(struct flattener *flattener, const struct graph *graph,
                              uint32_t parent)
{
    TRY(graph_check(graph));
    uint32_t *tasks;
    TRY(ALLOCATE(&tasks, graph->nodes.count));
    const cldag_status status = add_nodes(flattener, graph, parent, tasks);
    free(tasks);
    return status;
}

cldag_status flatten(struct compiler *compiler, const struct graph *graph)
{
    struct flattener flattener = {.compiler = compiler};
    const cldag_status status = add_graph(&flattener, graph, NO_INDEX);
    numbering_free(&flattener.buffers);
    numbering_free(&flattener.host_arrays);
    return status;
}
