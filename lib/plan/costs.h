/* How long things take on each device: measured where the book has readings, and else estimated. */
#ifndef CLDAG_PLAN_COSTS_H
#define CLDAG_PLAN_COSTS_H

#include "base/array.h"
#include "machine/book.h"
#include "machine/machine.h"

/* Starting a run on several threads rather than one. */
constexpr double TEAM_SECONDS = 60e-6;

/* Kernel tasks that are expected to take equally long for each work-item. */
struct cost_class {
    uint64_t subject, kernel; /* hashes of the class, and of its kernel alone */
    double item_bytes;  /* what a device could stream in the time of one work-item, by guess */
    double group_items; /* in a work-group, as far as that is fixed; at least 1 */
    double items;       /* of its first task */
    double executions;  /* in a run, counted in tasks of that size */
    double tasks;       /* in the graph, counted likewise */
    bool can_merge;
    bool is_function; /* a native one, whose one work-item has the whole device */
    bool may_be_long; /* its time may have little to do with its bytes */
};

struct costs {
    ARRAY(struct cost_class) classes;
    uint64_t shape;    /* a hash of which tasks share which arguments */
    double host_bytes; /* that a run uploads and downloads */
    /* For each device, a row of slots: its gauges, then each class's seconds for one work-item of a
     * whole task and of a part. */
    double *values;
};

static inline size_t costs_row_size(const struct costs *costs)
{
    return GAUGE_COUNT + 2 * costs->classes.count;
}

static inline size_t gauge_slot(const struct costs *costs, uint32_t device, enum gauge gauge)
{
    return device * costs_row_size(costs) + gauge;
}

static inline size_t class_slot(const struct costs *costs, uint32_t device, uint32_t cost_class,
                                bool is_part)
{
    return gauge_slot(costs, device, GAUGE_COUNT) + 2 * (size_t)cost_class + is_part;
}

static inline double costs_gauge(const struct costs *costs, uint32_t device, enum gauge gauge)
{
    return costs->values[gauge_slot(costs, device, gauge)];
}

/* Sets *copy, which the caller frees, to `values`. */
cldag_status costs_copy_values(const struct costs *costs, const struct machine *machine,
                               const double *values, double **copy);

void costs_free(struct costs *costs);

/* ---- The book (readings.c) ---- */

/* Sets *values, which the caller frees, to what the book now says. `book` may be NULL. */
cldag_status costs_look_up(const struct costs *costs, const struct machine *machine,
                           const struct book *book, double **values);

/* The one value that some readings of a slot stand for. */
double costs_typical(const struct costs *costs, size_t slot, const struct readings *readings);

/* A slot's value, or 0 if it has none, from commands of about `seconds` each. */
struct measurement {
    double value, seconds;
};

/* Enters what one run has shown. It has a measurement for each slot. */
void costs_record(const struct costs *costs, const struct machine *machine, struct book *book,
                  const struct measurement *run);

/* ---- The model (costs.c) ---- */

/* Work-items, or those that would fill the device if that is more. */
double costs_filled_items(const struct cost_class *cost_class, const struct device *device,
                          double items);

/* What a launch adds to its lane's time, if it runs for `seconds`. */
double costs_launch(const struct costs *costs, const struct machine *machine, uint32_t device,
                    double seconds);

/* The same for `items` of a class. */
double costs_kernel(const struct costs *costs, const struct machine *machine, uint32_t device,
                    uint32_t cost_class, double items, bool is_part);

/* How many such whole tasks the device has room for side by side; at least 1. */
uint32_t costs_room(const struct costs *costs, const struct machine *machine, uint32_t device,
                    uint32_t cost_class, double items);

/* Whether such a launch takes little longer than any does. */
bool costs_are_tiny(const struct costs *costs, const struct machine *machine, uint32_t device,
                    uint32_t cost_class, double items);

/* As costs_room, but 1 for tiny ones. */
uint32_t costs_lanes(const struct costs *costs, const struct machine *machine, uint32_t device,
                     uint32_t cost_class, double items);

/* Whether that is more than one for any class on any device. */
bool costs_want_lanes(const struct costs *costs, const struct machine *machine);

/* From the end of a command on one device until its `bytes` are on another. */
double costs_transfer(const struct costs *costs, const struct machine *machine, uint32_t from,
                      uint32_t to, double bytes);

/* Between the user's memory and a device. */
double costs_host_transfer(const struct costs *costs, const struct machine *machine,
                           uint32_t device, double bytes);

/* A whole run on one device, if its nodes are independent enough to keep that busy. */
double costs_alone(const struct costs *costs, const struct machine *machine, uint32_t device);

/* A hopeful guess at what one launch of `items` of a class saves as a later member of a merged one.
 */
double costs_merged_saving(const struct costs *costs, const struct machine *machine,
                           uint32_t device, uint32_t cost_class, double items);

/* The same for a whole run on one device; with `by_loops`, only in the later
 * iterations of loops. */
double costs_merging(const struct costs *costs, const struct machine *machine, uint32_t device,
                     bool by_loops);

/* The part of that which comes from tiny launches. */
double costs_merging_tiny(const struct costs *costs, const struct machine *machine,
                          uint32_t device);

/* By what fraction a run's time on any one device differs between two sets of values, counting
 * gains and losses alike. */
double costs_drift(const struct costs *costs, const struct machine *machine, const double *values);

#endif
