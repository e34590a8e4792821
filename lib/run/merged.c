#include "run/merged.h"

#include "run/command.h"
#include "run/stores.h"

#include <string.h>

/* Fused kernels share one view, which must serve the most observant of them. */
struct kernel_form launch_form(const struct plan *plan, const struct instruction *launch,
                               bool has_views, struct merged_form *merged)
{
    const struct task *const task = &plan->tasks.items[launch->task];
    const struct merge *const merge = launch_merge(plan, launch);
    const bool is_batch = merge && merge->is_batch;
    struct kernel_form form = {.kernel = task->kernel,
                               .merged = merge ? merged : nullptr,
                               .group_items =
                                   (size_t)launch->local[0] * launch->local[1] * launch->local[2]};
    unsigned traits = 0;
    merged->count = is_batch ? 1 : member_count(plan, launch);
    for (uint32_t i = 0; i < merged->count; i++) {
        const struct instruction member = member_at(plan, launch, i);
        merged->kernels[i] = plan->tasks.items[member.task].kernel;
        traits |= merged->kernels[i]->traits;
        form.is_wrapped |=
            !is_batch &&
            launch_is_shifted(plan, &member, has_views || !merged->kernels[i]->can_be_wrapped);
    }
    merged->is_batch = is_batch;
    merged->has_barriers = merge && (merge->has_barriers || merge->is_on_gpu);
    merged->has_origins = form.is_wrapped;
    form.view = part_view_of(traits, task->dimensions, task->range->end, launch->box.begin,
                             launch->box.end);
    if (is_batch)
        form.view.dimensions = task->dimensions;
    return form;
}

/* NULL unless the argument is reached through a lodging. */
static const struct tenant *lodger(const struct binding *binding, const struct instruction *member,
                                   uint32_t position)
{
    const uint32_t store = launch_store(binding->plan, member, position);
    return store != NO_INDEX && binding->plan->stores.items[store].is_lodged
               ? binding->stores[store].tenant
               : nullptr;
}

static void write_words(const struct binding *binding, const struct instruction *launch,
                        uint64_t *word)
{
    const struct plan *const plan = binding->plan;
    for (uint32_t m = 0; m < member_count(plan, launch); m++) {
        const struct instruction member = member_at(plan, launch, m);
        const struct task *const task = &plan->tasks.items[member.task];
        for (uint32_t i = 0; i < task->argument_count; i++, word++) {
            const struct task_argument *const argument = plan_argument(plan, task, i);
            if (argument->value)
                memcpy(word, argument->value, argument->size);
            else if (lodger(binding, &member, i))
                *word = lodger(binding, &member, i)->offset;
        }
    }
}

cldag_status merged_write_table(struct residence *residence, const struct binding *binding)
{
    const struct plan *const plan = binding->plan;
    if (residence->table_owner == binding->number)
        return CLDAG_OK;
    size_t bytes = 0;
    ARRAY_EACH (const struct store, store, &plan->stores)
        bytes +=
            store->kind == STORE_TABLE && store->device == residence->device ? store->bytes : 0;
    uint64_t *words;
    TRY(ALLOCATE(&words, bytes / sizeof *words));
    ARRAY_EACH (const struct instruction, launch, &plan->instructions)
        if (launch->merge && launch_merge(plan, launch)->is_batch &&
            lane_device(launch->lane) == residence->device)
            write_words(binding, launch, words + launch_merge(plan, launch)->first_word);
    const cldag_status status =
        allocation_take_over(residence->driver, residence->device, &residence->table,
                             &(struct allocation){.bytes = {0, bytes}, .host = (char *)words});
    free(words);
    residence->table_owner = status == CLDAG_OK ? binding->number : 0;
    return driver_blame(residence->driver, residence->device, status);
}

/* Lodged slabs all come through their lodging. */
static bool takes_same_memory(const struct binding *binding, const struct instruction *a,
                              const struct instruction *b)
{
    const struct plan *const plan = binding->plan;
    const struct task *const task = &plan->tasks.items[a->task];
    for (uint32_t i = 0; i < task->argument_count; i++)
        if (plan_argument(plan, task, i)->size !=
                plan_argument(plan, &plan->tasks.items[b->task], i)->size ||
            (launch_store(plan, a, i) != launch_store(plan, b, i) &&
             !(lodger(binding, a, i) && lodger(binding, b, i))))
            return false;
    return a->lane == b->lane;
}

cldag_status merged_set_batch(const struct binding *binding, const struct instruction *launch,
                              cl_kernel kernel)
{
    const struct plan *const plan = binding->plan;
    const struct task *const task = &plan->tasks.items[launch->task];
    const uint64_t first_word = launch_merge(plan, launch)->first_word;
    const struct residence *const residence =
        &binding->runner->residences[lane_device(launch->lane)];
    struct last_batch *const last =
        &binding->last_batches[runner_domain(binding->runner, residence->device)];
    TRY(kernel_set_argument(kernel, 1, sizeof first_word, &first_word));
    if (last->kernel == kernel && takes_same_memory(binding, last->launch, launch))
        return CLDAG_OK;
    *last = (struct last_batch){kernel, launch};
    TRY(kernel_set_argument(kernel, 0, sizeof(cl_mem), &residence->table.memory));
    uint32_t next = 2;
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const struct task_argument *const argument = plan_argument(plan, task, i);
        if (argument->buffer == NO_INDEX) {
            if (!argument->value)
                TRY(kernel_set_argument(kernel, next++, argument->size, nullptr));
            continue;
        }
        const struct tenant *const tenant = lodger(binding, launch, i);
        const struct allocation *const memory = tenant && tenant->lodging
                                                    ? &tenant->lodging->allocation
                                                    : bound_argument(binding, launch, i);
        const uint64_t origin = allocation_origin(memory);
        TRY(kernel_set_argument(kernel, next++, sizeof(cl_mem), &memory->memory));
        TRY(kernel_set_argument(kernel, next++, sizeof origin, &origin));
    }
    return CLDAG_OK;
}
