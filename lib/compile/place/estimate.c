/* When a part would run on a device, counting the data that it would move and the room it needs. */
#include "compile/layout.h"
#include "compile/place/placer.h"
#include "compile/rows.h"

#include <math.h>

/* Rows that lie nowhere yet could go to any device. But a slab reaches from a device's first row to
 * its last, so those of a large buffer count as if the rows up to the device's fair share moved. */
static double stretch_bytes(const struct placer *placer, const struct access *access,
                            uint32_t device)
{
    const struct compiler *const compiler = placer->compiler;
    const struct machine *const machine = compiler->machine;
    const struct box *const extent = &compiler->plan->buffers.items[access->buffer].extent;
    if (machine->split == SPLIT_NEVER ||
        plan_box_bytes(compiler->plan, access->buffer, extent) < LARGE_BYTES)
        return 0;
    const struct box fair = fair_rows(machine, placer->rates_through, device, extent);
    const int64_t gap =
        max_i64(fair.begin[0] - access->box.end[0], access->box.begin[0] - fair.end[0]);
    return (double)(max_i64(gap, 0) * plan_row_bytes(compiler->plan, access->buffer));
}

/* For which a copy to another device keeps its sender busy. */
static double send_seconds(const struct compiler *compiler, uint32_t from, uint32_t to,
                           double bytes)
{
    const struct costs *const costs = &compiler->plan->costs;
    if (!machine_relays(compiler->machine, from, to) ||
        machine_relays_directly(compiler->machine, from, to))
        return 0;
    return fmax(costs_gauge(costs, from, GAUGE_SUBMIT),
                bytes * costs_gauge(costs, from, GAUGE_DOWNLOAD));
}

/* Of compiler->accesses. What is both read and written moves once. A device sends to the parts of
 * a task in turn. */
static cldag_status move_seconds(struct placer *placer, uint32_t device, bool is_split,
                                 double *seconds, uint32_t *moves)
{
    struct compiler *const compiler = placer->compiler;
    const struct plan *const plan = compiler->plan;
    const struct access *previous = nullptr;
    *seconds = 0;
    ARRAY_EACH (const struct access, access, &compiler->accesses) {
        if (previous && previous->buffer == access->buffer &&
            box_contains(&previous->box, &access->box))
            continue;
        previous = access;
        TRY(region_map_list(&placer->layouts[access->buffer], &access->box, &compiler->regions));
        if (!is_split && compiler->regions.count == 1 && compiler->regions.items->value == 0)
            *seconds += stretch_bytes(placer, access, device) *
                        costs_gauge(&plan->costs, device, GAUGE_UPLOAD);
        ARRAY_EACH (const struct region, region, &compiler->regions) {
            if (!is_stale(compiler, region->value, device) || access->discards)
                continue;
            const uint32_t from = packed_next(compiler->machine, region->value, 0);
            const double bytes = (double)plan_box_bytes(plan, access->buffer, &region->box);
            *seconds = fmax(*seconds, is_split ? placer->sending[from] : 0) +
                       costs_transfer(&plan->costs, compiler->machine, from, device, bytes);
            placer->sending[from] += send_seconds(compiler, from, device, bytes);
            ++*moves;
        }
    }
    return CLDAG_OK;
}

/* Gives the bytes of the slab once it has the rows of an access, and adds the gain to `total`. */
static double grow_slab(const struct plan *plan, const struct access *access, struct row_span *slab,
                        double *total)
{
    const double row = (double)plan_row_bytes(plan, access->buffer);
    *total -= (double)(slab->end - slab->first) * row;
    slab->first = slab->end > 0 ? min_i64(slab->first, access->box.begin[0]) : access->box.begin[0];
    slab->end = max_i64(slab->end, access->box.end[0]);
    *total += (double)(slab->end - slab->first) * row;
    return (double)(slab->end - slab->first) * row;
}

static struct row_span *slab_of(const struct placer *placer, uint32_t buffer, uint32_t device)
{
    return &placer->slabs[(size_t)buffer * placer->compiler->plan->device_count + device];
}

/* Whether the device has room for compiler->accesses beside all that it has been given. */
static bool has_room(const struct placer *placer, uint32_t device)
{
    const struct compiler *const compiler = placer->compiler;
    const struct device *const facts = &compiler->machine->devices[device];
    double total = placer->slab_bytes[device];
    struct row_span slab = {};
    uint32_t buffer = NO_INDEX;
    ARRAY_EACH (const struct access, access, &compiler->accesses) {
        if (access->buffer != buffer)
            slab = *slab_of(placer, buffer = access->buffer, device);
        if (grow_slab(compiler->plan, access, &slab, &total) > (double)facts->largest_allocation)
            return false;
    }
    return total <= (double)facts->memory_bytes;
}

/* A task that leaves room for others stays on the lane of what it waits for, unless it is long and
 * another lane is free sooner. */
static void find_lane(const struct placer *placer, const struct candidate *candidate,
                      uint32_t device, int64_t ready, int64_t duration, struct booking *booking)
{
    const struct compiler *const compiler = placer->compiler;
    const struct costs *const costs = &compiler->plan->costs;
    const uint32_t cost_class = candidate->task->cost_class;
    const double items = (double)box_volume(candidate->task->range);
    const struct agenda *const agendas = placer->agendas[device];
    const uint32_t room = costs_room(costs, compiler->machine, device, cost_class, items);
    booking->lane = candidate->lane < room ? candidate->lane : 0;
    booking->start = agenda_find(&agendas[booking->lane], ready, duration);
    const int64_t hopped = ready + nanoseconds_of(costs_gauge(costs, device, GAUGE_LATENCY));
    if (room == 1 || booking->start <= hopped)
        return;
    const uint32_t lanes = costs_lanes(costs, compiler->machine, device, cost_class, items);
    for (uint8_t lane = 0; lane < lanes && lanes > 1 && booking->start > hopped; lane++) {
        const int64_t start = agenda_find(&agendas[lane], hopped, duration);
        if (start < booking->start) {
            booking->start = start;
            booking->lane = lane;
        }
    }
}

cldag_status estimate_part(struct placer *placer, const struct candidate *candidate,
                           const struct part *part, bool is_split, struct booking *booking)
{
    struct compiler *const compiler = placer->compiler;
    const struct machine *const machine = compiler->machine;
    const struct costs *const costs = &compiler->plan->costs;
    const struct task *const task = candidate->task;
    const double items = (double)box_volume(&part->items);
    double moving = 0;
    uint32_t moves = 0;
    if (machine->device_count > 1)
        TRY(move_seconds(placer, part->device, is_split, &moving, &moves));
    *booking = (struct booking){.fits = !placer->is_tight || has_room(placer, part->device),
                                .moves = moves};

    double host_bytes =
        placer->times[candidate->index].host_bytes * items / (double)box_volume(task->range);
    if (!booking->fits)
        host_bytes += slab_bytes(compiler->plan, &compiler->accesses);
    double seconds = costs_kernel(costs, machine, part->device, task->cost_class, items, is_split) +
                     costs_host_transfer(costs, machine, part->device, host_bytes);
    /* A GPU has engines that copy while it computes something else. */
    int64_t ready = candidate->ready;
    if (machine->devices[part->device].kind == CLDAG_DEVICE_CPU)
        seconds += moving * candidate->move_weight;
    else if (moving > 0)
        ready = time_after(ready, nanoseconds_of(moving * candidate->move_weight));

    const int64_t duration = nanoseconds_of(seconds);
    if (is_split)
        booking->start = agenda_find(&placer->agendas[part->device][0], ready, duration);
    else
        find_lane(placer, candidate, part->device, ready, duration, booking);
    booking->end = time_after(booking->start, duration);
    return CLDAG_OK;
}

static cldag_status take_data(struct placer *placer, uint32_t device)
{
    struct compiler *const compiler = placer->compiler;
    ARRAY_EACH (const struct access, access, &compiler->accesses) {
        if (placer->is_tight)
            grow_slab(compiler->plan, access, slab_of(placer, access->buffer, device),
                      &placer->slab_bytes[device]);
        if (!access->writes && compiler->plan->device_count > 1)
            TRY(layout_add(compiler, &placer->layouts[access->buffer], &access->box, device,
                           false));
    }
    return CLDAG_OK;
}

cldag_status book_parts(struct placer *placer, const struct candidate *candidate)
{
    struct compiler *const compiler = placer->compiler;
    const struct task *const task = candidate->task;
    struct task_times *const times = &placer->times[candidate->index];
    struct part whole;
    const part_list parts = task_parts(compiler, candidate->index, &whole);
    times->start = INT64_MAX;
    times->end = 0;
    if (parts.count > 1)
        begin_split(placer);
    ARRAY_EACH (const struct part, part, &parts) {
        struct booking booking;
        TRY(plan_task_accesses(compiler->plan, task, &part->items, part->device,
                               &compiler->accesses));
        TRY(estimate_part(placer, candidate, part, parts.count > 1, &booking));
        agenda_book(&placer->agendas[part->device][booking.lane], booking.start, booking.end);
        compiler->notes.items[candidate->index].lane = booking.lane;
        times->start = min_i64(times->start, booking.start);
        times->end = max_i64(times->end, booking.end);
        device_set_add(&placer->used, part->device);
    }
    ARRAY_EACH (const struct part, part, &parts) {
        if (parts.count > 1)
            TRY(plan_task_accesses(compiler->plan, task, &part->items, part->device,
                                   &compiler->accesses));
        TRY(take_data(placer, part->device));
    }
    return compiler->plan->device_count > 1 ? layout_write(compiler, placer->layouts, task, &parts)
                                            : CLDAG_OK;
}

cldag_status estimate_reduction(struct placer *placer, const struct task *task, int64_t *duration)
{
    struct compiler *const compiler = placer->compiler;
    const struct plan *const plan = compiler->plan;
    const uint32_t input = plan_argument(plan, task, REDUCE_INPUT)->buffer;
    const uint32_t result = plan_argument(plan, task, REDUCE_RESULT)->buffer;
    const double factors = input == plan_argument(plan, task, REDUCE_SECOND_INPUT)->buffer ? 1 : 2;
    double *const bytes = memset(placer->amounts, 0, plan->device_count * sizeof *bytes);
    device_set holders = {};
    uint32_t first = DEVICE_LIMIT;
    TRY(region_map_list(&placer->layouts[input], &plan->buffers.items[input].extent,
                        &compiler->regions));
    ARRAY_EACH (const struct region, region, &compiler->regions) {
        const uint32_t device = region->value ? packed_next(compiler->machine, region->value, 0)
                                              : device_set_next(&placer->devices, 0);
        bytes[device] += factors * (double)plan_box_bytes(plan, input, &region->box);
        device_set_add(&holders, device);
        first = first == DEVICE_LIMIT ? device : first;
    }
    double seconds = 0;
    DEVICE_SET_EACH (device, &holders)
        seconds =
            fmax(seconds,
                 costs_launch(&plan->costs, compiler->machine, device,
                              bytes[device] / compiler->machine->devices[device].bytes_per_second) +
                     (device == first
                          ? 0
                          : costs_transfer(&plan->costs, compiler->machine, device, first, 0)));
    /* The first holder takes in the others' results in turn, and a last launch combines them. */
    if (first < DEVICE_LIMIT)
        seconds +=
            (device_set_count(&holders) - 1) * costs_gauge(&plan->costs, first, GAUGE_SUBMIT) +
            2 * costs_launch(&plan->costs, compiler->machine, first, 0);
    *duration = nanoseconds_of(seconds);
    return region_map_set(&placer->layouts[result], &plan->buffers.items[result].extent,
                          first < DEVICE_LIMIT ? packed_of(compiler->machine, first) : 0);
}
