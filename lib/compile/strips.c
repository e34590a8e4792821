#include "compile/strips.h"

#include "compile/cost.h"
#include "compile/group.h"

#include <math.h>

struct cutter {
    struct compiler *compiler;
    const struct task *task;
    const struct part *part;
    const transfer_list *transfers;
    int dimension;
    int64_t unit, units; /* the last unit takes the remainder too */
};

static struct box units_between(const struct cutter *cutter, int64_t first, int64_t end)
{
    const struct box *const items = &cutter->part->items;
    const int d = cutter->dimension;
    const int64_t begin = items->begin[d];
    return box_slice(items, d,
                     first == cutter->units ? items->end[d] : begin + first * cutter->unit,
                     end == cutter->units ? items->end[d] : begin + end * cutter->unit);
}

static cldag_status is_interior(const struct cutter *cutter, int64_t first, int64_t end, bool *is)
{
    struct compiler *const compiler = cutter->compiler;
    const uint32_t device = cutter->part->device;
    const struct box items = units_between(cutter, first, end);
    TRY(plan_task_accesses(compiler->plan, cutter->task, &items, device, &compiler->accesses));
    *is = true;
    ARRAY_EACH (const struct transfer, transfer, cutter->transfers)
        ARRAY_EACH (const struct access, access, &compiler->accesses)
            if ((transfer->to == device || (transfer->from == device && access->writes)) &&
                transfer->buffer == access->buffer && box_overlaps(&transfer->box, &access->box))
                *is = false;
    return CLDAG_OK;
}

/* Moves `edge` as far towards `limit` as it can go with the units from it to `anchor` interior. */
static cldag_status widen(const struct cutter *cutter, int64_t anchor, int64_t limit, int64_t *edge)
{
    int64_t too_far = limit + (limit < anchor ? -1 : 1);
    while (llabs(too_far - *edge) > 1) {
        const int64_t middle = (*edge + too_far) / 2;
        bool fits;
        TRY(middle < anchor ? is_interior(cutter, middle, anchor, &fits)
                            : is_interior(cutter, anchor, middle, &fits));
        *(fits ? edge : &too_far) = middle;
    }
    return CLDAG_OK;
}

/* Strips hide a hop if the interior lasts that long. But each is a launch, and one too small to
 * fill the device takes as long as one that does. */
static bool pays(const struct device *device, const struct task *task, double work,
                 const struct part *part, const struct pieces *pieces)
{
    const double part_items = (double)box_volume(&part->items);
    const double item_seconds = part_seconds(device, task, work, &part->items) / part_items;
    double lost = 0;
    for (size_t side = 0; side < COUNT_OF(pieces->strips); side++) {
        const double items = (double)box_volume(&pieces->strips[side]);
        if (items > 0)
            lost += device->launch_seconds +
                    fmax(fmin(device->parallel_items, part_items) - items, 0) * item_seconds;
    }
    return lost < HOP_SECONDS && part_seconds(device, task, work, &pieces->interior) >= HOP_SECONDS;
}

cldag_status cut_strips(struct compiler *compiler, const struct task *task, const struct part *part,
                        const transfer_list *transfers, struct pieces *pieces)
{
    *pieces = (struct pieces){.strips = {part->items}};
    int d = task->dimensions - 1;
    while (d >= 0 && box_size(&part->items, d) == task->range.end[d])
        d--;
    if (d < 0 || transfers->count == 0)
        return CLDAG_OK;
    const int64_t unit = cut_unit(task, &part->items, d);
    const struct cutter cutter = {
        compiler, task, part, transfers, d, unit, box_size(&part->items, d) / unit};

    int64_t first = cutter.units / 2;
    int64_t end = first + 1;
    bool has_interior;
    TRY(is_interior(&cutter, first, end, &has_interior));
    if (!has_interior)
        return CLDAG_OK;
    TRY(widen(&cutter, end, 0, &first));
    TRY(widen(&cutter, first, cutter.units, &end));

    const struct pieces cut = {
        units_between(&cutter, first, end),
        {units_between(&cutter, 0, first), units_between(&cutter, end, cutter.units)}};
    double work;
    TRY(task_work(compiler, task, &work));
    if (pays(&compiler->machine->devices[part->device], task, work, part, &cut))
        *pieces = cut;
    return CLDAG_OK;
}
