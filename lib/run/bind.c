/* Gives a plan its memory and its kernels, each domain on its own thread. */
#include "opencl/program.h"
#include "run/command.h"

/* Launches in loops get kernel objects of their own, as far as this goes in each domain. */
enum { PRIVATE_KERNEL_LIMIT = 1024 };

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

static cldag_status bind_slab(struct runner *runner, const struct plan *plan,
                              const struct store *store, struct allocation **allocation)
{
    const struct plan_buffer *const buffer = &plan->buffers.items[store->buffer];
    const int64_t row = plan_row_bytes(plan, store->buffer);
    *allocation = &runner->slabs_of(buffer->handle)[store->device];
    return allocation_cover(&runner->driver, store->device, *allocation,
                            (size_t)(store->first_row * row), (size_t)(store->end_row * row),
                            (size_t)(buffer->extent.end[0] * row));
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
            TRY(bind_slab(runner, binding->plan, store, allocation));
        } else if (store->kind == STORE_SCRATCH) {
            TRY(take_from_pool(&runner->scratch[device], &scratch_taken[device], allocation));
            TRY(allocation_cover(&runner->driver, device, *allocation, 0, store->bytes,
                                 store->bytes));
        } else {
            TRY(take_from_pool(&runner->staging[device], &staging_taken[device], allocation));
            TRY(allocation_pin(&runner->driver, device, *allocation, store->bytes));
        }
    }
    return CLDAG_OK;
}

/* Setting the arguments once here finds what the driver refuses before anything has run. */
static cldag_status bind_launch(struct runner *runner, struct binding *binding, uint32_t index)
{
    const struct plan *const plan = binding->plan;
    const struct instruction *const instruction = &plan->instructions.items[index];
    const struct task *const task = &plan->tasks.items[instruction->task];
    const uint32_t device = lane_device(instruction->lane);
    struct bound_launch *const launch = &binding->launches[index];
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const uint32_t buffer = plan->arguments.items[task->first_argument + i].buffer;
        launch->is_wrapped |= buffer != NO_INDEX && bound_slab(binding, buffer, device)->begin > 0;
    }
    const struct kernel_form form = {task->kernel,
                                     part_view_of(task->kernel, task->dimensions, task->range.end,
                                                  instruction->box.begin, instruction->box.end),
                                     launch->is_wrapped};
    launch->carries_size = form.view.carries_size;
    TRY(launch->is_private
            ? program_private_kernel(&runner->driver, device, &form, &launch->kernel)
            : program_shared_kernel(&runner->driver, device, &form, &launch->kernel));
    return command_set_arguments(binding, index);
}

static cldag_status bind_domain(void *user, uint32_t domain)
{
    const struct binder *const binder = user;
    const struct plan *const plan = binder->binding->plan;
    TRY(bind_stores(binder->runner, binder->binding, domain));
    int depth = 0;
    size_t looped = 0;
    for (uint32_t i = 0; i < plan->instructions.count; i++) {
        const struct instruction *const instruction = &plan->instructions.items[i];
        depth += (instruction->operation == OP_LOOP) - (instruction->operation == OP_END_LOOP);
        if (instruction->operation != OP_LAUNCH ||
            domain_of(binder->runner, lane_device(instruction->lane)) != domain)
            continue;
        binder->binding->launches[i].is_private = depth > 0 && looped++ < PRIVATE_KERNEL_LIMIT;
        const cldag_status status = bind_launch(binder->runner, binder->binding, i);
        if (status != CLDAG_OK) {
            binder->runner->blame_node(plan->tasks.items[instruction->task].node);
            return status;
        }
    }
    return CLDAG_OK;
}

cldag_status runner_bind(struct runner *runner, const struct plan *plan, struct binding *binding)
{
    *binding = (struct binding){.plan = plan};
    TRY(ALLOCATE(&binding->stores, plan->stores.count));
    TRY(ALLOCATE(&binding->launches, plan->instructions.count));
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions)
        if (instruction->lane != NO_INDEX)
            binding->domains |= device_bit(domain_of(runner, lane_device(instruction->lane)));
    return team_run(&runner->team, binding->domains, bind_domain,
                    &(struct binder){runner, binding});
}

void binding_free(struct binding *binding)
{
    for (size_t i = 0; binding->launches && i < binding->plan->instructions.count; i++)
        if (binding->launches[i].is_private)
            kernel_release(binding->launches[i].kernel);
    free(binding->stores);
    free(binding->launches);
}
