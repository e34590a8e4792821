/* Uses all the devices, unless the near ones or one alone would be as quick. */
#include "compile/place/placer.h"

#include <math.h>

enum { DISTANT_LINK = 4 }; /* times slower than the best */

static double link_seconds(const struct costs *costs, uint32_t device)
{
    return costs_gauge(costs, device, GAUGE_UPLOAD) + costs_gauge(costs, device, GAUGE_DOWNLOAD);
}

static device_set near_devices(const struct compiler *compiler)
{
    double least = INFINITY;
    DEVICE_SET_EACH (device, &compiler->devices)
        least = fmin(least, link_seconds(&compiler->plan->costs, device));
    device_set near = {};
    DEVICE_SET_EACH (device, &compiler->devices)
        if (link_seconds(&compiler->plan->costs, device) <= DISTANT_LINK * least)
            device_set_add(&near, device);
    return near;
}

/* Once a device with a slow link has data, no single task gains by taking that away. */
static cldag_status place_together(struct placer *placer, double *seconds)
{
    struct compiler *const compiler = placer->compiler;
    const device_set near = near_devices(compiler);
    double without = INFINITY;
    if (!device_set_equal(&near, &compiler->devices) && device_set_count(&near) > 1 &&
        compiler->machine->split != SPLIT_ALWAYS && !placer->is_tight)
        TRY(attempt(placer, &near, &without));
    TRY(attempt(placer, &compiler->devices, seconds));
    if (*seconds <= without)
        return CLDAG_OK;
    compiler->devices = near;
    return attempt(placer, &near, seconds);
}

/* Tiny launches merge well on one device, and hardly at all between the copies of several. */
static double merging_gain(const struct compiler *compiler, uint32_t device)
{
    return compiler->options->merges
               ? costs_merging_tiny(&compiler->plan->costs, compiler->machine, device)
               : 0;
}

/* Each task chooses for itself, so together they may still lose to one device. */
static cldag_status place_best(struct placer *placer)
{
    struct compiler *const compiler = placer->compiler;
    const struct machine *const machine = compiler->machine;
    const device_set all = compiler->devices;
    double together;
    TRY(place_together(placer, &together));
    uint32_t best = 0;
    double alone = INFINITY;
    DEVICE_SET_EACH (device, &all) {
        const double seconds =
            costs_alone(&compiler->plan->costs, machine, device) - merging_gain(compiler, device);
        if (seconds < alone && plan_fits_alone(compiler->plan, &machine->devices[device])) {
            best = device;
            alone = seconds;
        }
    }
    if (machine->split == SPLIT_ALWAYS || compiler->plan->has_pins || together < alone ||
        device_set_is_empty(&placer->used) ||
        (device_set_count(&placer->used) == 1 &&
         machine->devices[device_set_next(&placer->used, 0)].model == machine->devices[best].model))
        return CLDAG_OK;
    const device_set lone = device_set_of(best);
    TRY(attempt(placer, &lone, &alone));
    if (alone - merging_gain(compiler, best) > together)
        return attempt(placer, &compiler->devices, &together);
    compiler->devices = lone;
    return CLDAG_OK;
}

static cldag_status place_all(struct placer *placer)
{
    struct compiler *const compiler = placer->compiler;
    for (uint32_t device = 0; device < compiler->plan->device_count; device++)
        placer->is_tight |= !plan_fits_alone(compiler->plan, &compiler->machine->devices[device]);
    double **const tables[] = {&placer->slab_bytes,
                               &placer->rates_through,
                               &placer->sending,
                               &placer->latest_shares.weights,
                               &placer->by_rate.weights,
                               &placer->other_shares.weights,
                               &placer->best_shares.weights,
                               &placer->amounts};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        TRY(PER_DEVICE(compiler, tables[i]));
    TRY(ALLOCATE(&placer->times, compiler->plan->tasks.count));
    TRY(rank_tasks(placer));
    TRY(place_best(placer));
    compiler->plan->kernel_devices = placer->used;
    return gather_unlike(compiler);
}

static void place_on_one_lane(struct compiler *compiler)
{
    struct plan *const plan = compiler->plan;
    for (size_t i = 0; i < plan->tasks.count; i++) {
        struct task *const task = &plan->tasks.items[i];
        if (task->kind != TASK_KERNEL)
            continue;
        compiler->notes.items[i].part_count = task->cost_class != NO_INDEX;
        task->why_whole = task->cost_class != NO_INDEX ? ONE_DEVICE : EMPTY_RANGE;
    }
    if (plan->costs.classes.count > 0)
        device_set_add(&plan->kernel_devices, 0);
}

cldag_status place(struct compiler *compiler)
{
    struct plan *const plan = compiler->plan;
    if (plan->device_count == 1 && !costs_want_lanes(&plan->costs, compiler->machine)) {
        place_on_one_lane(compiler);
        return CLDAG_OK;
    }
    struct placer placer = {.compiler = compiler, .cutter = {.plan = plan}};
    const cldag_status status = place_all(&placer);
    free(placer.times);
    ARRAY_FREE(&placer.tried);
    ARRAY_FREE(&placer.best);
    cutter_free(&placer.cutter);
    return status;
}
