#include "run/meter.h"

#include <math.h>
#include <string.h>

/* Commands so many times smaller than their slot's largest, such as strips, would only mislead. */
enum { SMALLEST_SHARE = 4, LAST_TIMED = 1 << (READINGS_KEPT - 1) };

struct tally {
    uint64_t seen;
    double largest; /* amount */
    struct readings values;
    double seconds; /* of one of them */
};

static size_t slot_count(const struct meter *meter)
{
    return meter->plan->device_count * costs_row_size(&meter->plan->costs);
}

cldag_status meter_init(struct meter *meter, const struct plan *plan, const struct machine *machine,
                        bool is_warm)
{
    *meter = (struct meter){.plan = plan, .machine = machine, .is_warm = is_warm};
    TRY(ALLOCATE(&meter->results, slot_count(meter)));
    return ALLOCATE(&meter->tallies, slot_count(meter));
}

void meter_free(struct meter *meter)
{
    free(meter->tallies);
    free(meter->results);
}

static bool is_telling(const struct tally *tally, struct charge charge)
{
    return charge.amount * SMALLEST_SHARE >= tally->largest;
}

bool meter_wants(struct meter *meter, struct charge charge, bool is_native)
{
    if (charge.slot == NO_SLOT)
        return false;
    struct tally *const tally = &meter->tallies[charge.slot];
    if (charge.amount > SMALLEST_SHARE * tally->largest)
        tally->seen = 0;
    tally->largest = fmax(tally->largest, charge.amount);
    if (!is_telling(tally, charge))
        return false;
    const uint64_t count = ++tally->seen;
    return count <= LAST_TIMED && (count & (count - 1)) == 0 &&
           (count > 1 || !is_native || meter->is_warm);
}

void meter_add(struct meter *meter, struct charge charge, double seconds)
{
    struct tally *const tally = &meter->tallies[charge.slot];
    if (tally->values.count == READINGS_KEPT || !is_telling(tally, charge) || !(seconds > 0))
        return;
    tally->values.values[tally->values.count++] =
        (float)(fmax(seconds - charge.fixed, seconds / 2) / charge.amount);
    tally->seconds = tally->values.count > 1 ? fmin(tally->seconds, seconds) : seconds;
}

static double seconds_between(cl_ulong earlier, cl_ulong later)
{
    return earlier > 0 && later > earlier ? (double)(later - earlier) * 1e-9 : 0;
}

void meter_read(struct meter *meter, uint32_t device, const struct probe *probe)
{
    struct event_times own;
    struct event_times stamp;
    if (!event_find_times(probe->event, &own))
        return;
    if (probe->stamp) {
        if (event_find_times(probe->stamp, &stamp))
            meter_add(meter, probe->charge, seconds_between(stamp.ended, own.started));
        return;
    }
    meter_add(meter, probe->charge, seconds_between(own.started, own.ended));
    /* The way back is taken to be as long as the way there. */
    if (probe->found_idle)
        meter_add(meter,
                  (struct charge){gauge_slot(&meter->plan->costs, device, GAUGE_LATENCY), 1, 0},
                  2 * seconds_between(own.queued, own.started));
}

/* Slots are in the order of the devices, and so of the ranks. */
cldag_status meter_share(struct meter *meter, struct network *network)
{
    const size_t row = costs_row_size(&meter->plan->costs);
    size_t first = 0;
    size_t count = 0;
    for (uint32_t device = 0; device < meter->plan->device_count; device++) {
        first += meter->machine->devices[device].rank < network->rank ? row : 0;
        count += machine_owns(meter->machine, device) ? row : 0;
    }
    char *all;
    size_t stride;
    const cldag_status status = network_gather(network, CLDAG_OK, meter->tallies + first,
                                               count * sizeof *meter->tallies, &all, &stride);
    char *next = (char *)meter->tallies;
    for (uint32_t rank = 0; status == CLDAG_OK && rank < network->rank_count; rank++) {
        memcpy(next, all + rank * stride, network->statements[rank].size);
        next += network->statements[rank].size;
    }
    free(all);
    return status;
}

uint32_t meter_record(const struct meter *meter, struct book *book)
{
    uint32_t timed = 0;
    for (size_t slot = 0; slot < slot_count(meter); slot++) {
        const struct tally *const tally = &meter->tallies[slot];
        if (tally->values.count > 0)
            meter->results[slot] = (struct measurement){
                costs_typical(&meter->plan->costs, slot, &tally->values), tally->seconds};
        timed += tally->values.count;
    }
    costs_record(&meter->plan->costs, meter->machine, book, meter->results);
    return timed;
}
