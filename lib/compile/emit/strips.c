#include "compile/emit/strips.h"

#include "compile/group.h"

#include <math.h>

static constexpr double LEAST_GAIN = 0.02;

struct trimmer {
    struct compiler *compiler;
    const struct task *task;
    const struct part *part;
    const transfer_list *transfers;
    int dimension;
    int64_t unit, units; /* the last unit takes the remainder too */
};

static struct box units_between(const struct trimmer *trimmer, int64_t first, int64_t end)
{
    const struct box *const items = &trimmer->part->items;
    const int d = trimmer->dimension;
    const int64_t begin = items->begin[d];
    return box_slice(items, d,
                     first == trimmer->units ? items->end[d] : begin + first * trimmer->unit,
                     end == trimmer->units ? items->end[d] : begin + end * trimmer->unit);
}

static cldag_status is_interior(const struct trimmer *trimmer, int64_t first, int64_t end, bool *is)
{
    struct compiler *const compiler = trimmer->compiler;
    const uint32_t device = trimmer->part->device;
    const struct box items = units_between(trimmer, first, end);
    TRY(plan_task_accesses(compiler->plan, trimmer->task, &items, device, &compiler->accesses));
    *is = true;
    ARRAY_EACH (const struct transfer, transfer, trimmer->transfers)
        ARRAY_EACH (const struct access, access, &compiler->accesses)
            if ((transfer->to == device || access->writes) && transfer->buffer == access->buffer &&
                box_overlaps(&transfer->box, &access->box))
                *is = false;
    return CLDAG_OK;
}

/* Moves `edge` as far towards `limit` as it can go with the units from it to `anchor` interior. */
static cldag_status widen(const struct trimmer *trimmer, int64_t anchor, int64_t limit,
                          int64_t *edge)
{
    int64_t too_far = limit + (limit < anchor ? -1 : 1);
    while (llabs(too_far - *edge) > 1) {
        const int64_t middle = (*edge + too_far) / 2;
        bool fits;
        TRY(middle < anchor ? is_interior(trimmer, middle, anchor, &fits)
                            : is_interior(trimmer, anchor, middle, &fits));
        *(fits ? edge : &too_far) = middle;
    }
    return CLDAG_OK;
}

/* The longest that the part would wait for data. */
static double hop_seconds(const struct trimmer *trimmer)
{
    const struct compiler *const compiler = trimmer->compiler;
    double seconds = 0;
    ARRAY_EACH (const struct transfer, transfer, trimmer->transfers) {
        const double bytes =
            (double)plan_box_bytes(compiler->plan, transfer->buffer, &transfer->box);

        seconds = fmax(seconds, costs_transfer(&compiler->plan->costs, compiler->machine,
                                               transfer->from, transfer->to, bytes));
    }
    return seconds;
}

static double launch_seconds(const struct trimmer *trimmer, const struct box *items)
{
    const struct compiler *const compiler = trimmer->compiler;
    return box_is_empty(items)
               ? 0
               : costs_kernel(&compiler->plan->costs, compiler->machine, trimmer->part->device,
                              trimmer->task->cost_class, (double)box_volume(items), true);
}

/* A kernel that works in place would have its launches wait for each other. On shared hardware the
 * strips would queue behind the other devices' interiors. */
static cldag_status can_overlap(const struct trimmer *trimmer, bool *can)
{
    struct compiler *const compiler = trimmer->compiler;
    const struct part *const part = trimmer->part;
    const struct device *const device = &compiler->machine->devices[part->device];
    *can = device->lanes_share_allocations && !device->overlaps_only_alike &&
           !device->shares_hardware && device_compute_lanes(device) > 2;
    TRY(plan_task_accesses(compiler->plan, trimmer->task, &part->items, part->device,
                           &compiler->accesses));
    ARRAY_EACH (const struct access, written, &compiler->accesses)
        ARRAY_EACH (const struct access, read, &compiler->accesses)
            *can &= !written->writes || read->writes || read->buffer != written->buffer;
    return CLDAG_OK;
}

/* Strips hide a hop while the interior lasts. But each is a launch, and on one lane a launch too
 * small to fill the device takes as long as one that does. */
static bool pays(const struct trimmer *trimmer, const struct pieces *pieces)
{
    const double hop = hop_seconds(trimmer);
    const double latency =
        costs_gauge(&trimmer->compiler->plan->costs, trimmer->part->device, GAUGE_LATENCY);
    const double whole = launch_seconds(trimmer, &trimmer->part->items);
    const double first = launch_seconds(trimmer, &pieces->strips[0]);
    const double second = launch_seconds(trimmer, &pieces->strips[1]);
    const double cut = pieces->are_side_by_side
                           ? fmax(whole, hop + fmax(first, second)) + latency
                           : fmax(launch_seconds(trimmer, &pieces->interior), hop) + first + second;
    return cut + fmax(latency / 2, LEAST_GAIN * whole) < whole + hop;
}

cldag_status cut_strips(struct compiler *compiler, const struct task *task, const struct part *part,
                        const transfer_list *transfers, struct pieces *pieces)
{
    *pieces = (struct pieces){.strips = {part->items}};
    int d = task->dimensions - 1;
    while (d >= 0 && box_size(&part->items, d) == task->range->end[d])
        d--;
    if (d < 0 || transfers->count == 0)
        return CLDAG_OK;
    const int64_t unit = cut_unit(task, &part->items, d);
    const struct trimmer trimmer = {
        compiler, task, part, transfers, d, unit, box_size(&part->items, d) / unit};

    int64_t first = trimmer.units / 2;
    int64_t end = first + 1;
    bool has_interior;
    TRY(is_interior(&trimmer, first, end, &has_interior));
    if (!has_interior)
        return CLDAG_OK;
    TRY(widen(&trimmer, end, 0, &first));
    TRY(widen(&trimmer, first, trimmer.units, &end));

    struct pieces cut = {
        units_between(&trimmer, first, end),
        {units_between(&trimmer, 0, first), units_between(&trimmer, end, trimmer.units)},
        false};
    TRY(can_overlap(&trimmer, &cut.are_side_by_side));
    if (pays(&trimmer, &cut))
        *pieces = cut;
    return CLDAG_OK;
}
