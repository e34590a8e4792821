/* What placement needs to know of the tasks that come later. */
#include "compile/place/placer.h"
#include "plan/predict.h"

#include <math.h>

int64_t fastest_time(const struct compiler *compiler, const struct task *task)
{
    if (task->cost_class == NO_INDEX)
        return 1;
    double seconds = INFINITY;
    DEVICE_SET_EACH (device, &compiler->devices)
        seconds =
            fmin(seconds, costs_kernel(&compiler->plan->costs, compiler->machine, device,
                                       task->cost_class, (double)box_volume(task->range), false));
    return nanoseconds_of(seconds);
}

static cldag_status rank_body(struct placer *placer, uint32_t first, uint32_t end, uint32_t parent,
                              int64_t *highest);

/* Until then, a task's rank is the highest of those that explicit edges put after it. */
static cldag_status rank_task(struct placer *placer, uint32_t index)
{
    struct compiler *const compiler = placer->compiler;
    const struct task *const task = &compiler->plan->tasks.items[index];
    int64_t *const rank = &placer->times[index].rank;
    uint64_t found;
    TRY(precedence_choose(&placer->precedence, index));
    TRY(precedence_find(&placer->precedence, &found));
    *rank = max_i64(*rank, (int64_t)found);
    int64_t own = fastest_time(compiler, task);
    if (task->kind == TASK_REPEAT) {
        int64_t inner = *rank;
        TRY(rank_body(placer, index + 1, task->end, index, &inner));
        own =
            nanoseconds_of((double)(inner - *rank) * 1e-9 * loop_expected_times(task, task->times));
        *rank = inner;
        TRY(precedence_choose(&placer->precedence, index));
    }
    *rank = time_after(*rank, own);
    for (const struct task_edge *edge = compiler->notes.items[index].after; edge; edge = edge->next)
        placer->times[edge->earlier].rank = max_i64(placer->times[edge->earlier].rank, *rank);
    return precedence_mark(&placer->precedence, (uint64_t)*rank);
}

static cldag_status rank_body(struct placer *placer, uint32_t first, uint32_t end, uint32_t parent,
                              int64_t *highest)
{
    const struct task *const tasks = placer->compiler->plan->tasks.items;
    for (uint32_t i = end; i-- > first;) {
        while (tasks[i].parent != parent)
            i = tasks[i].parent;
        TRY(rank_task(placer, i));
        *highest = max_i64(*highest, placer->times[i].rank);
    }
    return CLDAG_OK;
}

/* For each buffer. Only within one body is a transfer as frequent as a kernel. */
struct traffic {
    uint32_t body;    /* of the tasks below */
    uint32_t writer;  /* the latest, plus one */
    int64_t uploaded; /* bytes that no kernel has needed yet */
    int64_t written;  /* by the writer, and not downloaded yet */
};

static struct traffic *traffic_of(struct traffic *traffic, uint32_t buffer, const struct task *task)
{
    if (traffic[buffer].body != task->parent)
        traffic[buffer] = (struct traffic){.body = task->parent};
    return &traffic[buffer];
}

static void charge(struct task_times *kernel, int64_t *pending, int64_t bytes)
{
    kernel->host_bytes += (float)min_i64(*pending, bytes);
    *pending -= min_i64(*pending, bytes);
}

static cldag_status follow_traffic(struct placer *placer, uint32_t index, struct traffic *traffic)
{
    struct compiler *const compiler = placer->compiler;
    const struct plan *const plan = compiler->plan;
    const struct task *const task = &plan->tasks.items[index];
    if (task->kind == TASK_UPLOAD || task->kind == TASK_DOWNLOAD) {
        struct traffic *const own = traffic_of(traffic, task->buffer, task);
        const int64_t bytes = plan_box_bytes(plan, task->buffer, task->range);
        if (task->kind == TASK_UPLOAD)
            own->uploaded = min_i64(own->uploaded + bytes, BOX_VOLUME_LIMIT);
        else if (own->writer)
            charge(&placer->times[own->writer - 1], &own->written, bytes);
    }
    if (task->kind != TASK_KERNEL)
        return CLDAG_OK;
    TRY(plan_task_accesses(plan, task, task->range, NO_INDEX, &compiler->accesses));
    ARRAY_EACH (const struct access, access, &compiler->accesses) {
        struct traffic *const own = traffic_of(traffic, access->buffer, task);
        const int64_t bytes = plan_box_bytes(plan, access->buffer, &access->box);
        charge(&placer->times[index], &own->uploaded, bytes);
        if (access->writes)
            *own = (struct traffic){own->body, index + 1, own->uploaded, bytes};
    }
    return CLDAG_OK;
}

cldag_status rank_tasks(struct placer *placer)
{
    const struct plan *const plan = placer->compiler->plan;
    struct traffic *traffic;
    TRY(ALLOCATE(&traffic, plan->buffers.count));
    cldag_status status = CLDAG_OK;
    for (uint32_t i = 0; status == CLDAG_OK && plan->costs.host_bytes > 0 && i < plan->tasks.count;
         i++)
        status = follow_traffic(placer, i, traffic);
    free(traffic);
    TRY(status);

    int64_t highest = 0;
    status = precedence_init(&placer->precedence, placer->compiler);
    if (status == CLDAG_OK)
        status = rank_body(placer, 0, (uint32_t)plan->tasks.count, NO_INDEX, &highest);
    precedence_free(&placer->precedence);
    return status;
}
