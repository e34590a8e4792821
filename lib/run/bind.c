/* Gives a plan its memory and its kernels, each domain on its own thread. */
#include "opencl/program.h"
#include "run/command.h"

/* Launches in loops get kernel objects of their own, as far as this goes in each domain. */
enum { PRIVATE_KERNEL_LIMIT = 1024 };

/* Pinning a larger mirror would take longer than it is likely to save. */
enum { PINNED_BYTES_LIMIT = 64 << 20 };

struct binder {
    struct runner *runner;
    struct binding *binding;
};

static uint32_t domain_of(const struct runner *runner, uint32_t device)
{
    return runner->driver.machine.devices[device].domain;
}

static cldag_status take_from_pool(allocation_pool *pool, size_t *taken,
                                   struct allocation **allocation)
{
    if (*taken == pool->count) {
        TRY(ARRAY_RESERVE(pool, pool->count + 1));
        TRY(ALLOCATE(&pool->items[pool->count], 1));
        pool->count++;
    }
    *allocation = pool->items[(*taken)++];
    return CLDAG_OK;
}

static cldag_status bind_stores(struct runner *runner, struct binding *binding, uint32_t domain)
{
    size_t scratch_taken[DEVICE_LIMIT] = {0};
    size_t staging_taken[DEVICE_LIMIT] = {0};
    for (size_t i = 0; i < binding->plan->stores.count; i++) {
        const struct store *const store = &binding->plan->stores.items[i];
        struct allocation **const allocation = &binding->stores[i];
        const uint32_t device = store->device;
        if (store->kind == STORE_HOST || domain_of(runner, device) != domain)
            continue;
        if (store->kind == STORE_SLAB) {
            *allocation =
                &runner->slabs_of(binding->plan->buffers.items[store->buffer].handle)[device];
        } else if (store->kind == STORE_SCRATCH) {
            TRY(take_from_pool(&runner->scratch[device], &scratch_taken[device], allocation));
        } else {
            TRY(take_from_pool(&runner->staging[device], &staging_taken[device], allocation));
            TRY(allocation_on_host(&runner->driver, device, *allocation, store->bytes,
                                   store->bytes <= PINNED_BYTES_LIMIT));
        }
    }
    return CLDAG_OK;
}

cldag_status binding_allocate(struct runner *runner, const struct binding *binding, uint32_t domain)
{
    const struct plan *const plan = binding->plan;
    for (size_t i = 0; i < plan->stores.count; i++) {
        const struct store *const store = &plan->stores.items[i];
        if (domain_of(runner, store->device) != domain)
            continue;
        if (store->kind == STORE_SCRATCH)
            TRY(allocation_cover(&runner->driver, store->device, binding->stores[i], 0,
                                 store->bytes, store->bytes));
        if (store->kind != STORE_SLAB)
            continue;
        const int64_t row = plan_row_bytes(plan, store->buffer);
        TRY(allocation_cover(&runner->driver, store->device, binding->stores[i],
                             (size_t)(store->first_row * row), (size_t)(store->end_row * row),
                             (size_t)(plan->buffers.items[store->buffer].extent.end[0] * row)));
    }
    return CLDAG_OK;
}

/* Whether a slab may start after element 0, once it has grown for this plan. */
static bool may_be_shifted(const struct binding *binding, uint32_t store)
{
    return store != NO_INDEX && binding->plan->stores.items[store].first_row > 0 &&
           (!binding->stores[store]->memory || binding->stores[store]->begin > 0);
}

/* Setting the arguments once here finds what the driver refuses before anything has run. */
static cldag_status bind_launch(struct runner *runner, struct binding *binding, uint32_t index)
{
    const struct plan *const plan = binding->plan;
    const struct instruction *const instruction = &plan->instructions.items[index];
    const struct task *const task = &plan->tasks.items[instruction->task];
    const uint32_t device = lane_device(instruction->lane);
    struct bound_instruction *const launch = &binding->instructions[index];
    for (uint32_t i = 0; i < task->argument_count; i++)
        launch->is_wrapped |= may_be_shifted(binding, argument_slab(plan, task, i, device));
    const struct kernel_form form = {task->kernel,
                                     part_view_of(task->kernel, task->dimensions, task->range.end,
                                                  instruction->box.begin, instruction->box.end),
                                     launch->is_wrapped};
    launch->carries_size = form.view.carries_size;
    TRY(launch->is_private
            ? program_private_kernel(&runner->driver, device, &form, &launch->kernel)
            : program_shared_kernel(&runner->driver, device, &form, &launch->kernel));
    return command_set_arguments(binding, index, NULL);
}

static cldag_status bind_domain(void *user, uint32_t domain)
{
    const struct binder *const binder = user;
    const struct plan *const plan = binder->binding->plan;
    TRY(bind_stores(binder->runner, binder->binding, domain));
    for (uint32_t i = 0; i < plan->instructions.count; i++) {
        const struct instruction *const instruction = &plan->instructions.items[i];
        const struct task *const task = &plan->tasks.items[instruction->task];
        if (instruction->operation != OP_LAUNCH || !task->kernel ||
            domain_of(binder->runner, lane_device(instruction->lane)) != domain)
            continue;
        const cldag_status status = bind_launch(binder->runner, binder->binding, i);
        if (status != CLDAG_OK) {
            binder->runner->blame_node(task->node);
            return status;
        }
    }
    return CLDAG_OK;
}

/* The host reads a mirror's value as it submits a launch. And a GPU's driver blocks in a copy of
 * the user's memory, so that must have nothing left to wait for. */
static bool waits_on_host(const struct runner *runner, const struct plan *plan,
                          const struct instruction *instruction)
{
    const struct task *const task = &plan->tasks.items[instruction->task];
    for (uint32_t i = 0; instruction->operation == OP_LAUNCH && i < task->argument_count; i++)
        if (plan_arguments(plan, task)[i].mirror != NO_INDEX)
            return true;
    if (instruction->operation != OP_COPY)
        return !lane_is_queue(instruction->lane);
    return (plan->stores.items[instruction->from].kind == STORE_HOST ||
            plan->stores.items[instruction->to].kind == STORE_HOST) &&
           !runner->driver.machine.devices[lane_device(instruction->lane)].uses_host_memory;
}

/* `looped` counts such launches in each domain. */
static bool keeps_arguments(const struct runner *runner, const struct plan *plan,
                            const struct instruction *in_loop, size_t *looped)
{
    const struct task *const task = &plan->tasks.items[in_loop->task];
    return in_loop->operation == OP_LAUNCH && task->kernel && !task->has_late_values &&
           looped[domain_of(runner, lane_device(in_loop->lane))]++ < PRIVATE_KERNEL_LIMIT;
}

static void survey(const struct runner *runner, struct binding *binding)
{
    const struct plan *const plan = binding->plan;
    double times[LOOP_DEPTH_LIMIT + 1] = {1};
    struct bound_instruction *last[LANE_LIMIT] = {NULL};
    size_t looped[DEVICE_LIMIT] = {0};
    int depth = 0;
    for (size_t i = 0; i < plan->instructions.count; i++) {
        const struct instruction *const instruction = &plan->instructions.items[i];
        if (instruction->operation == OP_LOOP)
            times[depth + 1] = times[depth] * (double)instruction->times;
        depth += (instruction->operation == OP_LOOP) - (instruction->operation == OP_END_LOOP);
        if (instruction->lane == NO_INDEX)
            continue;
        if (instruction->lane != lane_of(0, LANE_CALLS))
            binding->domains |= device_bit(domain_of(runner, lane_device(instruction->lane)));
        binding->uses_lane[instruction->lane] = true;
        if (last[instruction->lane])
            last[instruction->lane]->ends_lane = false;
        last[instruction->lane] = &binding->instructions[i];
        binding->instructions[i].ends_lane = depth == 0;
        binding->instructions[i].is_private =
            depth > 0 && keeps_arguments(runner, plan, instruction, looped);
        binding->commands += times[depth];
        binding->instructions[i].waits_on_host = waits_on_host(runner, plan, instruction);
    }
    ARRAY_EACH (const struct store, store, &plan->stores)
        if (store->kind != STORE_HOST)
            binding->domains |= device_bit(domain_of(runner, store->device));
}

cldag_status runner_bind(struct runner *runner, const struct plan *plan, struct binding *binding)
{
    *binding = (struct binding){.plan = plan};
    TRY(ALLOCATE(&binding->stores, plan->stores.count));
    TRY(ALLOCATE(&binding->instructions, plan->instructions.count));
    survey(runner, binding);
    return team_run(&runner->team, binding->domains, bind_domain,
                    &(struct binder){runner, binding});
}

void binding_free(struct binding *binding)
{
    for (size_t i = 0; binding->instructions && i < binding->plan->instructions.count; i++)
        if (binding->instructions[i].is_private)
            kernel_release(binding->instructions[i].kernel);
    free(binding->stores);
    free(binding->instructions);
}
