#include "compile/list/describe.h"

/* Mirrors are kept apart by purpose, so that a slow host function holds up no other use. */
enum { FOR_HOST_FUNCTIONS, FOR_VALUES };

/* Pinning a larger mirror would take longer than it is likely to save. */
enum { PINNED_MIRROR_BLOCKS = 32 };

struct task task_for(const struct describer *describer, cldag_node *node, enum task_kind kind)
{
    struct task task = task_of_kind(kind);
    task.node = node;
    task.parent = describer->depth > 0 ? describer->open[describer->depth - 1].task : NO_INDEX;
    return task;
}

cldag_status describe_task(struct describer *describer, const struct task *task)
{
    struct compiler *const compiler = describer->compiler;
    uint16_t pin = task_node(task)->pin;
    if (pin != NOT_PINNED && pin >= compiler->machine->device_count) {
        error_set(CLDAG_ERROR_ARGUMENT, "it is pinned to device %d, which the machine lacks", pin);
        node_blame(task_node(task));
        return CLDAG_ERROR_ARGUMENT;
    }
    if (pin == NOT_PINNED && task->parent != NO_INDEX)
        pin = compiler->notes.items[task->parent].pin;
    compiler->plan->has_pins |= pin != NOT_PINNED;
    return add_task(compiler, task, pin);
}

static cldag_status number_buffer(struct describer *describer, struct buffer *buffer,
                                  uint32_t *number)
{
    struct plan *const plan = describer->compiler->plan;
    bool is_new;
    TRY(numbering_get(&describer->buffers, (uintptr_t)buffer, 0, number, &is_new));
    if (!is_new)
        return CLDAG_OK;
    for (uint32_t device = 0; device < plan->device_count; device++)
        TRY(ARRAY_PUSH(&plan->slabs, NO_INDEX));
    return ARRAY_PUSH(&plan->buffers,
                      (struct plan_buffer){.handle = buffer,
                                           .dimensions = (uint8_t)buffer->dimensions,
                                           .scalar_type = (uint8_t)buffer->type,
                                           .extent = buffer->extent,
                                           .element_size = buffer->element_size,
                                           .is_temporary = buffer->is_temporary,
                                           .is_external = buffer->is_external});
}

static cldag_status find_mirror(struct describer *describer, uint32_t buffer, uintptr_t purpose,
                                uint32_t *store)
{
    struct plan *const plan = describer->compiler->plan;
    uint32_t number;
    bool is_new;
    TRY(numbering_get(&describer->mirrors, buffer, purpose, &number, &is_new));
    if (is_new) {
        const int64_t bytes = plan_box_bytes(plan, buffer, &plan->buffers.items[buffer].extent);
        TRY(ARRAY_PUSH(&describer->mirror_stores, (uint32_t)plan->stores.count));
        TRY(ARRAY_PUSH(
            &plan->stores,
            (struct store){.kind = STORE_MIRROR,
                           .is_pinned = bytes <= PINNED_MIRROR_BLOCKS *
                                                     describer->compiler->machine->block_bytes,
                           .buffer = buffer,
                           .bytes = (size_t)bytes}));
    }
    *store = describer->mirror_stores.items[number];
    return CLDAG_OK;
}

cldag_status describe_transfer(struct describer *describer, cldag_node *node)
{
    struct plan *const plan = describer->compiler->plan;
    const struct transfer_node *const transfer = &node->transfer;
    struct task task =
        task_for(describer, node, node->kind == NODE_UPLOAD ? TASK_UPLOAD : TASK_DOWNLOAD);
    task.range = &transfer->box;
    task.host = (uint32_t)plan->stores.count;
    TRY(number_buffer(describer, transfer->buffer, &task.buffer));
    struct store store = {.kind = STORE_HOST,
                          .buffer = task.buffer,
                          .host = transfer->host,
                          .view = transfer->view,
                          .overlap = {task.host, true, 0}};
    if (!box_is_empty(task.range)) {
        const struct stride_pattern pattern =
            stride_pattern_of(&store.view, &store.view, task.range);
        const struct compile_options *const options = describer->compiler->options;
        store.bytes = stride_pattern_span(&pattern);
        store.is_pinned =
            options->is_pinned && options->is_pinned(options->user, store.host, store.bytes);
    }
    TRY(ARRAY_PUSH(&plan->stores, store));
    return describe_task(describer, &task);
}

static cldag_status add_mirror_copy(struct describer *describer, cldag_node *node,
                                    enum task_kind kind, uint32_t mirror, const struct box *box)
{
    struct task task = task_for(describer, node, kind);
    task.is_helper = true;
    task.buffer = describer->compiler->plan->stores.items[mirror].buffer;
    task.host = mirror;
    TRY(ARENA_KEEP(&describer->compiler->plan->arena, &task.range, box));
    return describe_task(describer, &task);
}

static cldag_status fetch_whole(struct describer *describer, cldag_node *node,
                                struct buffer *buffer, uintptr_t purpose, uint32_t *mirror)
{
    uint32_t number;
    TRY(number_buffer(describer, buffer, &number));
    TRY(find_mirror(describer, number, purpose, mirror));
    return add_mirror_copy(describer, node, TASK_DOWNLOAD, *mirror, &buffer->extent);
}

cldag_status describe_test_fetch(struct describer *describer, cldag_node *node)
{
    uint32_t mirror;
    TRY(fetch_whole(describer, node, node->block.tested, (uintptr_t)node, &mirror));
    describer->compiler->notes.items[describer->compiler->notes.count - 1].feeds_test = true;
    return CLDAG_OK;
}

static void describe_index(struct describer *describer, const struct loop_index *index,
                           struct task_argument *argument)
{
    argument->index = &index->progression;
    for (int depth = 0; depth < describer->depth; depth++)
        if (describer->open[depth].body->number == index->body)
            argument->loop = describer->open[depth].task;
    if (argument->loop != NO_INDEX)
        describer->compiler->plan->tasks.items[argument->loop].is_counted = true;
}

/* The private copies are new to the plan, or were numbered together, so their numbers run on. */
static cldag_status number_privates(struct describer *describer,
                                    const struct accumulator *accumulator, uint32_t *first)
{
    TRY(number_buffer(describer, accumulator->privates[0], first));
    uint32_t number;
    for (size_t i = 1; i < accumulator->count; i++)
        TRY(number_buffer(describer, accumulator->privates[i], &number));
    return CLDAG_OK;
}

static cldag_status describe_argument(struct describer *describer, cldag_node *node,
                                      const struct argument *given, struct task_argument *argument)
{
    *argument = task_argument_none();
    if (!argument_has_footprints(given))
        argument->size = (uint32_t)given->size;
    if (given->kind == ARGUMENT_VALUE_OF)
        return fetch_whole(describer, node, given->buffer, FOR_VALUES, &argument->mirror);
    argument->is_variable = given->kind == ARGUMENT_VARIABLE;
    argument->is_dense = given->is_dense;
    if (given->kind == ARGUMENT_INDEX)
        describe_index(describer, given->value, argument);
    else if (!given->buffer)
        argument->value = given->value;
    if (!given->buffer)
        return CLDAG_OK;
    argument->reads = given->reads;
    argument->writes = given->writes;
    argument->discards = given->kind == ARGUMENT_OVERWRITE;
    TRY(number_buffer(describer, given->buffer, &argument->buffer));
    argument->accumulates = given->kind == ARGUMENT_ACCUMULATE;
    /* An imagined machine may have more devices than there are private copies. */
    if (given->accumulator && given->accumulator->count >= describer->compiler->plan->device_count)
        TRY(number_privates(describer, given->accumulator, &argument->privates));
    if (node->kind == NODE_HOST)
        TRY(find_mirror(describer, argument->buffer, FOR_HOST_FUNCTIONS, &argument->mirror));
    return CLDAG_OK;
}

/* Nodes without a kernel share arguments that mean different things to each kind of them. */
static cldag_status number_argument(struct describer *describer, cldag_node *node,
                                    const struct argument *given)
{
    struct plan *const plan = describer->compiler->plan;
    uint32_t *const known = &describer->described[given->number];
    uint32_t number = *known - 1;
    if (*known == 0 || !node->launch.kernel) {
        struct task_argument argument;
        TRY(describe_argument(describer, node, given, &argument));
        TRY(add_argument(plan, &argument, &number));
        *known = number + 1;
    }
    return ARRAY_PUSH(&plan->argument_numbers, number);
}

/* Downloads what a host function needs, or uploads what it writes, but no box twice. */
static cldag_status copy_mirrors(struct describer *describer, const struct task *call,
                                 enum task_kind kind)
{
    struct compiler *const compiler = describer->compiler;
    TRY(plan_task_accesses(compiler->plan, call, call->range, 0, &compiler->accesses));
    size_t kept = 0;
    ARRAY_EACH (const struct access, access, &compiler->accesses) {
        bool is_needed = kind == TASK_UPLOAD ? access->writes : !access->discards;
        for (const struct access *done = compiler->accesses.items;
             done != compiler->accesses.items + kept; done++)
            is_needed &= done->store != access->store || !box_contains(&done->box, &access->box);
        if (!is_needed)
            continue;
        TRY(add_mirror_copy(describer, call->node, kind, access->store, &access->box));
        compiler->accesses.items[kept++] = *access;
    }
    return CLDAG_OK;
}

cldag_status describe_launch(struct describer *describer, cldag_node *node)
{
    struct plan *const plan = describer->compiler->plan;
    const struct launch_node *const launch = &node->launch;
    struct task task = task_for(describer, node, node->kind == NODE_HOST ? TASK_CALL : TASK_KERNEL);
    if (node->kind == NODE_REDUCE)
        task.kind = TASK_REDUCE;
    if (node->kind == NODE_HOST || node->kind == NODE_NATIVE) {
        task.function = launch->function;
        task.user = launch->user;
    }
    task.kernel = launch->kernel;
    task.dimensions = (uint8_t)launch->shape->dimensions;
    task.range = &launch->shape->range;
    task.first_argument = (uint32_t)plan->argument_numbers.count;
    task.argument_count = (uint16_t)launch->argument_count;
    for (uint32_t i = 0; i < task.argument_count; i++) {
        const struct argument *const given = launch->arguments[i];
        TRY(number_argument(describer, node, given));
        task.has_late_values |= given->kind == ARGUMENT_INDEX || given->kind == ARGUMENT_VALUE_OF;
    }
    if (task.kind == TASK_CALL)
        TRY(copy_mirrors(describer, &task, TASK_DOWNLOAD));
    TRY(describe_task(describer, &task));
    return task.kind == TASK_CALL ? copy_mirrors(describer, &task, TASK_UPLOAD) : CLDAG_OK;
}

void describer_free(struct describer *describer)
{
    numbering_free(&describer->buffers);
    numbering_free(&describer->mirrors);
    ARRAY_FREE(&describer->mirror_stores);
}
