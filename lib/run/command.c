#include "run/command.h"

#include "source/part.h"

#include <string.h>

const struct allocation *bound_slab(const struct binding *binding, uint32_t buffer, uint32_t device)
{
    static const struct allocation none;
    const uint32_t store = plan_slab(binding->plan, buffer, device);
    return store == NO_INDEX ? &none : binding->stores[store];
}

const void *argument_value(const struct binding *binding, const struct task_argument *argument,
                           uint64_t iteration, union late_value *late)
{
    if (argument->mirror != NO_INDEX)
        return binding->stores[argument->mirror]->host;
    if (!argument->index)
        return argument->value;
    progression_write(argument->index, iteration, late);
    return late;
}

static cldag_status set_buffer(const struct bound_instruction *bound, uint32_t position,
                               const struct allocation *slab, uint32_t *next_origin)
{
    const uint64_t origin = slab->begin;
    TRY(kernel_set_argument(bound->kernel, position, sizeof(cl_mem), &slab->memory));
    return bound->is_wrapped
               ? kernel_set_argument(bound->kernel, (*next_origin)++, sizeof origin, &origin)
               : CLDAG_OK;
}

cldag_status command_set_arguments(const struct binding *binding, uint32_t launch,
                                   const uint64_t *iterations)
{
    const struct plan *const plan = binding->plan;
    const struct instruction *const instruction = &plan->instructions.items[launch];
    const struct task *const task = &plan->tasks.items[instruction->task];
    const struct bound_instruction *const bound = &binding->instructions[launch];
    const uint32_t device = lane_device(instruction->lane);
    uint32_t next_origin = task->argument_count;
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const struct task_argument *const argument = &plan_arguments(plan, task)[i];
        const uint32_t buffer = argument_buffer(task, argument, device);
        cldag_status status = CLDAG_OK;
        union late_value late;
        if (buffer != NO_INDEX)
            status = set_buffer(bound, i, bound_slab(binding, buffer, device), &next_origin);
        else if (iterations || (!argument->index && argument->mirror == NO_INDEX))
            status = kernel_set_argument(
                bound->kernel, i, argument->size,
                argument_value(binding, argument, argument->index ? iterations[i] : 0, &late));
        if (status != CLDAG_OK) {
            kernel_blame_argument(task->kernel, i);
            return status;
        }
    }
    return CLDAG_OK;
}

static cldag_status submit_launch(const struct binding *binding, uint32_t index,
                                  const uint64_t *iterations, const struct submission *submission)
{
    const struct instruction *const instruction = &binding->plan->instructions.items[index];
    const struct task *const task = &binding->plan->tasks.items[instruction->task];
    const struct bound_instruction *const bound = &binding->instructions[index];
    struct launch_range range = {.dimensions = (cl_uint)task->dimensions + bound->carries_size};
    for (int d = 0; d < DIMENSIONS; d++) {
        range.offset[d] =
            (size_t)(instruction->box.begin[d] - offset_bias(instruction->box.begin[d]));
        range.size[d] = (size_t)box_size(&instruction->box, d);
        range.local[d] = instruction->local[d];
    }
    for (int d = 0; d < task->dimensions && bound->carries_size; d++)
        if (box_size(&instruction->box, d) != task->range.end[d])
            range.offset[task->dimensions] = (size_t)task->range.end[d];
    if (!bound->is_private)
        TRY(command_set_arguments(binding, index, iterations));
    return queue_launch(submission, bound->kernel, &range);
}

/* The function's commands go between two barriers, as far as those are needed. */
static cldag_status submit_native(const struct runner *runner, const struct binding *binding,
                                  uint32_t index, const uint64_t *iterations,
                                  const struct submission *submission)
{
    cl_command_queue queue = submission->queue;
    if (submission->wait_count > 0)
        TRY(queue_barrier(
            &(struct submission){queue, submission->wait_count, submission->waits, NULL}));
    TRY(function_call(runner, binding, index, iterations, queue));
    return submission->event
               ? queue_barrier(&(struct submission){queue, 0, NULL, submission->event})
               : CLDAG_OK;
}

/* One end of a copy, whose runs match those in the store `other`. */
static struct endpoint endpoint_of(const struct binding *binding,
                                   const struct instruction *instruction, uint32_t own,
                                   uint32_t other)
{
    const struct plan *const plan = binding->plan;
    const struct array_view view = plan_view(plan, own, instruction->buffer, &instruction->box);
    const struct array_view far = plan_view(plan, other, instruction->buffer, &instruction->box);
    struct stride_pattern pattern = stride_pattern_of(&view, &far, &instruction->box);
    const struct allocation *const allocation = binding->stores[own];
    if (!allocation || allocation->host)
        return (struct endpoint){NULL, allocation ? allocation->host : plan->stores.items[own].host,
                                 pattern};
    pattern.offset -= allocation->begin;
    return (struct endpoint){allocation->memory, NULL, pattern};
}

cldag_status command_submit(struct runner *runner, const struct binding *binding, uint32_t index,
                            const uint64_t *iterations, const struct submission *submission)
{
    const struct instruction *const instruction = &binding->plan->instructions.items[index];
    if (instruction->operation == OP_LAUNCH)
        return binding->instructions[index].kernel
                   ? submit_launch(binding, index, iterations, submission)
                   : submit_native(runner, binding, index, iterations, submission);
    if (instruction->operation != OP_COPY)
        return queue_barrier(submission);
    const struct endpoint from =
        endpoint_of(binding, instruction, instruction->from, instruction->to);
    const struct endpoint to =
        endpoint_of(binding, instruction, instruction->to, instruction->from);
    return queue_copy(&runner->driver, lane_device(instruction->lane), submission, &from, &to);
}

void command_zero(const struct binding *binding, uint32_t index)
{
    const struct instruction *const instruction = &binding->plan->instructions.items[index];
    const struct endpoint to = endpoint_of(binding, instruction, instruction->to, instruction->to);
    const struct stride_pattern *const pattern = &to.pattern;
    for (size_t plane = 0; to.host && plane < pattern->planes; plane++)
        for (size_t run = 0; run < pattern->runs; run++)
            memset(to.host + pattern->offset + plane * pattern->plane_pitch +
                       run * pattern->run_pitch,
                   0, pattern->run_bytes);
}

bool command_test(const struct binding *binding, uint32_t index)
{
    const struct instruction *const instruction = &binding->plan->instructions.items[index];
    return condition_holds(&binding->plan->tasks.items[instruction->task].condition,
                           binding->stores[instruction->from]->host);
}
