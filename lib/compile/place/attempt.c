/* Places and orders all the tasks on some of the devices. */
#include "base/hash.h"
#include "compile/layout.h"
#include "compile/place/placer.h"
#include "compile/rows.h"
#include "plan/predict.h"

#include <math.h>
#include <string.h>

enum {
    LANE_BITS = 4,        /* a task's mark is its end, and then its lane */
    THIRD_PASS_DEPTH = 3, /* each level down to this may double the work */
    EXPECTED_RUNS = 16    /* of a graph that is repeated */
};
static_assert(COMPUTE_LANE_LIMIT <= 1 << LANE_BITS, "a mark has room for any lane");

struct keyed_task {
    int64_t key;
    uint32_t index;
};

/* A body's tasks in the order that they are placed in. */
struct body {
    uint32_t repeat; /* or NO_INDEX */
    ARRAY(struct keyed_task) tasks;
    double work;
    int64_t lowest_rank;
};

static int by_key(const void *a, const void *b)
{
    const struct keyed_task *const first = a;
    const struct keyed_task *const second = b;
    if (first->key != second->key)
        return first->key > second->key ? 1 : -1;
    return (first->index > second->index) - (first->index < second->index);
}

/* Where memory is short, the user's order is the one that is likely to reuse it. */
static void sort_tasks(const struct placer *placer, struct body *body)
{
    if (!placer->is_tight && body->tasks.count > 1)
        qsort(body->tasks.items, body->tasks.count, sizeof *body->tasks.items, by_key);
}

static cldag_status list_body(struct placer *placer, struct body *body)
{
    const struct plan *const plan = placer->compiler->plan;
    const bool is_graph = body->repeat == NO_INDEX;
    const size_t end = is_graph ? plan->tasks.count : plan->tasks.items[body->repeat].end;
    body->lowest_rank = INT64_MAX;
    for (uint32_t i = is_graph ? 0 : body->repeat + 1; i < end; i = plan->tasks.items[i].end) {
        const int64_t own = fastest_time(placer->compiler, &plan->tasks.items[i]);
        TRY(ARRAY_PUSH(&body->tasks, (struct keyed_task){-placer->times[i].rank, i}));
        body->work += (double)own;
        body->lowest_rank = min_i64(body->lowest_rank, placer->times[i].rank - own);
    }
    sort_tasks(placer, body);
    return CLDAG_OK;
}

/* Every task starts after those that it conflicts with have ended, so this order is a valid one. */
static void chain_by_start(struct placer *placer, struct body *body)
{
    ARRAY_EACH (struct keyed_task, task, &body->tasks)
        task->key = placer->times[task->index].start;
    sort_tasks(placer, body);
    uint32_t *link = first_in_body(placer->compiler, body->repeat);
    ARRAY_EACH (const struct keyed_task, task, &body->tasks) {
        *link = task->index;
        link = &placer->compiler->notes.items[task->index].next;
    }
    *link = NO_INDEX;
}

static cldag_status place_loop(struct placer *placer, uint32_t repeat, double times,
                               double move_weight, double *unplayed);

static cldag_status place_other(struct placer *placer, const struct candidate *candidate,
                                double *unplayed)
{
    const struct task *const task = candidate->task;
    struct task_times *const times = &placer->times[candidate->index];
    int64_t duration = 1;
    if (task->kind == TASK_UPLOAD)
        TRY(region_map_set(&placer->layouts[task->buffer], task->range, 0));
    if (task->kind == TASK_REDUCE)
        TRY(estimate_reduction(placer, task, &duration));
    times->start = candidate->ready;
    times->end = time_after(times->start, duration);
    if (task->kind == TASK_KERNEL)
        candidate->task->why_whole = EMPTY_RANGE;
    if (task->times == 0)
        return CLDAG_OK;
    TRY(place_loop(placer, candidate->index, loop_expected_times(task, task->times),
                   candidate->move_weight, unplayed));
    times->end = max_i64(times->end, placer->last);
    return precedence_choose(&placer->precedence, candidate->index);
}

static cldag_status place_task(struct placer *placer, struct candidate *candidate, double *unplayed)
{
    const struct task_notes *const notes = &placer->compiler->notes.items[candidate->index];
    uint64_t mark;
    TRY(precedence_choose(&placer->precedence, candidate->index));
    TRY(precedence_find(&placer->precedence, &mark));
    candidate->ready = max_i64((int64_t)(mark >> LANE_BITS), placer->origin);
    candidate->lane = (uint8_t)(mark % (1 << LANE_BITS));
    for (const struct task_edge *edge = notes->after; edge; edge = edge->next)
        candidate->ready = max_i64(candidate->ready, placer->times[edge->earlier].end);
    if (candidate->task->cost_class == NO_INDEX) {
        TRY(place_other(placer, candidate, unplayed));
    } else {
        TRY(choose_parts(placer, candidate));
        TRY(book_parts(placer, candidate));
    }
    const int64_t end = placer->times[candidate->index].end;
    placer->last = max_i64(placer->last, end);
    return precedence_mark(&placer->precedence, (uint64_t)end << LANE_BITS | notes->lane);
}

/* Adds to `unplayed` the time of the iterations of inner loops that the clock leaves out. */
static cldag_status place_pass(struct placer *placer, const struct body *body, double move_weight,
                               double *unplayed)
{
    double work_left = body->work;
    ARRAY_EACH (const struct keyed_task, listed, &body->tasks) {
        struct candidate candidate = {.index = listed->index,
                                      .task = &placer->compiler->plan->tasks.items[listed->index],
                                      .move_weight = move_weight,
                                      .work_left = work_left,
                                      .path_left = -listed->key - body->lowest_rank};
        TRY(place_task(placer, &candidate, unplayed));
        work_left -= (double)fastest_time(placer->compiler, candidate.task);
    }
    return CLDAG_OK;
}

/* Tells whether two passes cut the body's own tasks alike. */
static uint64_t hash_cuts(const struct compiler *compiler, const struct body *body)
{
    uint64_t hash = 0;
    ARRAY_EACH (const struct keyed_task, task, &body->tasks) {
        struct part whole;
        const part_list parts = task_parts(compiler, task->index, &whole);
        for (size_t i = 0; parts.count > 1 && i < parts.count; i++)
            hash = hash_bytes(hash, &parts.items[i].items, sizeof whole.items);
    }
    return hash;
}

static int most_passes(const struct plan *plan, uint32_t repeat)
{
    for (int depth = 0; repeat != NO_INDEX && depth < THIRD_PASS_DEPTH; depth++)
        repeat = plan->tasks.items[repeat].parent;
    return repeat == NO_INDEX ? 3 : 2;
}

/* In a loop's first pass moves are cheap, which lets data go where the loop wants it. The second
 * starts from there, so that the moves that recur count in full. If it cuts otherwise, it has not
 * met the data as it leaves it, so a third does. The last pass stands for the other iterations. */
static cldag_status place_passes(struct placer *placer, struct body *body, double times,
                                 double move_weight, double *unplayed)
{
    TRY(list_body(placer, body));
    const int64_t outer_origin = placer->origin;
    const int most =
        move_weight == 1 ? (int)fmin(times, most_passes(placer->compiler->plan, body->repeat)) : 1;
    uint64_t cuts = 0;
    for (int pass = 1;; pass++) {
        const int64_t began = placer->last;
        const uint64_t earlier_cuts = cuts;
        double inner = 0;
        TRY(place_pass(placer, body, pass == 1 ? move_weight / times : 1, &inner));
        *unplayed += inner;
        cuts = pass < most ? hash_cuts(placer->compiler, body) : 0;
        if (pass == most || (pass > 1 && cuts == earlier_cuts)) {
            *unplayed += ((double)(placer->last - began) + inner) * (times - pass);
            break;
        }
        placer->origin = placer->last;
    }
    placer->origin = outer_origin;
    chain_by_start(placer, body);
    return CLDAG_OK;
}

static cldag_status place_loop(struct placer *placer, uint32_t repeat, double times,
                               double move_weight, double *unplayed)
{
    struct body body = {.repeat = repeat};
    const cldag_status status = place_passes(placer, &body, times, move_weight, unplayed);
    ARRAY_FREE(&body.tasks);
    return status;
}

static cldag_status begin_attempt(struct placer *placer, const device_set *devices)
{
    struct compiler *const compiler = placer->compiler;
    const struct plan *const plan = compiler->plan;
    compiler->parts.count = 0;
    placer->devices = *devices;
    placer->used = placer->latest_shares.devices = (device_set){};
    placer->origin = placer->last = 0;
    memset(placer->slab_bytes, 0, plan->device_count * sizeof *placer->slab_bytes);
    const device_set worthwhile = worthwhile_devices(compiler->machine, devices);
    add_up_rates(compiler->machine, &worthwhile, placer->rates_through);
    const struct region_map *const assumed = compiler->options->assumed_layouts;
    TRY(plan_maps_new(plan, !assumed, &placer->layouts));
    for (size_t i = 0; assumed && i < plan->buffers.count; i++)
        TRY(region_map_copy(&placer->layouts[i], &assumed[i]));
    TRY(ALLOCATE(&placer->agendas, plan->device_count));
    TRY(ALLOCATE(&placer->slabs, placer->is_tight ? plan->slabs.count : 0));
    return precedence_init(&placer->precedence, compiler);
}

static void end_attempt(struct placer *placer)
{
    plan_maps_free(placer->compiler->plan, placer->layouts);
    free(placer->agendas);
    free(placer->slabs);
    placer->layouts = nullptr;
    placer->agendas = nullptr;
    placer->slabs = nullptr;
    precedence_free(&placer->precedence);
}

cldag_status attempt(struct placer *placer, const device_set *devices, double *seconds)
{
    const struct compiler *const compiler = placer->compiler;
    const double runs = compiler->options->is_repeated ? EXPECTED_RUNS : 1;
    double unplayed = 0;
    cldag_status status = begin_attempt(placer, devices);
    if (status == CLDAG_OK)
        status = place_loop(placer, NO_INDEX, runs, 1, &unplayed);
    end_attempt(placer);
    device_set domains = {};
    DEVICE_SET_EACH (device, &placer->used)
        device_set_add(&domains, compiler->machine->devices[device].domain);
    *seconds = ((double)placer->last + unplayed) * 1e-9 / runs +
               (device_set_count(&domains) > 1 ? TEAM_SECONDS : 0);
    return status;
}
