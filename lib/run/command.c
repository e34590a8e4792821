#include "run/command.h"

#include "base/clock.h"
#include "run/merged.h"

const struct allocation *bound_argument(const struct binding *binding,
                                        const struct instruction *launch, uint32_t position)
{
    static const struct allocation none;
    const uint32_t store = launch_store(binding->plan, launch, position);
    return store == NO_INDEX ? &none : binding->stores[store].allocation;
}

void blame_members(const struct binding *binding, const struct instruction *instruction)
{
    const struct plan *const plan = binding->plan;
    const uint32_t count = member_count(plan, instruction);
    if (count > 1) {
        binding->runner->blame_node(
            plan->tasks.items[member_at(plan, instruction, count - 1).task].node);
        error_prefix("in one launch of %u nodes, up to", count);
    }
    binding->runner->blame_node(plan->tasks.items[instruction->task].node);
}

const void *argument_value(const struct binding *binding, const struct task_argument *argument,
                           uint64_t iteration, union late_value *late)
{
    if (argument->mirror != NO_INDEX)
        return binding->stores[argument->mirror].allocation->host;
    if (!argument->index)
        return argument->value;
    progression_write(argument->index, iteration, late);
    return late;
}

/* Sets those of one task from the parameter `*next` on, and moves that past them. */
static cldag_status set_arguments(const struct binding *binding, const struct instruction *launch,
                                  const struct bound_instruction *bound,
                                  const struct allocation *const *stand_ins,
                                  const uint64_t *iterations, uint32_t *next)
{
    const struct task *const task = &binding->plan->tasks.items[launch->task];
    const uint32_t first = *next;
    *next += task->argument_count;
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const struct task_argument *const argument = plan_argument(binding->plan, task, i);
        cldag_status status = CLDAG_OK;
        union late_value late;
        if (argument->buffer != NO_INDEX) {
            const struct allocation *const slab =
                stand_ins ? stand_ins[i] : bound_argument(binding, launch, i);
            const uint64_t origin = allocation_origin(slab);
            status = kernel_set_argument(bound->kernel, first + i, sizeof(cl_mem), &slab->memory);
            if (status == CLDAG_OK && bound->is_wrapped)
                status = kernel_set_argument(bound->kernel, (*next)++, sizeof origin, &origin);
        } else if (iterations || (!argument->index && argument->mirror == NO_INDEX)) {
            status = kernel_set_argument(
                bound->kernel, first + i, argument->size,
                argument_value(binding, argument, argument->index ? iterations[i] : 0, &late));
        }
        if (status != CLDAG_OK) {
            kernel_blame_argument(task->kernel, i);
            return status;
        }
    }
    return CLDAG_OK;
}

cldag_status command_set_arguments(const struct binding *binding, uint32_t index,
                                   const uint64_t *iterations)
{
    const struct plan *const plan = binding->plan;
    const struct instruction *const launch = &plan->instructions.items[index];
    const struct bound_instruction *const bound = &binding->instructions[index];
    uint32_t next = 0;
    if (!launch->merge)
        return set_arguments(binding, launch, bound, nullptr, iterations, &next);
    if (launch_merge(plan, launch)->is_batch)
        return merged_set_batch(binding, launch, bound->kernel);
    for (uint32_t i = 0; i < member_count(plan, launch); i++) {
        const struct instruction member = member_at(plan, launch, i);
        TRY(set_arguments(binding, &member, bound, nullptr, nullptr, &next));
    }
    return CLDAG_OK;
}

static cldag_status launch_range(const struct plan *plan, const struct instruction *launch,
                                 const struct bound_instruction *bound,
                                 const struct submission *submission)
{
    const struct task *const task = &plan->tasks.items[launch->task];
    const bool is_batch = launch->merge && launch_merge(plan, launch)->is_batch;
    struct launch_range range = {.dimensions =
                                     (cl_uint)task->dimensions + (bound->carries_size || is_batch)};
    for (int d = 0; d < DIMENSIONS; d++) {
        range.offset[d] = (size_t)(launch->box.begin[d] - offset_bias(launch->box.begin[d]));
        range.size[d] = (size_t)box_size(&launch->box, d);
        range.local[d] = launch->local[d];
    }
    for (int d = 0; d < task->dimensions && bound->carries_size; d++)
        if (box_size(&launch->box, d) != task->range->end[d])
            range.offset[task->dimensions] = (size_t)task->range->end[d];
    if (is_batch)
        range.size[task->dimensions] = member_count(plan, launch);
    return queue_launch(submission, bound->kernel, &range);
}

cldag_status command_launch_alone(const struct binding *binding, const struct instruction *member,
                                  const struct allocation *const *stand_ins,
                                  const uint64_t *iterations, const struct submission *submission)
{
    const struct plan *const plan = binding->plan;
    struct merged_form unused;
    struct kernel_form form = launch_form(plan, member, false, &unused);
    form.is_wrapped = false;
    for (uint32_t i = 0; i < plan->tasks.items[member->task].argument_count; i++) {
        const struct allocation *const memory =
            stand_ins ? stand_ins[i] : bound_argument(binding, member, i);
        form.is_wrapped |= memory && allocation_origin(memory) != 0;
    }
    struct bound_instruction bound = {.is_wrapped = form.is_wrapped,
                                      .carries_size = form.view.carries_size};
    TRY(program_shared_kernel(&binding->runner->driver, lane_device(member->lane), &form,
                              &bound.kernel));
    TRY(set_arguments(binding, member, &bound, stand_ins, iterations, &(uint32_t){}));
    return launch_range(plan, member, &bound, submission);
}

/* For a merged kernel that the driver would not have, and to check members on the data that earlier
 * ones leave. */
static cldag_status submit_members(struct runner *runner, const struct binding *binding,
                                   const struct instruction *launch, bool checks,
                                   struct submission submission)
{
    const struct plan *const plan = binding->plan;
    cl_event *const event = submission.event;
    for (uint32_t i = 0; i < member_count(plan, launch); i++) {
        const struct instruction member = member_at(plan, launch, i);
        const cldag_status status =
            checks ? checker_try(runner, binding, &member, nullptr, &submission) : CLDAG_OK;
        if (status != CLDAG_OK) {
            runner->blame_node(plan->tasks.items[member.task].node);
            return status;
        }
        submission.event = i + 1 == member_count(plan, launch) ? event : nullptr;
        TRY(command_launch_alone(binding, &member, nullptr, nullptr, &submission));
        submission = (struct submission){.queue = submission.queue};
    }
    return CLDAG_OK;
}

static cldag_status submit_launch(struct runner *runner, const struct binding *binding,
                                  const struct command *command,
                                  const struct submission *submission)
{
    const struct instruction *const launch = &binding->plan->instructions.items[command->index];
    const struct bound_instruction *const bound = &binding->instructions[command->index];
    if (launch->merge && (command->is_checked || !bound->kernel))
        return submit_members(runner, binding, launch, command->is_checked, *submission);
    if (command->is_checked)
        TRY(checker_try(runner, binding, launch, command->iterations, submission));
    if (command->is_checked && command->checked_at)
        *command->checked_at = clock_nanoseconds();
    if (!bound->is_private)
        TRY(command_set_arguments(binding, command->index, command->iterations));
    return launch_range(binding->plan, launch, bound, submission);
}

/* The function's commands go between two stamps, or else two barriers as far as those are needed.
 */
static cldag_status submit_native(struct runner *runner, const struct binding *binding,
                                  uint32_t index, const uint64_t *iterations,
                                  const struct submission *submission, cl_event *stamp)
{
    const uint32_t device = lane_device(binding->plan->instructions.items[index].lane);
    const struct submission before = {submission->queue, submission->wait_count, submission->waits,
                                      stamp};
    const struct submission after = {submission->queue, 0, nullptr, submission->event};
    if (stamp || before.wait_count > 0)
        TRY(stamp ? queue_stamp(&runner->driver, device, &before) : queue_barrier(&before));
    TRY(function_call(runner, binding, index, iterations, submission->queue));
    if (stamp)
        return queue_stamp(&runner->driver, device, &after);
    return after.event ? queue_barrier(&after) : CLDAG_OK;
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
    const struct allocation *const allocation = binding->stores[own].allocation;
    if (!allocation)
        return (struct endpoint){nullptr, plan->stores.items[own].host, pattern};
    pattern.offset -= allocation_origin(allocation);
    return (struct endpoint){allocation->is_on_device ? allocation->memory : nullptr,
                             allocation->host, pattern};
}

cldag_status command_submit(struct runner *runner, const struct binding *binding,
                            const struct command *command, const struct submission *submission)
{
    const uint32_t index = command->index;
    const struct instruction *const instruction = &binding->plan->instructions.items[index];
    if (command->stamp && instruction->merge)
        TRY(queue_stamp(&runner->driver, lane_device(instruction->lane),
                        &(struct submission){submission->queue, submission->wait_count,
                                             submission->waits, command->stamp}));
    if (instruction->operation == OP_LAUNCH)
        return binding->plan->tasks.items[instruction->task].kernel
                   ? submit_launch(runner, binding, command, submission)
                   : submit_native(runner, binding, index, command->iterations, submission,
                                   command->stamp);
    if (instruction->operation != OP_COPY)
        return queue_barrier(submission);
    struct endpoint from = endpoint_of(binding, instruction, instruction->from, instruction->to);
    const struct endpoint to =
        endpoint_of(binding, instruction, instruction->to, instruction->from);
    /* An exposed slab of another context is plain host memory to this one. */
    if (binding->instructions[index].reaches_out && to.memory)
        from.memory = nullptr;
    return queue_copy(&runner->driver, lane_device(instruction->lane), submission, &from, &to);
}

/* A device's number among those of its rank. */
static uint32_t place_in_rank(const struct machine *machine, uint32_t device)
{
    uint32_t first = device;
    while (first > 0 && machine->devices[first - 1].rank == machine->devices[device].rank)
        first--;
    return device - first;
}

/* Each pair of devices has a tag, since their threads keep only their own messages in order. */
cldag_status command_post(const struct binding *binding, uint32_t index, void **message)
{
    enum { TAGS_PER_SENDER = 64 };
    const struct instruction *const instruction = &binding->plan->instructions.items[index];
    const struct machine *const machine = &binding->runner->driver.machine;
    *message = nullptr;
    if (instruction->operation == OP_MARK)
        return CLDAG_OK;
    const bool is_send = instruction->operation == OP_SEND;
    const uint32_t from = is_send ? lane_device(instruction->lane) : instruction->from;
    const uint32_t to = is_send ? instruction->to : lane_device(instruction->lane);
    const uint32_t staging = is_send ? instruction->from : instruction->to;
    return network_post(
        binding->runner->network, is_send,
        staging == NO_INDEX ? nullptr : binding->stores[staging].allocation->host,
        staging == NO_INDEX
            ? 0
            : (size_t)plan_box_bytes(binding->plan, instruction->buffer, &instruction->box),
        machine->devices[is_send ? to : from].rank,
        place_in_rank(machine, from) * TAGS_PER_SENDER + place_in_rank(machine, to), message);
}

void command_write_on_host(const struct binding *binding, uint32_t index)
{
    const struct instruction *const instruction = &binding->plan->instructions.items[index];
    const bool is_copy = instruction->operation == OP_COPY;
    const uint32_t source = is_copy ? instruction->from : instruction->to;
    const struct endpoint from = endpoint_of(binding, instruction, source, instruction->to);
    const struct endpoint to = endpoint_of(binding, instruction, instruction->to, source);
    copy_on_host(is_copy ? &from : nullptr, &to);
}

void command_copy_on_host(const struct binding *binding, uint32_t index, struct copier *copier,
                          struct time_span *span)
{
    const struct instruction *const copy = &binding->plan->instructions.items[index];
    struct endpoint from = {};
    struct endpoint to = {};
    /* A mark is a copy of nothing. */
    if (copy->operation == OP_COPY) {
        from = endpoint_of(binding, copy, copy->from, copy->to);
        to = endpoint_of(binding, copy, copy->to, copy->from);
    }
    copier_submit(copier, &from, &to, span);
}

bool command_test(const struct binding *binding, uint32_t index)
{
    const struct instruction *const instruction = &binding->plan->instructions.items[index];
    return condition_holds(binding->plan->tasks.items[instruction->task].condition,
                           binding->stores[instruction->from].allocation->host);
}
