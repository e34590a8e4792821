#include "plan/costs.h"

#include <math.h>
#include <string.h>

/* A kernel gets a lane of its own only if it lasts as long as this many submissions. */
enum { LONG_SUBMISSIONS = 3 };

/* Keeps the noise of a few microseconds from counting as drift in a very short run. */
static constexpr double DRIFT_FLOOR_SECONDS = 200e-6;

static constexpr double MERGED_SAVING = 0.9;

cldag_status costs_copy_values(const struct costs *costs, const struct machine *machine,
                               const double *values, double **copy)
{
    const size_t count = machine->device_count * costs_row_size(costs);
    TRY(ALLOCATE(copy, count));
    memcpy(*copy, values, count * sizeof *values);
    return CLDAG_OK;
}

void costs_free(struct costs *costs)
{
    ARRAY_FREE(&costs->classes);
    free(costs->values);
    costs->values = nullptr;
}

/* A GPU reaches most of its speed with a quarter of the work-items that it can hold. */
static double filling_items(const struct cost_class *cost_class, const struct device *device)
{
    if (cost_class->is_function)
        return 1;
    return fmax(device->parallel_items / 4, device->compute_units * cost_class->group_items);
}

double costs_filled_items(const struct cost_class *cost_class, const struct device *device,
                          double items)
{
    return fmax(items, filling_items(cost_class, device));
}

/* A GPU takes commands from its queue by itself, where a CPU's driver wakes threads for each. */
double costs_launch(const struct costs *costs, const struct machine *machine, uint32_t device,
                    double seconds)
{
    if (machine->devices[device].kind != CLDAG_DEVICE_GPU)
        seconds += costs_gauge(costs, device, GAUGE_LATENCY);
    return fmax(seconds, costs_gauge(costs, device, GAUGE_SUBMIT));
}

double costs_kernel(const struct costs *costs, const struct machine *machine, uint32_t device,
                    uint32_t cost_class, double items, bool is_part)
{
    const double filled =
        costs_filled_items(&costs->classes.items[cost_class], &machine->devices[device], items);
    return costs_launch(costs, machine, device,
                        filled * costs->values[class_slot(costs, device, cost_class, is_part)]);
}

uint32_t costs_room(const struct costs *costs, const struct machine *machine, uint32_t device,
                    uint32_t cost_class, double items)
{
    const struct device *const facts = &machine->devices[device];
    const double fitting = filling_items(&costs->classes.items[cost_class], facts) / items;
    return (uint32_t)fmax(fmin(fitting, device_compute_lanes(facts)), 1);
}

bool costs_are_tiny(const struct costs *costs, const struct machine *machine, uint32_t device,
                    uint32_t cost_class, double items)
{
    return costs_kernel(costs, machine, device, cost_class, items, false) <
           LONG_SUBMISSIONS * fmax(costs_launch(costs, machine, device, 0),
                                   machine->devices[device].gauges[GAUGE_SUBMIT]);
}

uint32_t costs_lanes(const struct costs *costs, const struct machine *machine, uint32_t device,
                     uint32_t cost_class, double items)
{
    return costs_are_tiny(costs, machine, device, cost_class, items)
               ? 1
               : costs_room(costs, machine, device, cost_class, items);
}

bool costs_want_lanes(const struct costs *costs, const struct machine *machine)
{
    for (uint32_t device = 0; device < machine->device_count; device++)
        for (uint32_t i = 0; i < costs->classes.count; i++)
            if (costs_lanes(costs, machine, device, i, costs->classes.items[i].items) > 1)
                return true;
    return false;
}

static double leg(const struct costs *costs, uint32_t device, enum gauge gauge, double bytes)
{
    return costs_gauge(costs, device, GAUGE_LATENCY) +
           costs_gauge(costs, device, GAUGE_SMALL_COPY) + bytes * costs_gauge(costs, device, gauge);
}

double costs_transfer(const struct costs *costs, const struct machine *machine, uint32_t from,
                      uint32_t to, double bytes)
{
    if (!machine_relays(machine, from, to))
        return leg(costs, to, GAUGE_LOCAL, bytes);
    return leg(costs, from, GAUGE_DOWNLOAD,
               machine_relays_directly(machine, from, to) ? 0 : bytes) +
           machine_message_seconds(machine, from, to, bytes) + leg(costs, to, GAUGE_UPLOAD, bytes);
}

double costs_host_transfer(const struct costs *costs, const struct machine *machine,
                           uint32_t device, double bytes)
{
    if (bytes == 0)
        return 0;
    const double linked = leg(costs, device, GAUGE_UPLOAD, bytes);
    if (machine->devices[device].uses_host_memory)
        return linked;
    return !machine_stages(machine, (int64_t)fmin(bytes, 1e18))
               ? leg(costs, device, GAUGE_PAGEABLE, bytes)
               : fmax(linked, leg(costs, device, GAUGE_HOST, bytes / machine->copiers));
}

static double class_seconds(const struct costs *costs, const struct machine *machine,
                            uint32_t device, uint32_t index, bool is_part)
{
    const struct cost_class *const cost_class = &costs->classes.items[index];
    return cost_class->executions *
           costs_kernel(costs, machine, device, index, cost_class->items, is_part) /
           costs_lanes(costs, machine, device, index, cost_class->items);
}

double costs_alone(const struct costs *costs, const struct machine *machine, uint32_t device)
{
    double seconds = costs_gauge(costs, device, GAUGE_LATENCY) +
                     costs_host_transfer(costs, machine, device, costs->host_bytes);
    for (uint32_t i = 0; i < costs->classes.count; i++)
        seconds += class_seconds(costs, machine, device, i, false);
    return seconds;
}

/* A launch that fills only a corner of its device takes no time beside others, and one without
 * loops is bound by memory, which fused kernels share. Otherwise only the launch itself is saved.
 */
double costs_merged_saving(const struct costs *costs, const struct machine *machine,
                           uint32_t device, uint32_t cost_class, double items)
{
    const bool is_tiny = costs_are_tiny(costs, machine, device, cost_class, items);
    if (costs_room(costs, machine, device, cost_class, items) > 1 ||
        (!is_tiny && !costs->classes.items[cost_class].may_be_long))
        return MERGED_SAVING * costs_kernel(costs, machine, device, cost_class, items, false) /
               costs_lanes(costs, machine, device, cost_class, items);
    return is_tiny ? MERGED_SAVING * costs_launch(costs, machine, device, 0) : 0;
}

double costs_merging(const struct costs *costs, const struct machine *machine, uint32_t device,
                     bool by_loops)
{
    double seconds = 0;
    for (uint32_t i = 0; i < costs->classes.count; i++) {
        const struct cost_class *const own = &costs->classes.items[i];
        if (own->can_merge && (costs->classes.count > 1 || own->executions > 1))
            seconds += fmax(own->executions - (by_loops ? own->tasks : 0), 0) *
                       costs_merged_saving(costs, machine, device, i, own->items);
    }
    return seconds;
}

double costs_merging_tiny(const struct costs *costs, const struct machine *machine, uint32_t device)
{
    double seconds = 0;
    for (uint32_t i = 0; i < costs->classes.count; i++) {
        const struct cost_class *const own = &costs->classes.items[i];
        if (own->can_merge && costs_are_tiny(costs, machine, device, i, own->items))
            seconds += own->executions * costs_merged_saving(costs, machine, device, i, own->items);
    }
    return seconds;
}

double costs_drift(const struct costs *costs, const struct machine *machine, const double *values)
{
    struct costs other = *costs;
    other.values = (double *)values;
    double largest = 0;
    for (uint32_t device = 0; device < machine->device_count; device++) {
        double change = fabs(costs_host_transfer(costs, machine, device, costs->host_bytes) -
                             costs_host_transfer(&other, machine, device, costs->host_bytes));
        for (uint32_t i = 0; i < costs->classes.count; i++)
            change += fmax(fabs(class_seconds(costs, machine, device, i, false) -
                                class_seconds(&other, machine, device, i, false)),
                           fabs(class_seconds(costs, machine, device, i, true) -
                                class_seconds(&other, machine, device, i, true)));
        largest = fmax(largest,
                       change / (DRIFT_FLOOR_SECONDS + fmin(costs_alone(costs, machine, device),
                                                            costs_alone(&other, machine, device))));
    }
    return largest;
}
