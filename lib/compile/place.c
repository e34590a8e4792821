/* Decides for each kernel task whether to split it, and else where it runs: whichever is estimated
 * to finish first, counting the data that it would move. */
#include "base/integer.h"
#include "compile/cost.h"
#include "compile/layout.h"
#include "compile/split.h"

#include <math.h>

struct placer {
    struct compiler *compiler;
    device_set devices;
    struct region_map *layouts; /* uploaded data counts as lying everywhere */
    double *written_at;         /* for each buffer */
    double free_at[DEVICE_LIMIT];
    uint32_t fastest;
    double seconds_alone; /* that the fastest device would need for all that has been placed */
    bool stays_alone;     /* use only that device, where it has the memory */
    part_list split;
};

/* A task that is being placed. */
struct candidate {
    const struct task *task;
    double work;
    double move_weight; /* below 1 where a loop shares the cost of a move among its iterations */
};

/* Rows that lie nowhere yet could go to any device. But a slab reaches from a device's first row to
 * its last, so those of a large buffer count as if the rows up to the device's fair share moved. */
static double stretch_bytes(const struct placer *placer, const struct access *access,
                            uint32_t device)
{
    const struct compiler *const compiler = placer->compiler;
    const struct box *const extent = &compiler->plan->buffers.items[access->buffer].extent;
    if (compiler->machine->split == SPLIT_NEVER ||
        plan_box_bytes(compiler->plan, access->buffer, extent) < LARGE_BYTES)
        return 0;
    const struct box fair = fair_rows(compiler->machine, placer->devices, device, extent);
    const int64_t gap =
        max_i64(fair.begin[0] - access->box.end[0], access->box.begin[0] - fair.end[0]);
    return (double)(max_i64(gap, 0) * plan_row_bytes(compiler->plan, access->buffer));
}

static cldag_status stale_bytes(struct placer *placer, const struct access *access, uint32_t device,
                                double *bytes)
{
    struct compiler *const compiler = placer->compiler;
    TRY(region_map_list(&placer->layouts[access->buffer], &access->box, &compiler->regions));
    if (compiler->regions.count == 1 && compiler->regions.items->value == 0)
        *bytes += stretch_bytes(placer, access, device);
    ARRAY_EACH (const struct region, region, &compiler->regions)
        if (is_stale(region->value, device) && !access->discards)
            *bytes += (double)plan_box_bytes(compiler->plan, access->buffer, &region->box);
    return CLDAG_OK;
}

/* Infinite if the part cannot fit. Leaves what it touches in compiler->accesses. */
static cldag_status part_finish(struct placer *placer, const struct candidate *candidate,
                                const struct part *part, double *finish)
{
    struct compiler *const compiler = placer->compiler;
    const struct plan *const plan = compiler->plan;
    const struct device *const device = &compiler->machine->devices[part->device];
    double start = placer->free_at[part->device];
    double moved = 0;
    TRY(plan_task_accesses(plan, candidate->task, &part->items, part->device, &compiler->accesses));
    bool fits = slab_bytes(plan, &compiler->accesses) <= (double)device->memory_bytes;
    ARRAY_EACH (const struct access, access, &compiler->accesses) {
        start = fmax(start, placer->written_at[access->buffer]);
        TRY(stale_bytes(placer, access, part->device, &moved));
        fits &= (uint64_t)(box_size(&access->box, 0) * plan_row_bytes(plan, access->buffer)) <=
                device->largest_allocation;
    }
    if (moved > 0)
        start += candidate->move_weight * (HOP_SECONDS + moved / device->link_bytes_per_second);
    *finish = fits ? start + part_seconds(device, candidate->task, candidate->work, &part->items)
                   : INFINITY;
    return CLDAG_OK;
}

static cldag_status best_whole(struct placer *placer, const struct candidate *candidate,
                               struct part *best, double *best_finish)
{
    *best = (struct part){device_set_next(placer->devices, 0), candidate->task->range};
    *best_finish = INFINITY;
    DEVICE_SET_EACH (device, placer->devices) {
        double finish;
        TRY(part_finish(placer, candidate, &(struct part){device, best->items}, &finish));
        if (finish < *best_finish) {
            best->device = device;
            *best_finish = finish;
        }
    }
    return CLDAG_OK;
}

/* Leaves the parts in placer->split, and sets `why_whole` if they are not to be used. */
static cldag_status try_split(struct placer *placer, const struct candidate *candidate,
                              double whole_finish, const char **why_whole)
{
    struct compiler *const compiler = placer->compiler;
    if (compiler->machine->split == SPLIT_NEVER) {
        *why_whole = "CLDAG_SPLIT is never";
        return CLDAG_OK;
    }
    TRY(split_task(compiler, candidate->task, placer->devices, &placer->split));
    if (placer->split.count == 1 && device_set_count(placer->devices) > 1) {
        *why_whole = why_not_split(compiler->plan, candidate->task);
        return CLDAG_OK;
    }
    if (compiler->machine->split == SPLIT_ALWAYS ||
        (isinf(whole_finish) && placer->split.count > 1))
        return CLDAG_OK;
    ARRAY_EACH (const struct part, part, &placer->split) {
        double finish;
        TRY(part_finish(placer, candidate, part, &finish));
        if (finish + HOP_SECONDS >= whole_finish)
            *why_whole = "splitting was estimated not to pay; CLDAG_SPLIT=always splits anyway";
    }
    return CLDAG_OK;
}

/* Moves the estimates on past a task that has its parts. */
static cldag_status commit(struct placer *placer, const struct candidate *candidate,
                           const part_list *parts)
{
    struct compiler *const compiler = placer->compiler;
    const struct task *const task = candidate->task;
    double last = 0;
    ARRAY_EACH (const struct part, part, parts) {
        double finish;
        TRY(part_finish(placer, candidate, part, &finish));
        if (!isinf(finish))
            placer->free_at[part->device] = finish;
        last = fmax(last, placer->free_at[part->device]);
        ARRAY_EACH (const struct access, access, &compiler->accesses)
            TRY(layout_add(compiler, &placer->layouts[access->buffer], &access->box, part->device,
                           true));
    }
    for (uint32_t i = 0; i < task->argument_count; i++) {
        const struct task_argument *argument = &plan_arguments(compiler->plan, task)[i];
        if (argument->writes)
            placer->written_at[argument->buffer] = last;
    }
    return layout_write(compiler, placer->layouts, task, parts);
}

/* Sets `why_whole` and `whole`, or leaves parts in placer->split. */
static cldag_status decide(struct placer *placer, const struct candidate *candidate, uint32_t pin,
                           struct part *whole, const char **why_whole)
{
    *why_whole = NULL;
    *whole = (struct part){pin == NOT_PINNED ? placer->fastest : pin, candidate->task->range};
    if (pin != NOT_PINNED) {
        placer->seconds_alone = INFINITY;
        *why_whole = "it is pinned to a device";
        return CLDAG_OK;
    }
    placer->seconds_alone += part_seconds(&placer->compiler->machine->devices[placer->fastest],
                                          candidate->task, candidate->work, &whole->items);
    double finish = INFINITY;
    if (placer->stays_alone)
        TRY(part_finish(placer, candidate, whole, &finish));
    if (!isinf(finish)) {
        *why_whole = "its loop was estimated to lose more in moving data than it would gain";
        return CLDAG_OK;
    }
    TRY(best_whole(placer, candidate, whole, &finish));
    return try_split(placer, candidate, finish, why_whole);
}

static cldag_status place_kernel(struct placer *placer, uint32_t index, double move_weight)
{
    struct compiler *const compiler = placer->compiler;
    struct task *const task = &compiler->plan->tasks.items[index];
    struct task_notes *const notes = &compiler->notes.items[index];
    notes->parts.count = 0;
    task->uses_privates = false;
    if (box_is_empty(&task->range)) {
        task->why_whole = "its range is empty";
        return CLDAG_OK;
    }
    if (compiler->machine->device_count == 1) {
        task->why_whole = "the context has one device";
        return ARRAY_PUSH(&notes->parts, (struct part){0, task->range});
    }

    struct candidate candidate = {.task = task, .move_weight = move_weight};
    struct part whole;
    TRY(task_work(compiler, task, &candidate.work));
    TRY(decide(placer, &candidate, notes->pin, &whole, &task->why_whole));
    if (task->why_whole)
        TRY(ARRAY_PUSH(&notes->parts, whole));
    for (size_t i = 0; !task->why_whole && i < placer->split.count; i++)
        TRY(ARRAY_PUSH(&notes->parts, placer->split.items[i]));
    for (uint32_t i = 0; !task->why_whole && i < task->argument_count; i++)
        task->uses_privates |= plan_arguments(compiler->plan, task)[i].privates != NO_INDEX;
    return commit(placer, &candidate, &notes->parts);
}

static cldag_status place_tasks(struct placer *placer, uint32_t first, uint32_t end,
                                double move_weight);

static double last_finish(const struct placer *placer)
{
    double last = 0;
    DEVICE_SET_EACH (device, placer->devices)
        last = fmax(last, placer->free_at[device]);
    return last;
}

/* Places a loop's body once more, from where a first pass left the data, so that the moves that
 * recur count in full. Each task chooses for itself, so together they may still lose to one device.
 */
static cldag_status place_steady(struct placer *placer, uint32_t first, uint32_t end)
{
    const double started = last_finish(placer);
    const double earlier_alone = placer->seconds_alone;
    placer->seconds_alone = 0;
    TRY(place_tasks(placer, first, end, 1));
    const double alone = placer->seconds_alone;
    if (placer->compiler->machine->split != SPLIT_ALWAYS && !placer->stays_alone &&
        last_finish(placer) - started > alone + HOP_SECONDS / 2) {
        placer->stays_alone = true;
        TRY(place_tasks(placer, first, end, 1));
        placer->stays_alone = false;
    }
    placer->seconds_alone = earlier_alone + alone;
    return CLDAG_OK;
}

/* In a loop's first pass moves are cheap, which lets data go where the loop wants it. */
static cldag_status place_tasks(struct placer *placer, uint32_t first, uint32_t end,
                                double move_weight)
{
    const struct plan *const plan = placer->compiler->plan;
    for (uint32_t i = first; i < end; i = plan->tasks.items[i].end) {
        const struct task *const task = &plan->tasks.items[i];
        const uint64_t times = task->times;
        if (task->kind == TASK_KERNEL)
            TRY(place_kernel(placer, i, move_weight));
        if (task->kind == TASK_UPLOAD)
            TRY(region_map_set(&placer->layouts[task->buffer], &task->range, 0));
        /* A reduction is placed when it is emitted, by where its data lies then. */
        if (task->kind == TASK_REDUCE)
            region_map_free(&placer->layouts[plan_arguments(plan, task)[REDUCE_RESULT].buffer]);
        if (times > 0)
            TRY(place_tasks(placer, i + 1, task->end, move_weight / (double)times));
        if (times > 1 && move_weight == 1)
            TRY(place_steady(placer, i + 1, task->end));
    }
    return CLDAG_OK;
}

static cldag_status place_all(struct placer *placer)
{
    struct compiler *const compiler = placer->compiler;
    const struct device *const devices = compiler->machine->devices;
    DEVICE_SET_EACH (device, placer->devices)
        if (devices[device].bytes_per_second > devices[placer->fastest].bytes_per_second)
            placer->fastest = device;
    TRY(layouts_new(compiler->plan, true, &placer->layouts));
    TRY(ALLOCATE(&placer->written_at, compiler->plan->buffers.count));
    TRY(place_tasks(placer, 0, (uint32_t)compiler->plan->tasks.count, 1));
    ARRAY_EACH (const struct task_notes, notes, &compiler->notes)
        ARRAY_EACH (const struct part, part, &notes->parts)
            compiler->kernel_devices |= device_bit(part->device);
    return CLDAG_OK;
}

cldag_status place(struct compiler *compiler)
{
    struct placer placer = {.compiler = compiler, .devices = worthwhile_devices(compiler->machine)};
    const cldag_status status = place_all(&placer);
    plan_maps_free(compiler->plan, placer.layouts);
    free(placer.written_at);
    ARRAY_FREE(&placer.split);
    return status;
}
