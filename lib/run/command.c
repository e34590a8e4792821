#include "run/command.h"

#include "source/part.h"

#include <string.h>

const struct allocation *bound_slab(const struct binding *binding, uint32_t buffer, uint32_t device)
{
    static const struct allocation none;
    const uint32_t store = plan_slab(binding->plan, buffer, device);
    return store == NO_INDEX ? &none : binding->stores[store];
}

cldag_status command_set_arguments(const struct binding *binding, uint32_t launch)
{
    const struct plan *const plan = binding->plan;
    const struct instruction *const instruction = &plan->instructions.items[launch];
    const struct task *const task = &plan->tasks.items[instruction->task];
    const struct bound_launch *const bound = &binding->launches[launch];
    uint32_t next_origin = task->argument_count;
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const struct task_argument *argument = &plan->arguments.items[task->first_argument + i];
        cldag_status status;
        if (argument->buffer == NO_INDEX) {
            status = kernel_set_argument(bound->kernel, i, argument->size, argument->value);
        } else {
            const struct allocation *const slab =
                bound_slab(binding, argument->buffer, lane_device(instruction->lane));
            const uint64_t origin = slab->begin;
            status = kernel_set_argument(bound->kernel, i, sizeof(cl_mem), &slab->memory);
            if (status == CLDAG_OK && bound->is_wrapped)
                status = kernel_set_argument(bound->kernel, next_origin++, sizeof origin, &origin);
        }
        if (status != CLDAG_OK) {
            kernel_blame_argument(task->kernel, i);
            return status;
        }
    }
    return CLDAG_OK;
}

static cldag_status submit_launch(const struct binding *binding, uint32_t index,
                                  const struct submission *submission)
{
    const struct instruction *const instruction = &binding->plan->instructions.items[index];
    const struct task *const task = &binding->plan->tasks.items[instruction->task];
    const struct bound_launch *const bound = &binding->launches[index];
    struct launch_range range = {.dimensions = (cl_uint)task->dimensions + bound->carries_size};
    for (int d = 0; d < DIMENSIONS; d++) {
        range.offset[d] =
            (size_t)(instruction->box.begin[d] - offset_bias(instruction->box.begin[d]));
        range.size[d] = (size_t)box_size(&instruction->box, d);
        range.local[d] = (size_t)task->local[d];
    }
    for (int d = 0; d < task->dimensions && bound->carries_size; d++)
        if (box_size(&instruction->box, d) != task->range.end[d])
            range.offset[task->dimensions] = (size_t)task->range.end[d];
    if (!bound->is_private)
        TRY(command_set_arguments(binding, index));
    return queue_launch(submission, bound->kernel, &range);
}

static struct endpoint endpoint_of(const struct binding *binding,
                                   const struct instruction *instruction, uint32_t index)
{
    const struct plan_buffer *const buffer = &binding->plan->buffers.items[instruction->buffer];
    const struct store *const store = &binding->plan->stores.items[index];
    const struct allocation *const allocation = binding->stores[index];
    struct stride_pattern pattern =
        stride_pattern_of(&buffer->extent, &instruction->box, buffer->element_size);
    switch (store->kind) {
    case STORE_HOST:
        return (struct endpoint){NULL, store->host, pattern};
    case STORE_STAGING:
        return (struct endpoint){NULL, allocation->pinned, stride_pattern_packed(&pattern)};
    case STORE_SCRATCH:
        return (struct endpoint){allocation->memory, NULL, stride_pattern_packed(&pattern)};
    default:
        pattern.offset -= allocation->begin;
        return (struct endpoint){allocation->memory, NULL, pattern};
    }
}

cldag_status command_submit(struct driver *driver, const struct binding *binding, uint32_t index,
                            const struct submission *submission)
{
    const struct instruction *const instruction = &binding->plan->instructions.items[index];
    if (instruction->operation == OP_LAUNCH)
        return submit_launch(binding, index, submission);
    if (instruction->operation == OP_BARRIER)
        return queue_barrier(submission);
    const struct endpoint from = endpoint_of(binding, instruction, instruction->from);
    const struct endpoint to = endpoint_of(binding, instruction, instruction->to);
    return queue_copy(driver, lane_device(instruction->lane), submission, &from, &to);
}

void command_zero(const struct binding *binding, uint32_t index)
{
    const struct instruction *const instruction = &binding->plan->instructions.items[index];
    const struct endpoint to = endpoint_of(binding, instruction, instruction->to);
    char *const first = binding->plan->stores.items[instruction->to].host + to.pattern.offset;
    for (size_t plane = 0; plane < to.pattern.planes; plane++)
        for (size_t run = 0; run < to.pattern.runs; run++)
            memset(first + plane * to.pattern.plane_pitch + run * to.pattern.run_pitch, 0,
                   to.pattern.run_bytes);
}
