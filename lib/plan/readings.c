/* What the book's subjects are, and which of them stands in for another.
 *
 * A kernel's readings are factors on its estimate, so that they carry over to other sizes and
 * devices. Devices of one model share their readings. The parts of a split task differ if the work
 * is uneven along the range, or if one card is throttled. So each also has a ratio to its fellows
 * in the same run, which holds even if the kernel's time varies from run to run. */
#include "base/hash.h"
#include "plan/costs.h"

#include <math.h>

/* A shorter launch says little about any other size. */
static constexpr double TELLING_SECONDS = 50e-6;
/* Less than this between the parts of like devices is noise, which would only move data about. */
static constexpr double NOISE = 0.12;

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

/* A kernel's time may depend on its data or its scalars, so a graph's own readings come first. */
static uint64_t own_subject(const struct costs *costs, const struct machine *machine,
                            uint32_t device, const struct cost_class *cost_class, bool is_part)
{
    return subject_on(machine, device, hash_number(cost_class->subject, costs->shape + is_part));
}

static uint64_t ratio_subject(const struct machine *machine, uint32_t device,
                              const struct cost_class *cost_class)
{
    const uint64_t place = (uint64_t)machine->device_count << 32 | device;
    return subject_on(machine, device, hash_number(~cost_class->subject, place));
}

/* `otherwise` if there is no reading. */
static double reading(const struct book *book, uint64_t subject, double otherwise)
{
    const struct readings *const readings = book_find(book, subject);
    return readings ? readings_median(readings) : otherwise;
}

/* Other work on the host slows now one part and now another. So a ratio counts only as far as the
 * latest few readings all bear it out. */
static double lasting_ratio(const struct book *book, uint64_t subject)
{
    enum { FEWEST = 2, LATEST = 3 };
    const struct readings *const readings = book_find(book, subject);
    if (!readings || readings->count < FEWEST)
        return 1;
    double least = INFINITY;
    double most = 0;
    for (uint32_t i = 0; i < readings->count && i < LATEST; i++) {
        least = fmin(least, readings->values[i]);
        most = fmax(most, readings->values[i]);
    }
    return fmin(fmax(1, least), most);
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

/* Removes the first device and those of its model, and gives them. */
static device_set take_alike(const struct machine *machine, device_set *left)
{
    const uint64_t model = machine->devices[device_set_next(left, 0)].model;
    device_set alike = {};
    DEVICE_SET_EACH (device, left) {
        if (machine->devices[device].model == model) {
            device_set_add(&alike, device);
            device_set_remove(left, device);
        }
    }
    return alike;
}

static void even_out(struct costs *costs, const struct machine *machine, uint32_t index)
{
    for (device_set left = machine_devices(machine); !device_set_is_empty(&left);) {
        const device_set alike = take_alike(machine, &left);
        double sum = 0;
        double least = INFINITY;
        double most = 0;
        DEVICE_SET_EACH (device, &alike) {
            const double value = costs->values[class_slot(costs, device, index, true)];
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
        factor = reading(book, subject_on(machine, device, cost_class->subject), factor);
        factor = reading(book, own_subject(costs, machine, device, cost_class, true), factor);
        const double whole =
            reading(book, own_subject(costs, machine, device, cost_class, false), factor);
        factor = reading(book, telling_subject(machine, device, cost_class), whole);
        const double part =
            reading(book, own_subject(costs, machine, device, cost_class, true), factor) *
            lasting_ratio(book, ratio_subject(machine, device, cost_class));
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

static void record_kernel(const struct costs *costs, const struct machine *machine,
                          struct book *book, uint32_t device, uint32_t index, bool is_part,
                          struct measurement found)
{
    const struct cost_class *const cost_class = &costs->classes.items[index];
    const double factor = found.value / estimate(cost_class, &machine->devices[device]);
    book_add(book, own_subject(costs, machine, device, cost_class, is_part), factor);
    if (!is_part)
        book_add(book, subject_on(machine, device, cost_class->subject), factor);
    if (found.seconds < TELLING_SECONDS)
        return;
    book_add(book, telling_subject(machine, device, cost_class), factor);
    book_add(book, subject_on(machine, device, cost_class->kernel), factor);
}

/* The parts on devices of one model give one reading, and a ratio each. */
static void record_parts(const struct costs *costs, const struct machine *machine,
                         struct book *book, const struct measurement *run, uint32_t index)
{
    for (device_set left = machine_devices(machine); !device_set_is_empty(&left);) {
        const uint32_t first = device_set_next(&left, 0);
        const device_set alike = take_alike(machine, &left);
        struct measurement sum = {};
        double count = 0;
        DEVICE_SET_EACH (device, &alike) {
            const struct measurement part = run[class_slot(costs, device, index, true)];
            sum = (struct measurement){sum.value + part.value, sum.seconds + part.seconds};
            count += part.value > 0;
        }
        if (count == 0 || sum.seconds / count < TELLING_SECONDS)
            continue;
        const struct measurement mean = {sum.value / count, sum.seconds / count};
        record_kernel(costs, machine, book, first, index, true, mean);
        DEVICE_SET_EACH (device, &alike)
            book_add(book, ratio_subject(machine, device, &costs->classes.items[index]),
                     run[class_slot(costs, device, index, true)].value / mean.value);
    }
}

void costs_record(const struct costs *costs, const struct machine *machine, struct book *book,
                  const struct measurement *run)
{
    for (uint32_t device = 0; device < machine->device_count; device++) {
        for (enum gauge gauge = 0; gauge < GAUGE_COUNT; gauge++)
            book_add(book, subject_on(machine, device, gauge),
                     run[gauge_slot(costs, device, gauge)].value);
        for (uint32_t i = 0; i < costs->classes.count; i++)
            record_kernel(costs, machine, book, device, i, false,
                          run[class_slot(costs, device, i, false)]);
    }
    for (uint32_t i = 0; i < costs->classes.count; i++)
        record_parts(costs, machine, book, run, i);
}
