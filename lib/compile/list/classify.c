/* A class is a kernel with its range, its buffers' size and, if it has loops, its constants. A
 * kernel that comes in many such variants has the later ones classed by rough size alone. */
#include "base/hash.h"
#include "base/numbering.h"
#include "compile/compiler.h"
#include "plan/predict.h"
#include "source/traits.h"
#include "source/wrapper.h"

#include <math.h>

enum {
    VARIANT_LIMIT = 16,
    ITEM_BYTES = 8, /* the least that a work-item is guessed to cost */
    LOOP_FACTOR = 8
};

struct classifier {
    struct compiler *compiler;
    struct numbering classes, kernels, functions;
    ARRAY(uint32_t) variants; /* of each kernel */
};

static bool may_be_long(const struct task *task)
{
    return !task->kernel || task_has_trait(task, TRAIT_LOOPS);
}

static uint64_t hash_variant(const struct plan *plan, const struct task *task, uint64_t kernel)
{
    int64_t facts[2 * DIMENSIONS + 1] = {};
    memcpy(facts + 1, task->range->end, sizeof task->range->end);
    memcpy(facts + 1 + DIMENSIONS, task->local, sizeof task->range->end);
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const struct task_argument *const argument = plan_argument(plan, task, i);
        if (argument->buffer != NO_INDEX)
            facts[0] += box_volume(&plan->buffers.items[argument->buffer].extent) % INT32_MAX;
        else if (may_be_long(task) && task_node(task)->launch.arguments[i]->type)
            kernel = hash_bytes(kernel, argument->value, argument->size);
    }
    return hash_bytes(kernel, facts, sizeof facts);
}

static cldag_status add_class(struct compiler *compiler, const struct task *task, uint64_t subject,
                              uint64_t kernel)
{
    struct plan *const plan = compiler->plan;
    TRY(plan_task_accesses(plan, task, task->range, NO_INDEX, &compiler->accesses));
    double bytes = 0;
    ARRAY_EACH (const struct access, access, &compiler->accesses)
        bytes += (double)plan_box_bytes(plan, access->buffer, &access->box);
    const double items = (double)box_volume(task->range);
    struct cost_class added = {
        .subject = subject,
        .kernel = kernel,
        .item_bytes = fmax(bytes / items, ITEM_BYTES) * (may_be_long(task) ? LOOP_FACTOR : 1),
        .group_items = fmax((double)(task->local[0] * task->local[1] * task->local[2]), 1),
        .items = items,
        .can_merge = task->kernel && kernel_can_merge(task->kernel),
        .is_function = !task->kernel,
        .may_be_long = may_be_long(task)};
    return ARRAY_PUSH(&plan->costs.classes, added);
}

/* A function's address differs between processes, so it is known by when it first appears. */
static cldag_status hash_kernel(struct classifier *classifier, const struct task *task,
                                uint64_t *hash)
{
    uint32_t number = 0;
    bool is_new;
    if (!task->kernel)
        TRY(numbering_get(&classifier->functions, (uintptr_t)task->function, 0, &number, &is_new));
    *hash = task->kernel ? task_kernel(task)->hash : hash_number(task->argument_count, number);
    return CLDAG_OK;
}

static cldag_status find_class(struct classifier *classifier, struct task *task)
{
    uint64_t kernel;
    TRY(hash_kernel(classifier, task, &kernel));
    uint64_t subject = hash_variant(classifier->compiler->plan, task, kernel);
    if (numbering_find(&classifier->classes, subject, 0, &task->cost_class))
        return CLDAG_OK;
    uint32_t number;
    bool is_new;
    TRY(numbering_get(&classifier->kernels, kernel, 0, &number, &is_new));
    if (is_new)
        TRY(ARRAY_PUSH(&classifier->variants, 0));
    if (classifier->variants.items[number]++ >= VARIANT_LIMIT)
        subject = hash_number(kernel, (uint64_t)__builtin_clzll((uint64_t)box_volume(task->range)));
    TRY(numbering_get(&classifier->classes, subject, 0, &task->cost_class, &is_new));
    return is_new ? add_class(classifier->compiler, task, subject, kernel) : CLDAG_OK;
}

static cldag_status classify_tasks(struct classifier *classifier, uint32_t first, uint32_t end,
                                   double executions)
{
    struct plan *const plan = classifier->compiler->plan;
    for (uint32_t i = first; i < end; i = plan->tasks.items[i].end) {
        struct task *const task = &plan->tasks.items[i];
        if (task->kind == TASK_REPEAT)
            TRY(classify_tasks(classifier, i + 1, task->end,
                               fmin(executions * loop_expected_times(task, task->times), 1e18)));
        if (task->kind == TASK_UPLOAD || task->kind == TASK_DOWNLOAD)
            plan->costs.host_bytes +=
                executions * (double)plan_box_bytes(plan, task->buffer, task->range);
        if (task->kind != TASK_KERNEL || box_is_empty(task->range))
            continue;
        TRY(find_class(classifier, task));
        struct cost_class *const found = &plan->costs.classes.items[task->cost_class];
        found->tasks += (double)box_volume(task->range) / found->items;
        found->executions += executions * (double)box_volume(task->range) / found->items;
    }
    return CLDAG_OK;
}

cldag_status classify(struct compiler *compiler)
{
    struct costs *const costs = &compiler->plan->costs;
    struct classifier classifier = {.compiler = compiler};
    const cldag_status status =
        classify_tasks(&classifier, 0, (uint32_t)compiler->plan->tasks.count, 1);
    numbering_free(&classifier.classes);
    numbering_free(&classifier.kernels);
    numbering_free(&classifier.functions);
    ARRAY_FREE(&classifier.variants);
    TRY(status);
    costs->shape = hash_bytes(compiler->plan->buffers.count, compiler->plan->argument_numbers.items,
                              compiler->plan->argument_numbers.count * sizeof(uint32_t));
    if (!compiler->options->cost_values)
        return costs_look_up(costs, compiler->machine, compiler->options->book, &costs->values);
    return costs_copy_values(costs, compiler->machine, compiler->options->cost_values,
                             &costs->values);
}
