/* Gives a plan its memory and its kernels, each domain on its own thread. */
#include "run/command.h"
#include "run/merged.h"
#include "run/stores.h"
#include "run/view.h"

/* Launches in loops get kernel objects of their own, as far as this goes in each domain. */
enum { PRIVATE_KERNEL_LIMIT = 1024 };

struct binder {
    struct runner *runner;
    struct binding *binding;
};

static bool has_same_sizes(const struct plan *plan, const struct task *a, const struct task *b)
{
    for (uint32_t i = 0; i < a->argument_count; i++)
        if (plan_argument(plan, a, i)->size != plan_argument(plan, b, i)->size)
            return false;
    return true;
}

/* Setting the arguments once here finds what the driver refuses before anything has run. That is
 * known already if the launch is like the `previous` one, which may be NO_INDEX. */
static cldag_status bind_launch(struct runner *runner, struct binding *binding, uint32_t index,
                                uint32_t previous)
{
    const struct plan *const plan = binding->plan;
    const struct instruction *const instruction = &plan->instructions.items[index];
    const struct task *const task = &plan->tasks.items[instruction->task];
    const uint32_t device = lane_device(instruction->lane);
    struct bound_instruction *const launch = &binding->instructions[index];
    struct merged_form merged;
    const struct kernel_form form = launch_form(plan, instruction, launch->needs_views, &merged);
    launch->is_wrapped = form.is_wrapped;
    launch->carries_size = form.view.carries_size;
    TRY(launch->is_private
            ? program_private_kernel(&runner->driver, device, &form, &launch->kernel)
            : program_shared_kernel(&runner->driver, device, &form, &launch->kernel));
    launch->is_private &= launch->kernel != nullptr;
    if (!launch->kernel)
        return CLDAG_OK;
    if (previous != NO_INDEX && !instruction->merge &&
        binding->instructions[previous].kernel == launch->kernel &&
        has_same_sizes(plan, task, &plan->tasks.items[plan->instructions.items[previous].task]))
        return CLDAG_OK;
    return command_set_arguments(binding, index, nullptr);
}

/* Members that go one by one are wrapped or not each for itself. */
static void note_whole(struct binding *binding, const struct instruction *launch,
                       const struct bound_instruction *bound)
{
    const struct plan *const plan = binding->plan;
    if (bound->kernel && launch->merge &&
        (bound->is_wrapped || launch_merge(plan, launch)->is_batch))
        return;
    for (uint32_t m = 0; m < member_count(plan, launch); m++) {
        const struct instruction member = member_at(plan, launch, m);
        const struct task *const task = &plan->tasks.items[member.task];
        for (uint32_t i = 0; i < task->argument_count; i++) {
            const uint32_t store = launch_store(plan, &member, i);
            if (store != NO_INDEX &&
                (!bound->kernel || !bound->is_wrapped || takes_whole_memory(task, i)))
                binding->stores[store].is_passed_whole = true;
        }
    }
}

static cldag_status bind_domain(void *user, uint32_t domain)
{
    const struct binder *const binder = user;
    const struct plan *const plan = binder->binding->plan;
    TRY(bind_stores(binder->runner, binder->binding, domain));
    for (uint32_t i = 0, previous = NO_INDEX; i < plan->instructions.count; i++) {
        const struct instruction *const instruction = &plan->instructions.items[i];
        const struct task *const task = &plan->tasks.items[instruction->task];
        if (instruction->operation != OP_LAUNCH ||
            runner_domain(binder->runner, lane_device(instruction->lane)) != domain)
            continue;
        const cldag_status status =
            task->kernel ? bind_launch(binder->runner, binder->binding, i, previous) : CLDAG_OK;
        note_whole(binder->binding, instruction, &binder->binding->instructions[i]);
        previous = i;
        if (status != CLDAG_OK) {
            (void)driver_blame(&binder->runner->driver, lane_device(instruction->lane), status);
            blame_members(binder->binding, instruction);
            return status;
        }
    }
    return CLDAG_OK;
}

/* The host reads a mirror's value as it submits a launch. And a GPU's driver blocks in a copy of
 * unpinned memory, so that must have nothing left to wait for. */
static bool waits_on_host(const struct runner *runner, const struct plan *plan,
                          const struct instruction *instruction)
{
    const struct task *const task = &plan->tasks.items[instruction->task];
    for (uint32_t i = 0;
         instruction->operation == OP_LAUNCH && task->has_late_values && i < task->argument_count;
         i++)
        if (plan_argument(plan, task, i)->mirror != NO_INDEX)
            return true;
    if (instruction->operation != OP_COPY || !lane_is_queue(instruction->lane))
        return !lane_is_queue(instruction->lane);
    return copy_is_pageable(plan, &runner->driver.machine, instruction);
}

static bool reaches_out(const struct runner *runner, const struct plan *plan,
                        const struct instruction *instruction)
{
    for (int end = 0; instruction->operation == OP_COPY && end < 2; end++) {
        const struct store *const store =
            &plan->stores.items[end ? instruction->to : instruction->from];
        if (store->kind == STORE_SLAB && runner_domain(runner, store->device) !=
                                             runner_domain(runner, lane_device(instruction->lane)))
            return true;
    }
    return false;
}

/* `looped` counts such launches in each domain. */
static bool keeps_arguments(const struct runner *runner, const struct plan *plan,
                            const struct instruction *in_loop, size_t *looped)
{
    const struct task *const task = &plan->tasks.items[in_loop->task];
    return in_loop->operation == OP_LAUNCH && task->kernel && !task->has_late_values &&
           looped[own_slot(runner_domain(runner, lane_device(in_loop->lane)))]++ <
               PRIVATE_KERNEL_LIMIT;
}

/* Of a run, each with its loops' counts: at most, and as expected. */
static void count_commands(struct binding *binding)
{
    const struct plan *const plan = binding->plan;
    double most[LOOP_DEPTH_LIMIT + 1] = {1};
    double expected[LOOP_DEPTH_LIMIT + 1] = {1};
    int depth = 0;
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions) {
        if (instruction->operation == OP_LOOP) {
            most[depth + 1] = most[depth] * (double)instruction->times;
            expected[depth + 1] =
                expected[depth] *
                loop_expected_times(&plan->tasks.items[instruction->task], instruction->times);
        }
        depth += (instruction->operation == OP_LOOP) - (instruction->operation == OP_END_LOOP);
        binding->commands += instruction->lane == NO_INDEX ? 0 : most[depth];
        binding->expected_commands += instruction->lane == NO_INDEX ? 0 : expected[depth];
    }
}

/* `last` has a NULL for each lane. */
static void survey(const struct runner *runner, struct binding *binding,
                   struct bound_instruction **last)
{
    const struct plan *const plan = binding->plan;

    size_t looped[OWN_DEVICE_LIMIT] = {};
    int depth = 0;
    for (size_t i = 0; i < plan->instructions.count; i++) {
        const struct instruction *const instruction = &plan->instructions.items[i];
        depth += (instruction->operation == OP_LOOP) - (instruction->operation == OP_END_LOOP);
        if (instruction->lane == NO_INDEX)
            continue;
        if (instruction->lane != lane_of(0, LANE_CALLS))
            device_set_add(&binding->domains,
                           runner_domain(runner, lane_device(instruction->lane)));
        binding->uses_lane[instruction->lane] = true;
        if (last[instruction->lane])
            last[instruction->lane]->ends_lane = false;
        last[instruction->lane] = &binding->instructions[i];
        binding->instructions[i].ends_lane = depth == 0;
        binding->instructions[i].needs_views = launch_needs_views(plan, instruction);
        binding->instructions[i].is_private = depth > 0 && !binding->instructions[i].needs_views &&
                                              keeps_arguments(runner, plan, instruction, looped);
        binding->instructions[i].may_be_checked =
            checker_covers(&runner->checker, plan, instruction);
        binding->instructions[i].reaches_out = reaches_out(runner, plan, instruction);
        binding->instructions[i].waits_on_host = waits_on_host(runner, plan, instruction);
    }
    ARRAY_EACH (const struct store, store, &plan->stores)
        if (store->kind != STORE_HOST && machine_owns(&runner->driver.machine, store->device))
            device_set_add(&binding->domains, runner_domain(runner, store->device));
}

cldag_status runner_bind(struct runner *runner, const struct plan *plan, struct binding *binding)
{
    *binding = (struct binding){.runner = runner, .plan = plan, .number = ++runner->bindings};
    TRY(ALLOCATE(&binding->stores, plan->stores.count));
    TRY(ALLOCATE(&binding->instructions, plan->instructions.count));
    size_t windows = 0;
    ARRAY_EACH (const struct store, store, &plan->stores)
        windows += store->kind == STORE_WINDOW;
    if (windows > 0)
        TRY(ALLOCATE(&binding->windows, windows));
    TRY(ALLOCATE(&binding->last_batches, runner->driver.machine.domain_count));
    count_commands(binding);
    TRY(ALLOCATE(&binding->uses_lane, plan_lane_count(plan)));
    struct bound_instruction **last;
    TRY(ALLOCATE(&last, plan_lane_count(plan)));
    survey(runner, binding, last);
    free(last);
    return team_run(&runner->team, &binding->domains, bind_domain,
                    &(struct binder){runner, binding});
}

void binding_free(struct binding *binding)
{
    for (size_t i = 0; binding->instructions && i < binding->plan->instructions.count; i++)
        if (binding->instructions[i].is_private)
            kernel_release(binding->instructions[i].kernel);
    free(binding->uses_lane);
    free(binding->stores);
    free(binding->windows);
    free(binding->last_batches);
    free(binding->instructions);
}
