/* Lanes run in order, so work that waits for a host function would hold up all that follows it.
 *
 * Host functions run one after another. So each task gets a level, the number of them that it has
 * to wait for, and the tasks of each body are emitted level by level. A host function itself holds
 * up no device, so it stands at the level of what it needs. Whole buffers are compared, and a
 * repeat counts as one task. */
#include "compile/compiler.h"

/* A buffer, or a store on the host. */
struct resource {
    uint32_t scope; /* the levels hold only for this body */
    uint32_t read, written;
};

struct ranked {
    uint32_t level, position, task;
};

struct orderer {
    struct compiler *compiler;
    struct resource *resources; /* buffers, then stores */
    uint32_t *levels;           /* for each task */
    uint32_t scope;
};

/* The first pass over a task raises `level`, and the second records it. */
struct visit {
    bool records;
    uint32_t level;
    bool has_barrier, has_call;
};

static void use(struct orderer *orderer, struct visit *visit, size_t index, bool writes)
{
    struct resource *const resource = &orderer->resources[index];
    if (resource->scope != orderer->scope)
        *resource = (struct resource){orderer->scope, 0, 0};
    const uint32_t conflict =
        writes && resource->read > resource->written ? resource->read : resource->written;
    uint32_t *const raised = !visit->records ? &visit->level
                             : writes        ? &resource->written
                                             : &resource->read;
    const uint32_t level = visit->records ? visit->level : conflict;
    *raised = level > *raised ? level : *raised;
}

static void use_store(struct orderer *orderer, struct visit *visit, uint32_t index, bool writes)
{
    const struct plan *const plan = orderer->compiler->plan;
    const struct store *const store = &plan->stores.items[index];
    use(orderer, visit,
        plan->buffers.count + (store->kind == STORE_HOST ? store->overlap.first : index), writes);
}

static void visit_tasks(struct orderer *orderer, struct visit *visit, uint32_t first)
{
    const struct plan *const plan = orderer->compiler->plan;
    for (uint32_t i = first; i < plan->tasks.items[first].end; i++) {
        const struct task *const task = &plan->tasks.items[i];
        visit->has_barrier |= task->kind == TASK_BARRIER;
        visit->has_call |= task->kind == TASK_CALL;
        if (task->buffer != NO_INDEX)
            use(orderer, visit, task->buffer,
                task->kind == TASK_UPLOAD || task->kind == TASK_RETURN);
        if (task->host != NO_INDEX)
            use_store(orderer, visit, task->host, task->kind == TASK_DOWNLOAD);
        for (uint32_t a = 0; a < task->argument_count; a++) {
            const struct task_argument *const argument = plan_argument(plan, task, a);
            if (argument->mirror != NO_INDEX)
                use_store(orderer, visit, argument->mirror, argument->writes);
            else if (argument->buffer != NO_INDEX)
                use(orderer, visit, argument->buffer, argument->writes);
        }
    }
}

static void find_levels(struct orderer *orderer, struct ranked *ranks, size_t count)
{
    const struct compiler *const compiler = orderer->compiler;
    uint32_t calls = 0;
    uint32_t floor = 0;
    uint32_t last_call = 0; /* the level that it stands at */
    orderer->scope++;
    for (struct ranked *rank = ranks; rank != ranks + count; rank++) {
        const uint32_t i = rank->task;
        struct visit visit = {.level = floor};
        visit_tasks(orderer, &visit, i);
        for (const struct task_edge *edge = compiler->notes.items[i].after; edge; edge = edge->next)
            if (orderer->levels[edge->earlier] > visit.level)
                visit.level = orderer->levels[edge->earlier];
        const uint32_t needed = visit.level > last_call ? visit.level : last_call;
        calls += visit.has_call;
        if (visit.has_call || visit.has_barrier)
            visit.level = calls;
        if (visit.has_barrier)
            floor = calls;
        visit.records = true;
        visit_tasks(orderer, &visit, i);
        orderer->levels[i] = visit.level;
        rank->level = compiler->plan->tasks.items[i].kind == TASK_CALL ? needed : visit.level;
        last_call = visit.has_call ? rank->level : last_call;
    }
}

static int by_level(const void *a, const void *b)
{
    const struct ranked *const first = a;
    const struct ranked *const second = b;
    if (first->level != second->level)
        return first->level > second->level ? 1 : -1;
    return (first->position > second->position) - (first->position < second->position);
}

/* `ranks` has room for the body's tasks. */
static void order_body(struct orderer *orderer, uint32_t repeat, struct ranked *ranks)
{
    struct compiler *const compiler = orderer->compiler;
    uint32_t *link = first_in_body(compiler, repeat);
    uint32_t count = 0;
    for (uint32_t i = *link; i != NO_INDEX; i = compiler->notes.items[i].next, count++)
        ranks[count] = (struct ranked){0, count, i};
    find_levels(orderer, ranks, count);
    qsort(ranks, count, sizeof *ranks, by_level);
    for (size_t i = 0; i < count; i++) {
        *link = ranks[i].task;
        link = &compiler->notes.items[ranks[i].task].next;
    }
    *link = NO_INDEX;
}

static cldag_status order_all(struct orderer *orderer, struct ranked **ranks)
{
    const struct plan *const plan = orderer->compiler->plan;
    TRY(ALLOCATE(ranks, plan->tasks.count));
    TRY(ALLOCATE(&orderer->levels, plan->tasks.count));
    TRY(ALLOCATE(&orderer->resources, plan->buffers.count + plan->stores.count));
    order_body(orderer, NO_INDEX, *ranks);
    for (uint32_t i = 0; i < plan->tasks.count; i++)
        if (plan->tasks.items[i].kind == TASK_REPEAT)
            order_body(orderer, i, *ranks);
    return CLDAG_OK;
}

cldag_status order_tasks(struct compiler *compiler)
{
    if (!has_task_of_kind(compiler, TASK_CALL))
        return CLDAG_OK;
    struct orderer orderer = {.compiler = compiler};
    struct ranked *ranks = nullptr;
    const cldag_status status = order_all(&orderer, &ranks);
    free(ranks);
    free(orderer.levels);
    free(orderer.resources);
    return status;
}
