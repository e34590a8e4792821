/* Chooses for one kernel task between each device and a few ways to split it. */
#include "compile/place/placer.h"
#include "compile/rows.h"

#include <math.h>

/* The share of the time that a choice must save to be preferred to one that was tried before it.
 * Cutting across the buffers' rows is likely to cost later tasks more than it shows here. */
static constexpr double LEAST_GAIN = 0.03;
static constexpr double LEAST_GAIN_ACROSS_ROWS = 0.2;

enum { MANY_MOVES = 1 << 14 }; /* to estimate for one task */

/* The best so far. */
struct choice {
    int64_t end;
    bool fits;
    bool moves_data;
    uint32_t device; /* for a whole task; else see placer->best and placer->best_shares */
    bool is_split;
};

struct chooser {
    struct placer *placer;
    const struct candidate *candidate;
    struct choice best;
    struct dimension_order order;
};

static void copy_shares(struct shares *copy, const struct shares *original)
{
    copy->devices = original->devices;
    DEVICE_SET_EACH (device, &original->devices)
        copy->weights[device] = original->weights[device];
}

static bool is_better(const struct chooser *chooser, const struct booking *booking, double gain)
{
    const struct choice *const best = &chooser->best;
    if (booking->fits != best->fits)
        return booking->fits;
    return (double)(best->end - booking->end) >
           gain * (double)(best->end - chooser->candidate->ready);
}

/* Gathering data that is spread over very many devices takes about as long on each of one model,
 * and estimating it for all would be quadratic. */
static cldag_status try_whole(struct chooser *chooser)
{
    struct placer *const placer = chooser->placer;
    struct compiler *const compiler = placer->compiler;
    const struct task *const task = chooser->candidate->task;
    TRY(plan_task_accesses(compiler->plan, task, task->range, 0, &compiler->accesses));
    const struct device *const devices = compiler->machine->devices;
    uint32_t moves = 0;
    uint32_t tried = 0;
    DEVICE_SET_EACH (device, &placer->devices) {
        if (moves > MANY_MOVES && (devices[device].model == devices[tried].model ||
                                   devices[device].model == devices[chooser->best.device].model))
            continue;
        struct booking booking;
        TRY(estimate_part(placer, chooser->candidate, &(struct part){device, *task->range}, false,
                          &booking));
        moves += booking.moves;
        tried = device;
        if (is_better(chooser, &booking, 0)) {
            chooser->best.end = booking.end;
            chooser->best.fits = booking.fits;
            chooser->best.device = device;
        }
    }
    return CLDAG_OK;
}

static cldag_status try_split(struct chooser *chooser, const struct shares *shares,
                              const struct dimension_order *order, double gain)
{
    struct placer *const placer = chooser->placer;
    struct compiler *const compiler = placer->compiler;
    TRY(split_task(&placer->cutter, order, shares, &placer->tried));
    if (placer->tried.count < 2)
        return CLDAG_OK;
    struct booking all = {.fits = true};
    double join = 0;
    begin_split(placer);
    ARRAY_EACH (const struct part, part, &placer->tried) {
        struct booking booking;
        TRY(plan_task_accesses(compiler->plan, chooser->candidate->task, &part->items, part->device,
                               &compiler->accesses));
        TRY(estimate_part(placer, chooser->candidate, part, true, &booking));
        all.end = max_i64(all.end, booking.end);
        all.fits &= booking.fits;
        all.moves += booking.moves;
        join = fmax(join, costs_gauge(&compiler->plan->costs, part->device, GAUGE_LATENCY));
    }
    all.end = time_after(all.end, nanoseconds_of(join));
    const bool must_split = compiler->machine->split == SPLIT_ALWAYS && !chooser->best.is_split;
    if (!must_split && !is_better(chooser, &all, gain))
        return CLDAG_OK;
    chooser->best = (struct choice){all.end, all.fits, all.moves > 0, 0, true};
    copy_shares(&placer->best_shares, shares);
    const part_list spare = placer->best;
    placer->best = placer->tried;
    placer->tried = spare;
    return CLDAG_OK;
}

static uint32_t slowest(const struct shares *shares)
{
    uint32_t found = device_set_next(&shares->devices, 0);
    DEVICE_SET_EACH (device, &shares->devices)
        /* NOLINTNEXTLINE(clang-analyzer-core.NullDereference): place_all allocates the weights */
        found = shares->weights[device] <= shares->weights[found] ? device : found;
    return found;
}

/* Weighs each device by the times a second that it could do the task with its transfers. */
static void share_by_rate(const struct placer *placer, const struct candidate *candidate,
                          struct shares *shares)
{
    const struct machine *const machine = placer->compiler->machine;
    const struct costs *const costs = &placer->compiler->plan->costs;
    const double items = (double)box_volume(candidate->task->range);
    shares->devices = placer->devices;
    double fastest = 0;
    DEVICE_SET_EACH (device, &shares->devices) {
        shares->weights[device] =
            1 /
            (items * costs->values[class_slot(costs, device, candidate->task->cost_class, true)] +
             costs_host_transfer(costs, machine, device,
                                 placer->times[candidate->index].host_bytes));
        fastest = fmax(fastest, shares->weights[device]);
    }
    DEVICE_SET_EACH (device, &shares->devices)
        if (machine->split != SPLIT_ALWAYS &&
            shares->weights[device] * SLOWEST_WORTHWHILE < fastest)
            device_set_remove(&shares->devices, device);
}

/* Gives devices that are still busy less, so that all finish together. False if none is. */
static bool allow_for_waits(const struct placer *placer, int64_t ready, struct shares *shares)
{
    double *const waits = placer->amounts;
    double shortest = INFINITY;
    double longest = 0;
    DEVICE_SET_EACH (device, &shares->devices) {
        waits[device] = (double)max_i64(placer->agendas[device][0].end - ready, 0) * 1e-9;
        shortest = fmin(shortest, waits[device]);
        longest = fmax(longest, waits[device]);
    }
    double finish = 0;
    for (uint32_t before = 0; before != device_set_count(&shares->devices);) {
        before = device_set_count(&shares->devices);
        double work = 1;
        double rate = 0;
        DEVICE_SET_EACH (device, &shares->devices) {
            work += waits[device] * shares->weights[device];
            rate += shares->weights[device];
        }
        finish = work / rate;
        DEVICE_SET_EACH (device, &shares->devices)
            if (waits[device] >= finish)
                device_set_remove(&shares->devices, device);
    }
    DEVICE_SET_EACH (device, &shares->devices)
        shares->weights[device] *= finish - waits[device];
    return !device_set_is_empty(&shares->devices) && longest - shortest > LEAST_GAIN * finish;
}

/* Shares by the devices' memory, for data that fits only if it is spread so. */
static void share_by_memory(const struct placer *placer, struct shares *shares)
{
    shares->devices = placer->devices;
    DEVICE_SET_EACH (device, &shares->devices)
        shares->weights[device] = (double)placer->compiler->machine->devices[device].memory_bytes;
}

/* The last task's shares come first, since they are likely to leave the data where it is. */
static cldag_status try_splits(struct chooser *chooser, const struct shares *by_rate)
{
    struct placer *const placer = chooser->placer;
    const struct dimension_order *const order = &chooser->order;
    const struct shares *const latest = &placer->latest_shares;
    const bool is_free = placer->compiler->machine->split == SPLIT_AUTO;
    if (!device_set_is_empty(&latest->devices) &&
        (is_free || device_set_equal(&latest->devices, &by_rate->devices)))
        TRY(try_split(chooser, latest, order, LEAST_GAIN));
    TRY(try_split(chooser, by_rate, order, LEAST_GAIN));
    if (!is_free)
        return CLDAG_OK;
    struct shares *const other = &placer->other_shares;
    copy_shares(other, by_rate);
    if (allow_for_waits(placer, chooser->candidate->ready, other))
        TRY(try_split(chooser, other, order, LEAST_GAIN));
    copy_shares(other, by_rate);
    for (uint32_t count = device_set_count(&other->devices) / 2; count > 1; count /= 2) {
        while (device_set_count(&other->devices) > count)
            device_set_remove(&other->devices, slowest(other));
        TRY(try_split(chooser, other, order, LEAST_GAIN));
    }
    for (int i = 1; i < order->count && (!chooser->best.is_split || chooser->best.moves_data); i++)
        TRY(try_split(chooser, by_rate, &(struct dimension_order){1, {order->dimensions[i]}},
                      LEAST_GAIN_ACROSS_ROWS));
    if (chooser->best.fits)
        return CLDAG_OK;
    share_by_memory(placer, other);
    return try_split(chooser, other, order, LEAST_GAIN);
}

/* Splitting moves more data than running whole. That is a waste while the other tasks of the body
 * can keep every device busy for as long as the longest path from this one lasts. */
static bool others_keep_devices_busy(const struct chooser *chooser, const struct shares *by_rate)
{
    double combined = 0;
    double fastest = 0;
    DEVICE_SET_EACH (device, &by_rate->devices) {
        combined += by_rate->weights[device];
        fastest = fmax(fastest, by_rate->weights[device]);
    }
    return chooser->candidate->work_left * fastest / combined >=
           (1 - LEAST_GAIN) * (double)chooser->candidate->path_left;
}

static cldag_status consider_splitting(struct chooser *chooser, const char **why_whole)
{
    struct placer *const placer = chooser->placer;
    const struct compiler *const compiler = placer->compiler;
    const struct task *const task = chooser->candidate->task;
    if (compiler->machine->split == SPLIT_NEVER) {
        *why_whole = "CLDAG_SPLIT is never";
        return CLDAG_OK;
    }
    placer->cutter.task = task;
    TRY(rank_dimensions(&placer->cutter, task->range, &chooser->order));
    if (chooser->order.count == 0) {
        *why_whole = why_not_cut(compiler->plan, task);
        return CLDAG_OK;
    }
    share_by_rate(placer, chooser->candidate, &placer->by_rate);
    const bool may_stay = compiler->machine->split == SPLIT_AUTO && chooser->best.fits;
    if (may_stay && device_set_count(&placer->by_rate.devices) > 1 &&
        others_keep_devices_busy(chooser, &placer->by_rate)) {
        *why_whole = "other nodes keep the other devices busy";
        return CLDAG_OK;
    }
    const double latency = costs_gauge(&compiler->plan->costs, chooser->best.device, GAUGE_LATENCY);
    if (!may_stay || chooser->best.end - chooser->candidate->ready > nanoseconds_of(2 * latency))
        TRY(try_splits(chooser, &placer->by_rate));
    if (chooser->best.is_split)
        *why_whole = nullptr;
    else if (device_set_count(&compiler->devices) == 1)
        *why_whole = "one device alone is on trial, or won one; CLDAG_SPLIT=always splits anyway";
    else
        *why_whole = "splitting was estimated not to pay; CLDAG_SPLIT=always splits anyway";
    return CLDAG_OK;
}

static cldag_status give_parts(struct placer *placer, const struct candidate *candidate)
{
    struct compiler *const compiler = placer->compiler;
    struct task_notes *const notes = &compiler->notes.items[candidate->index];
    notes->first_part = (uint32_t)compiler->parts.count;
    notes->part_count = (uint16_t)placer->best.count;
    ARRAY_EACH (const struct part, part, &placer->best)
        TRY(ARRAY_PUSH(&compiler->parts, *part));
    for (uint32_t i = 0; i < candidate->task->argument_count; i++)
        candidate->task->uses_privates |=
            plan_argument(compiler->plan, candidate->task, i)->privates != NO_INDEX;
    return CLDAG_OK;
}

cldag_status choose_parts(struct placer *placer, const struct candidate *candidate)
{
    struct task *const task = candidate->task;
    struct task_notes *const notes = &placer->compiler->notes.items[candidate->index];
    task->uses_privates = false;
    notes->part_count = 1;
    if (notes->pin != NOT_PINNED || placer->compiler->plan->device_count == 1) {
        notes->device = notes->pin != NOT_PINNED ? notes->pin : 0;
        task->why_whole =
            placer->compiler->plan->device_count == 1 ? ONE_DEVICE : "it is pinned to a device";
        return CLDAG_OK;
    }
    struct chooser chooser = {placer, candidate, .best = {.end = INT64_MAX}};
    TRY(try_whole(&chooser));
    notes->device = (uint16_t)chooser.best.device;
    TRY(consider_splitting(&chooser, &task->why_whole));
    if (task->why_whole)
        return CLDAG_OK;
    copy_shares(&placer->latest_shares, &placer->best_shares);
    return give_parts(placer, candidate);
}
