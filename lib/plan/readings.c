/* What the book's subjects are, and which of them stands in for another.
 *
 * A kernel's readings are factors on its estimate, so that they carry over to other sizes and
 * devices. Devices of one model share their readings, but for the parts of split tasks: those
 * differ if the work is uneven along the range, or if one card is throttled. */
#include "base/hash.h"
#include "plan/costs.h"

#include <math.h>

/* A shorter launch says little about any other size. */
#define TELLING_SECONDS 50e-6
/* Less than this between the parts of like devices is noise, which would only move data about. */
#define NOISE 0.12

enum {
    WIDEST_SPREAD = 4,      /* between like devices, so that one bad reading starves none */
    UNKNOWN_SUBMISSIONS = 4 /* the least that a kernel with loops is taken to last */
};

static uint64_t subject_on(const struct machine *machine, uint32_t device, uint64_t subject)
{
    return hash_number(machine->devices[device].model, subject);
}

/* The long launches of a class, whether whole or parts. */
static uint64_t telling_subject(const struct machine *machine, uint32_t device,
                                const struct cost_class *cost_class)
{
    return subject_on(machine, device, ~cost_class->subject);
}

static uint64_t part_subject(const struct machine *machine, uint32_t device,
                             const struct cost_class *cost_class)
{
    const uint64_t place = (uint64_t)machine->device_count << 32 | device;
    return subject_on(machine, device, hash_number(cost_class->subject, place));
}

/* `otherwise` if there is no reading. */
static double reading(const struct book *book, uint64_t subject, double otherwise)
{
    const struct readings *const readings = book_find(book, subject);
    return readings ? readings_median(readings) : otherwise;
}

static double estimate(const struct cost_class *cost_class, const struct device *device)
{
    return cost_class->item_bytes / device->bytes_per_second;
}

static double unmeasured_factor(const struct costs *costs, const struct machine *machine,
                                uint32_t device, const struct cost_class *cost_class)
{
    const struct device *const facts = &machine->devices[device];
    const double seconds =
        estimate(cost_class, facts) * costs_filled_items(cost_class, facts, cost_class->items);
    const double least = UNKNOWN_SUBMISSIONS * costs_gauge(costs, device, GAUGE_SUBMIT);
    return cost_class->may_be_long ? fmax(least / seconds, 1) : 1;
}

/* The factor of the first device that has run the class for long, or else its kernel; or 0. */
static double borrowed_factor(const struct machine *machine, const struct book *book,
                              const struct cost_class *cost_class)
{
    double factor = 0;
    for (uint32_t device = 0; device < machine->device_count && factor == 0; device++)
        factor = reading(book, telling_subject(machine, device, cost_class),
                         reading(book, subject_on(machine, device, cost_class->kernel), 0));
    return factor;
}

static void even_out(struct costs *costs, const struct machine *machine, uint32_t index)
{
    for (device_set left = machine_devices(machine); !device_set_is_empty(&left);) {
        const uint64_t model = machine->devices[device_set_next(&left, 0)].model;
        device_set alike = {0};
        double sum = 0;
        double least = INFINITY;
        double most = 0;
        DEVICE_SET_EACH (device, &left) {
            const double value = costs->values[class_slot(costs, device, index, true)];
            if (machine->devices[device].model != model)
                continue;
            device_set_add(&alike, device);
            sum += value;
            least = fmin(least, value);
            most = fmax(most, value);
        }
        const double mean = sum / device_set_count(&alike);
        const bool is_noise = most - mean <= NOISE * mean && mean - least <= NOISE * mean;
        DEVICE_SET_EACH (device, &alike) {
            double *const value = &costs->values[class_slot(costs, device, index, true)];
            *value = is_noise || machine->devices[device].shares_hardware
                         ? mean
                         : fmin(*value, WIDEST_SPREAD * least);
            device_set_remove(&left, device);
        }
    }
}

static void look_up_class(struct costs *costs, const struct machine *machine,
                          const struct book *book, uint32_t index)
{
    const struct cost_class *const cost_class = &costs->classes.items[index];
    const double borrowed = borrowed_factor(machine, book, cost_class);
    for (uint32_t device = 0; device < machine->device_count; device++) {
        double factor =
            borrowed > 0 ? borrowed : unmeasured_factor(costs, machine, device, cost_class);
        factor = reading(book, subject_on(machine, device, cost_class->kernel), factor);
        factor = reading(book, telling_subject(machine, device, cost_class), factor);
        const double whole =
            reading(book, subject_on(machine, device, cost_class->subject), factor);
        const double part =
            reading(book, part_subject(machine, device, cost_class),
                    reading(book, telling_subject(machine, device, cost_class), whole));
        const double unit = estimate(cost_class, &machine->devices[device]);
        costs->values[class_slot(costs, device, index, false)] = unit * whole;
        costs->values[class_slot(costs, device, index, true)] = unit * part;
    }
    even_out(costs, machine, index);
}

/* A command that seems to have had the device to itself has often waited for another lane's. */
double costs_typical(const struct costs *costs, size_t slot, const struct readings *readings)
{
    return slot % costs_row_size(costs) == GAUGE_LATENCY ? readings_least(readings)
                                                         : readings_median(readings);
}

static void look_up_gauge(struct costs *costs, const struct machine *machine,
                          const struct book *book, uint32_t device, enum gauge gauge)
{
    const size_t slot = gauge_slot(costs, device, gauge);
    const struct readings *const readings = book_find(book, subject_on(machine, device, gauge));
    costs->values[slot] =
        readings ? costs_typical(costs, slot, readings) : machine->devices[device].gauges[gauge];
}

cldag_status costs_look_up(const struct costs *costs, const struct machine *machine,
                           const struct book *book, double **values)
{
    struct costs found = *costs;
    TRY(ALLOCATE(&found.values, machine->device_count * costs_row_size(costs)));
    for (uint32_t device = 0; device < machine->device_count; device++)
        for (enum gauge gauge = 0; gauge < GAUGE_COUNT; gauge++)
            look_up_gauge(&found, machine, book, device, gauge);
    for (uint32_t i = 0; i < costs->classes.count; i++)
        look_up_class(&found, machine, book, i);
    *values = found.values;
    return CLDAG_OK;
}

void costs_record(const struct costs *costs, const struct machine *machine, struct book *book,
                  size_t slot, double value, double seconds)
{
    const uint32_t device = (uint32_t)(slot / costs_row_size(costs));
    const size_t column = slot % costs_row_size(costs);
    if (column < GAUGE_COUNT) {
        book_add(book, subject_on(machine, device, column), value);
        return;
    }
    const struct cost_class *const cost_class = &costs->classes.items[(column - GAUGE_COUNT) / 2];
    const bool is_part = (column - GAUGE_COUNT) % 2;
    const double factor = value / estimate(cost_class, &machine->devices[device]);
    if (!is_part)
        book_add(book, subject_on(machine, device, cost_class->subject), factor);
    if (seconds < TELLING_SECONDS)
        return;
    if (is_part)
        book_add(book, part_subject(machine, device, cost_class), factor);
    book_add(book, telling_subject(machine, device, cost_class), factor);
    book_add(book, subject_on(machine, device, cost_class->kernel), factor);
}
