#include "random/paths.h"

#include "graph/graph.h"

static unsigned path_if(bool is_taken, unsigned path)
{
    return is_taken ? path : 0;
}

static unsigned paths_of_copy(const struct plan *plan, const struct machine *machine,
                              const struct instruction *copy)
{
    const struct device *const device = &machine->devices[lane_device(copy->lane)];
    const struct store *const from = &plan->stores.items[copy->from];
    const struct store *const to = &plan->stores.items[copy->to];
    const struct plan_buffer *const buffer = &plan->buffers.items[copy->buffer];
    const struct array_view view = array_view_of(&buffer->extent, buffer->element_size);
    const struct stride_pattern pattern = stride_pattern_of(&view, &view, &copy->box);
    const bool packs =
        from->kind == STORE_SLAB && to->kind == STORE_SCRATCH && stride_pattern_is_narrow(&pattern);
    const struct store *const host = from->kind == STORE_HOST ? from : to;
    const bool touches_host = host->kind == STORE_HOST;
    const struct task *const task = &plan->tasks.items[copy->task];
    const bool has_gaps =
        touches_host && host->bytes > (size_t)plan_box_bytes(plan, copy->buffer, task->range);
    const bool is_direct = from->kind == STORE_SLAB && to->kind == STORE_SLAB;
    return path_if(has_gaps && !host->overlap.is_exact, PATH_PITCH) |
           path_if(task->kind == TASK_REPEAT, PATH_LOOP_COPY) |
           path_if(task->kind == TASK_RETURN, PATH_RETURN) |
           path_if(buffer->is_temporary && ((const cldag_node *)task->node)->kind == NODE_REDUCE,
                   PATH_SUBTREES) |
           path_if(to->kind == STORE_SLAB && to->first_row > 0, PATH_OFFSET_SLAB) |
           path_if(is_direct, PATH_DIRECT) |
           path_if(is_direct && machine_relays(machine, from->device, to->device),
                   PATH_DIRECT_RELAY) |
           path_if(to->kind == STORE_STAGING, PATH_RELAY) |
           path_if(to->kind == STORE_SCRATCH, PATH_SCRATCH) |
           path_if(packs && !device->uses_host_memory, PATH_PACKING) |
           path_if(touches_host && !device->uses_host_memory, PATH_HELD);
}

static unsigned paths_of_arguments(const struct plan *plan, const struct task *task, bool is_part)
{
    const enum node_kind kind = ((const cldag_node *)task->node)->kind;
    unsigned paths =
        path_if(kind == NODE_NATIVE, PATH_NATIVE) | path_if(task->uses_privates, PATH_PRIVATES);
    if (kind == NODE_REDUCE) {
        const uint32_t input = plan_argument(plan, task, 0)->buffer;
        return path_if(input == plan_argument(plan, task, 1)->buffer &&
                           plan->buffers.items[input].is_temporary,
                       PATH_SECOND_PASS);
    }
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const struct task_argument *const argument = plan_argument(plan, task, i);
        paths |= path_if(argument->mirror != NO_INDEX, PATH_MIRROR_VALUE) |
                 path_if(argument->loop != NO_INDEX, PATH_INDEX) |
                 path_if(argument->discards && is_part && kind == NODE_KERNEL, PATH_OVERWRITE);
    }
    return paths;
}

/* `launched` has the devices that this execution of the task has used so far. */
static unsigned paths_of_launch(const struct plan *plan, const struct instruction *launch,
                                device_set *launched)
{
    const struct box *const range = plan->tasks.items[launch->task].range;
    const bool is_again = device_set_has(launched, lane_device(launch->lane));
    device_set_add(launched, lane_device(launch->lane));
    int cuts = 0;
    for (int d = 0; d < DIMENSIONS; d++)
        cuts += box_size(&launch->box, d) < box_size(range, d);
    return path_if(cuts > 0, PATH_SPLIT) | path_if(cuts > 1, PATH_GRID) |
           path_if(is_again, PATH_STRIPS) |
           path_if(launch->lane % LANES_PER_DEVICE != LANE_COMPUTE, PATH_LANES) |
           paths_of_arguments(plan, &plan->tasks.items[launch->task], cuts > 0);
}

unsigned paths_of(const struct plan *plan, const struct machine *machine)
{
    unsigned paths = 0;
    int depth = 0;
    device_set launched = {};
    uint32_t last_kernel = 0; /* of the user's, outside all loops */
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions) {
        const enum operation operation = instruction->operation;
        depth += (operation == OP_LOOP) - (operation == OP_END_LOOP);
        paths |= path_if(depth > 0, PATH_LOOP) | path_if(depth > 1, PATH_NESTED_LOOP) |
                 path_if(operation == OP_ZERO, PATH_HOST_ZEROS) |
                 path_if(operation == OP_CALL, PATH_CALL) |
                 path_if(operation == OP_COPY && instruction->task < last_kernel &&
                             plan->stores.items[instruction->from].kind == STORE_MIRROR,
                         PATH_REORDERED) |
                 path_if(operation == OP_TEST && depth > 1, PATH_NESTED_TEST) |
                 path_if(operation == OP_MARK && instruction->signals, PATH_MARK);
        if (operation == OP_LAUNCH && plan->tasks.items[instruction->task].parent == NO_INDEX)
            last_kernel = instruction->task;
        if (instruction->starts_task)
            launched = (device_set){};
        if (operation == OP_LAUNCH)
            paths |= paths_of_launch(plan, instruction, &launched);
        if (operation == OP_COPY)
            paths |= paths_of_copy(plan, machine, instruction);
    }
    return paths;
}

static size_t count_launches(const struct plan *plan)
{
    size_t count = 0;
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions)
        count += instruction->operation == OP_LAUNCH;
    return count;
}

static unsigned lowerings_of_copy(const struct plan *plan, const struct instruction *copy)
{
    const struct store *const from = &plan->stores.items[copy->from];
    const struct store *const to = &plan->stores.items[copy->to];
    if (!lane_is_copier(copy->lane))
        return path_if(from->kind == STORE_WINDOW && to->kind == STORE_WINDOW, LOWERED_WINDOW_COPY);
    return path_if(from->kind == STORE_STAGING || to->kind == STORE_STAGING, LOWERED_STAGED) |
           path_if(from->is_paged || to->is_paged, LOWERED_HOST_COPY);
}

unsigned lowerings_of(const struct plan *plain, const struct plan *lowered)
{
    unsigned paths = 0;
    int depth = 0;
    ARRAY_EACH (const struct instruction, instruction, &lowered->instructions) {
        depth += (instruction->operation == OP_LOOP) - (instruction->operation == OP_END_LOOP);
        if (instruction->operation == OP_LAUNCH && instruction->windows)
            paths |= LOWERED_PAGED | path_if(depth > 0, LOWERED_PAGED_LOOP);
        if (instruction->operation == OP_COPY)
            paths |= lowerings_of_copy(lowered, instruction);
    }
    return paths | path_if(count_launches(lowered) > count_launches(plain),
                           paths & LOWERED_PAGED ? LOWERED_STREAMED : LOWERED_PIPELINED);
}

static unsigned mergings_of_launch(const struct plan *plan, const struct instruction *launch)
{
    const struct merge *const merge = launch_merge(plan, launch);
    const bool is_part = !box_equal(&launch->box, plan->tasks.items[launch->task].range);
    const uint32_t output = launch_store(plan, launch, 0);
    if (merge->is_batch)
        return MERGED_BATCH | path_if(is_part, MERGED_BATCHED_PART) |
               path_if(output != NO_INDEX && plan->stores.items[output].is_lodged, MERGED_LODGED);
    unsigned paths = (merge->has_barriers ? MERGED_WITH_BARRIERS : MERGED_FUSED) |
                     path_if(is_part, MERGED_FUSED_PART);
    for (uint32_t i = 1; i < merge->member_count; i++)
        paths |= path_if(member_at(plan, launch, i).task == launch->task, MERGED_UNROLLED);
    return paths;
}

unsigned mergings_of(const struct plan *plan)
{
    unsigned paths = 0;
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions)
        if (instruction->merge)
            paths |= mergings_of_launch(plan, instruction);
    return paths;
}
