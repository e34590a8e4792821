#include "compile/imagined.h"

#include "plan/verify/verify.h"

struct cldag_buffer {
    struct buffer buffer;
    char *host;
};

static void *keep(size_t size)
{
    static ARRAY(void *) kept;
    void *const memory = calloc(1, size);
    ck_assert_ptr_nonnull(memory);
    ASSERT_OK(ARRAY_RESERVE(&kept, kept.count + 1));
    return kept.items[kept.count++] = memory;
}

struct machine imagined_gpus(uint32_t count, enum split_mode split)
{
    struct machine *const kept = keep(sizeof *kept);
    *kept = (struct machine){.domain_count = count, .split = split};
    ASSERT_OK(machine_resize(kept, count));
    struct machine machine = *kept;
    for (uint32_t i = 0; i < count; i++) {
        machine.devices[i] = (struct device){.name = "Imagined GPU",
                                             .kind = CLDAG_DEVICE_GPU,
                                             .compute_units = 132,
                                             .domain = i,
                                             .island = i,
                                             .lanes_share_allocations = true,
                                             .memory_bytes = UINT64_C(80) << 30,
                                             .largest_allocation = UINT64_C(20) << 30,
                                             .window_alignment = 512};
        device_estimate(&machine.devices[i], 2000);
    }
    machine_size_host(&machine, 16 * count, UINT64_C(1) << 40);
    return machine;
}

void share_one_context(struct machine *machine)
{
    machine->domain_count = 1;
    for (uint32_t i = 0; i < machine->device_count; i++)
        machine->devices[i].domain = machine->devices[i].island = 0;
}

cldag_buffer *imagined_buffer(cldag_shape shape)
{
    static uintptr_t address;
    cldag_buffer *const buffer = keep(sizeof *buffer);
    buffer->buffer.object.references = 1;
    ASSERT_OK(buffer_describe(&buffer->buffer, CLDAG_FLOAT, &shape));
    address += (uintptr_t)BOX_VOLUME_LIMIT;
    buffer->host = (char *)address; /* NOLINT(performance-no-int-to-ptr): only compared */
    return buffer;
}

struct graph *imagined_graph(void)
{
    struct graph *const graph = keep(sizeof *graph);
    graph->object.references = 1;
    return graph;
}

static struct kernel *imagined_kernel(size_t count)
{
    struct kernel *const kernel = keep(sizeof *kernel);
    *kernel = (struct kernel){.name = "imagined",
                              .hash = UINT64_C(1) << 40,
                              .group_limit = 1024,
                              .safe_group = 256,
                              .local_limit = {1024, 1024, 64},
                              .can_be_wrapped = true};
    const struct parameter pointer = {.kind = PARAMETER_GLOBAL, .name = "p", .type_name = "float*"};
    for (size_t i = 0; i < count; i++)
        ASSERT_OK(ARRAY_PUSH(&kernel->parameters, pointer));
    return kernel;
}

cldag_node *add_kernel(struct graph *graph, cldag_range range, const cldag_arg *arguments,
                       size_t count)
{
    struct call call = {.kernel = imagined_kernel(count),
                        .dimensions = (int)range.dimensions,
                        .arguments = arguments,
                        .count = count};
    ASSERT_OK(box_from_sizes("range", range.dimensions, range.size, 1, &call.range));
    cldag_node *node;
    ASSERT_OK(graph_add_launch(graph, NODE_KERNEL, nullptr, &call, &node));
    return node;
}

static cldag_node *add_call(struct graph *graph, enum node_kind kind, const cldag_arg *arguments,
                            size_t count)
{
    const struct call call = {.range = {.end = {1, 1, 1}}, .arguments = arguments, .count = count};
    cldag_node *node;
    ASSERT_OK(graph_add_launch(graph, kind, nullptr, &call, &node));
    return node;
}

cldag_node *add_host(struct graph *graph, cldag_arg argument)
{
    return add_call(graph, NODE_HOST, &argument, 1);
}

static cldag_arg temporary(int64_t row)
{
    cldag_buffer *const buffer = imagined_buffer(CLDAG_SHAPE(REDUCE_ROWS, row));
    buffer->buffer.is_temporary = true;
    return cldag_overwrite(buffer, nullptr);
}

cldag_node *add_dot(struct graph *graph, cldag_buffer *result, cldag_buffer *a, cldag_buffer *b)
{
    const cldag_arg arguments[] = {[REDUCE_RESULT] = cldag_overwrite(result, nullptr),
                                   [REDUCE_LEVELS] =
                                       temporary(reduce_levels_size(box_volume(&a->buffer.extent))),
                                   [REDUCE_SUBTREES] = temporary(REDUCE_SLOTS),
                                   [REDUCE_INPUT] = cldag_in(a, nullptr),
                                   [REDUCE_SECOND_INPUT] = cldag_in(b, nullptr)};
    cldag_node *const node = add_call(graph, NODE_REDUCE, arguments, COUNT_OF(arguments));
    struct kernel *const pass = imagined_kernel(6);
    node->launch.reduce = (struct reduce_kernels){{pass, pass}, {pass, pass}, imagined_kernel(3)};
    return node;
}

static cldag_node *add_transfer(struct graph *graph, enum node_kind kind, cldag_buffer *buffer)
{
    cldag_node *node;
    ASSERT_OK(graph_add_transfer(graph, kind, &buffer->buffer,
                                 &(struct host_box){.host = buffer->host}, &node));
    return node;
}

cldag_node *add_upload(struct graph *graph, cldag_buffer *buffer)
{
    return add_transfer(graph, NODE_UPLOAD, buffer);
}

cldag_node *add_download(struct graph *graph, cldag_buffer *buffer)
{
    return add_transfer(graph, NODE_DOWNLOAD, buffer);
}

cldag_node *add_repeat(struct graph *graph, struct graph *body, uint64_t times)
{
    cldag_node *node;
    ASSERT_OK(graph_add_block(graph, NODE_REPEAT,
                              &(struct block_node){.bodies = {body}, .times = times}, &node));
    return node;
}

cldag_node *add_while(struct graph *graph, cldag_buffer *tested, struct graph *body, uint64_t limit)
{
    const struct block_node block = {
        {body}, limit, &tested->buffer, .condition = {COMPARE_NONZERO, .type = CLDAG_FLOAT}};
    cldag_node *node;
    ASSERT_OK(graph_add_block(graph, limit == 1 ? NODE_IF : NODE_WHILE, &block, &node));
    return node;
}

cldag_node *pinned(cldag_node *node, uint32_t device)
{
    ASSERT_OK(node_pin(node, device, DEVICE_LIMIT));
    return node;
}

const struct plan *plan_with(const struct graph *graph, const struct machine *machine,
                             struct compile_options options)
{
    struct plan *const plan = keep(sizeof *plan);
    ASSERT_OK(compile(graph, machine, &options, plan));
    return plan;
}

const struct plan *plan_of(const struct graph *graph, const struct machine *machine)
{
    const struct plan *const plan =
        plan_with(graph, machine, (struct compile_options){.stays_plain = true});
    ASSERT_OK(plan_verify(plan, machine));
    ARRAY_EACH (const struct plan_buffer, buffer, &plan->buffers)
        ASSERT_OK(region_map_paste(&((struct buffer *)buffer->handle)->layout,
                                   &buffer->layout_after, &buffer->touched));
    return plan;
}

uint32_t find_instruction(const struct plan *plan, const cldag_node *node, enum operation operation,
                          uint32_t device, uint32_t nth)
{
    for (uint32_t i = 0; i < plan->instructions.count; i++) {
        const struct instruction *const instruction = &plan->instructions.items[i];
        if (instruction->operation == operation &&
            plan->tasks.items[instruction->task].node == node &&
            (device == ANY_DEVICE || lane_device(instruction->lane) == device) && nth-- == 0)
            return i;
    }
    return NO_INDEX;
}

uint32_t count_instructions(const struct plan *plan, const cldag_node *node,
                            enum operation operation, uint32_t device)
{
    uint32_t count = 0;
    while (find_instruction(plan, node, operation, device, count) != NO_INDEX)
        count++;
    return count;
}

uint32_t first_launch(const struct plan *plan, const cldag_node *node, uint32_t device)
{
    const uint32_t found = find_instruction(plan, node, OP_LAUNCH, device, 0);
    ck_assert_uint_ne(found, NO_INDEX);
    return found;
}

uint64_t launch_devices(const struct plan *plan, const cldag_node *node)
{
    ck_assert_uint_le(plan->device_count, SET_WORD_BITS);
    uint64_t devices = 0;
    for (uint32_t device = 0; device < plan->device_count; device++)
        if (find_instruction(plan, node, OP_LAUNCH, device, 0) != NO_INDEX)
            devices |= set_bit(device);
    return devices;
}

bool precedes(const struct plan *plan, uint32_t earlier, uint32_t later)
{
    ck_assert(earlier < plan->instructions.count && later < plan->instructions.count);
    bool *const follows = keep(plan->instructions.count);
    bool *const lane_follows = keep(plan_lane_count(plan));
    for (uint32_t i = earlier; i <= later; i++) {
        const struct instruction *const instruction = &plan->instructions.items[i];
        if (instruction->lane == NO_INDEX)
            continue;
        follows[i] = i == earlier || lane_follows[instruction->lane];
        for (uint32_t w = 0; w < instruction->wait_count; w++)
            follows[i] |= follows[plan->waits.items[instruction->first_wait + w].instruction];
        lane_follows[instruction->lane] = follows[i];
    }
    return earlier < later && follows[later];
}

bool are_concurrent(const struct plan *plan, uint32_t a, uint32_t b)
{
    return !precedes(plan, a, b) && !precedes(plan, b, a);
}

int64_t bytes_exchanged(const struct plan *plan, bool in_loops)
{
    int depth = 0;
    int64_t bytes = 0;
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions) {
        depth += (instruction->operation == OP_LOOP) - (instruction->operation == OP_END_LOOP);
        if (instruction->operation == OP_COPY && (depth > 0) == in_loops &&
            plan->tasks.items[instruction->task].kind != TASK_UPLOAD &&
            plan->stores.items[instruction->to].kind == STORE_SLAB)
            bytes += plan_box_bytes(plan, instruction->buffer, &instruction->box);
    }
    return bytes;
}

const struct store *slab_of(const struct plan *plan, const cldag_buffer *buffer, uint32_t device)
{
    for (uint32_t i = 0; i < plan->buffers.count; i++)
        if (plan->buffers.items[i].handle == &buffer->buffer &&
            plan_slab(plan, i, device) != NO_INDEX)
            return &plan->stores.items[plan_slab(plan, i, device)];
    return nullptr;
}
