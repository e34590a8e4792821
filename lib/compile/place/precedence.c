#include "compile/place/precedence.h"

/* A box with more regions than this gets their largest mark throughout. Else many small writes
 * followed by many large reads would take quadratic time. */
enum { REGION_LIMIT = 64 };

enum { CALLS, BARRIERS, EXTRA_RESOURCES };

static size_t resource_count(const struct plan *plan)
{
    return plan->buffers.count + plan->stores.count + EXTRA_RESOURCES;
}

cldag_status precedence_init(struct precedence *precedence, struct compiler *compiler)
{
    *precedence = (struct precedence){.compiler = compiler};
    return ALLOCATE(&precedence->marks, resource_count(compiler->plan));
}

void precedence_free(struct precedence *precedence)
{
    for (size_t i = 0; precedence->marks && i < resource_count(precedence->compiler->plan); i++) {
        region_map_free(&precedence->marks[i][0]);
        region_map_free(&precedence->marks[i][1]);
    }
    free(precedence->marks);
    ARRAY_FREE(&precedence->uses);
    ARRAY_FREE(&precedence->regions);
    *precedence = (struct precedence){};
}

static cldag_status use(struct precedence *precedence, size_t resource, const struct box *box,
                        bool writes)
{
    return ARRAY_PUSH(&precedence->uses,
                      (struct access){.buffer = (uint32_t)resource, .box = *box, .writes = writes});
}

/* `index` is that of a store on the host, or else comes after those. */
static cldag_status use_whole(struct precedence *precedence, size_t index, bool writes)
{
    const struct plan *const plan = precedence->compiler->plan;
    if (index < plan->stores.count && plan->stores.items[index].kind == STORE_HOST)
        index = plan->stores.items[index].overlap.first;
    return use(precedence, plan->buffers.count + index, &(struct box){.end = {1, 1, 1}}, writes);
}

static cldag_status use_arguments(struct precedence *precedence, const struct task *task)
{
    struct compiler *const compiler = precedence->compiler;
    const struct plan *const plan = compiler->plan;
    struct task whole = *task;
    whole.uses_privates = false;
    TRY(plan_task_accesses(plan, &whole, task->range, 0, &compiler->accesses));
    ARRAY_EACH (const struct access, access, &compiler->accesses)
        TRY(use(precedence, access->buffer, &access->box, access->writes));
    for (uint32_t i = 0; (task->has_late_values || !task->kernel) && i < task->argument_count;
         i++) {
        const struct task_argument *const argument = plan_argument(plan, task, i);
        if (argument->mirror != NO_INDEX)
            TRY(use_whole(precedence, argument->mirror, argument->writes));
    }
    return CLDAG_OK;
}

static cldag_status use_own(struct precedence *precedence, const struct task *task)
{
    const struct compiler *const compiler = precedence->compiler;
    const size_t stores = compiler->plan->stores.count;
    if (task->buffer != NO_INDEX)
        TRY(use(precedence, task->buffer, task->range,
                task->kind == TASK_UPLOAD || task->kind == TASK_RETURN));
    /* The branches of an if keep their order too. */
    if (task->host != NO_INDEX)
        TRY(use_whole(precedence, task->host, task->kind != TASK_UPLOAD));
    if (task->kind == TASK_CALL)
        TRY(use_whole(precedence, stores + CALLS, true));
    if (has_task_of_kind(compiler, TASK_BARRIER))
        TRY(use_whole(precedence, stores + BARRIERS, task->kind == TASK_BARRIER));
    return use_arguments(precedence, task);
}

cldag_status precedence_choose(struct precedence *precedence, uint32_t task)
{
    const struct task *const tasks = precedence->compiler->plan->tasks.items;
    precedence->uses.count = 0;
    for (uint32_t i = task; i < tasks[task].end; i++)
        TRY(use_own(precedence, &tasks[i]));
    return CLDAG_OK;
}

/* Raises the marks within `box` to at least `floor`, and `largest` to the largest of them. */
static cldag_status survey(struct precedence *precedence, struct region_map *marks,
                           const struct box *box, uint64_t floor, uint64_t *largest)
{
    uint64_t found = floor;
    TRY(region_map_list(marks, box, &precedence->regions));
    ARRAY_EACH (const struct region, region, &precedence->regions)
        found = region->value > found ? region->value : found;
    *largest = found > *largest ? found : *largest;
    if (precedence->regions.count > REGION_LIMIT || (found == floor && floor > 0))
        return region_map_set(marks, box, found);
    ARRAY_EACH (const struct region, region, &precedence->regions)
        if (region->value < floor)
            TRY(region_map_set(marks, &region->box, floor));
    return CLDAG_OK;
}

cldag_status precedence_find(struct precedence *precedence, uint64_t *largest)
{
    *largest = 0;
    ARRAY_EACH (const struct access, used, &precedence->uses)
        for (int writes = !used->writes; writes <= 1; writes++)
            TRY(survey(precedence, &precedence->marks[used->buffer][writes], &used->box, 0,
                       largest));
    return CLDAG_OK;
}

cldag_status precedence_mark(struct precedence *precedence, uint64_t mark)
{
    uint64_t largest = 0;
    ARRAY_EACH (const struct access, used, &precedence->uses) {
        struct region_map *const marks = &precedence->marks[used->buffer][used->writes];
        TRY(used->writes ? region_map_set(marks, &used->box, mark)
                         : survey(precedence, marks, &used->box, mark, &largest));
    }
    return CLDAG_OK;
}
