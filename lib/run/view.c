#include "run/view.h"

#include "source/kernel.h"

void window_aim(const struct binding *binding, uint32_t window)
{
    const struct store *const store = &binding->plan->stores.items[window];
    *binding->stores[window].allocation = allocation_within(
        binding->stores[store->arena].allocation, store->offset,
        plan_row_range(binding->plan, store->buffer, store->first_row, store->end_row));
}

static uint32_t window_at(const struct plan *plan, const struct instruction *launch,
                          uint32_t position)
{
    return plan->windows.items[launch->windows - 1 + position];
}

/* Constant memory is far smaller than an arena. */
bool takes_whole_memory(const struct task *task, uint32_t position)
{
    const struct kernel *const kernel = task->kernel;
    return !kernel || !kernel->can_be_wrapped ||
           kernel->parameters.items[position].kind == PARAMETER_CONSTANT;
}

bool launch_needs_views(const struct plan *plan, const struct instruction *launch)
{
    const struct task *const task = &plan->tasks.items[launch->task];
    for (uint32_t i = 0;
         launch->operation == OP_LAUNCH && launch->windows && i < task->argument_count; i++)
        if (window_at(plan, launch, i) != NO_INDEX && takes_whole_memory(task, i))
            return true;
    return false;
}

cldag_status views_open(const struct binding *binding, const struct instruction *launch,
                        view_list *views)
{
    const struct plan *const plan = binding->plan;
    for (uint32_t i = 0; i < plan->tasks.items[launch->task].argument_count; i++) {
        const uint32_t window = window_at(plan, launch, i);
        if (window == NO_INDEX)
            continue;
        struct allocation *const own = binding->stores[window].allocation;
        /* An earlier argument may have the same window. */
        if (!own->borrows_memory)
            continue;
        TRY(ARRAY_RESERVE(views, views->count + 1));
        TRY(allocation_view(own, own));
        views->items[views->count++] = *own;
    }
    return CLDAG_OK;
}

void views_close(const struct binding *binding, const struct instruction *launch)
{
    for (uint32_t i = 0; i < binding->plan->tasks.items[launch->task].argument_count; i++)
        if (window_at(binding->plan, launch, i) != NO_INDEX)
            window_aim(binding, window_at(binding->plan, launch, i));
}
