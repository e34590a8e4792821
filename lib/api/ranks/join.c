#include "api/ranks/ranks.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

enum { TIMED_BYTES = 1 << 20 };

/* What a rank knows by itself. Its devices follow. */
struct introduction {
    uint32_t device_count, domain_count;
    uint32_t split, merge, copiers;
    struct device devices[];
};

/* One of these for each rank. */
struct gathered {
    char *all;
    size_t stride;
};

static cldag_status introduce(const struct machine *own, struct introduction **made, size_t *size)
{
    *size = sizeof **made + own->device_count * sizeof *own->devices;
    *made = calloc(1, *size);
    if (!*made)
        return FAIL_NO_MEMORY();
    **made = (struct introduction){own->device_count, own->domain_count, own->split, own->merge,
                                   own->copiers};
    memcpy((*made)->devices, own->devices, own->device_count * sizeof *own->devices);
    return CLDAG_OK;
}

static const struct introduction *introduction_of(struct gathered gathered, uint32_t rank)
{
    return (const void *)(gathered.all + rank * gathered.stride);
}

/* Every rank comes to the same verdict. */
static cldag_status check_introductions(struct gathered gathered, uint32_t rank_count)
{
    const struct introduction *const first = introduction_of(gathered, 0);
    uint64_t devices = 0;
    for (uint32_t rank = 0; rank < rank_count; rank++) {
        const struct introduction *const other = introduction_of(gathered, rank);
        devices += other->device_count;
        if (other->split != first->split || other->merge != first->merge)
            return FAIL(CLDAG_ERROR_ARGUMENT,
                        "ranks 0 and %" PRIu32 " differ in CLDAG_SPLIT, CLDAG_MERGE or CLDAG_CHECK",
                        rank);
    }
    if (devices > DEVICE_LIMIT)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "the ranks have %" PRIu64 " devices in all, and the limit is %d", devices,
                    DEVICE_LIMIT);
    return CLDAG_OK;
}

static void add_rank(struct machine *machine, const struct introduction *introduction,
                     uint32_t rank, uint32_t first_device)
{
    for (uint32_t i = 0; i < introduction->device_count; i++) {
        struct device *const device = &machine->devices[first_device + i];
        *device = introduction->devices[i];
        device->rank = rank;
        device->domain += machine->domain_count;
        device->island += first_device;
    }

    machine->domain_count += introduction->domain_count;
    machine->copiers = (uint32_t)min_size(machine->copiers, introduction->copiers);
}

static cldag_status open_devices(struct runner *runner, struct gathered gathered)
{
    const struct network *const network = runner->network;
    struct driver *const driver = &runner->driver;
    struct machine *const machine = &driver->machine;

    uint32_t devices_before = 0;
    uint32_t domains_before = 0;
    uint32_t device_count = 0;
    for (uint32_t rank = 0; rank < network->rank_count; rank++) {
        const struct introduction *const other = introduction_of(gathered, rank);
        devices_before += rank < network->rank ? other->device_count : 0;
        domains_before += rank < network->rank ? other->domain_count : 0;
        device_count += other->device_count;
    }
    TRY(driver_renumber(driver, devices_before, domains_before, device_count));
    machine->domain_count = 0;
    machine->rank = network->rank;
    machine->rank_count = network->rank_count;
    for (uint32_t rank = 0, first = 0; rank < network->rank_count; rank++) {
        add_rank(machine, introduction_of(gathered, rank), rank, first);
        first += introduction_of(gathered, rank)->device_count;
    }
    return runner_open(runner);
}

static cldag_status share_devices(struct runner *runner, cldag_status status)
{
    struct introduction *own = nullptr;
    size_t size = 0;
    struct gathered gathered;
    if (status == CLDAG_OK)
        status = introduce(&runner->driver.machine, &own, &size);
    status = network_gather(runner->network, status, own, size, &gathered.all, &gathered.stride);
    if (status == CLDAG_OK)
        status = check_introductions(gathered, runner->network->rank_count);
    if (status == CLDAG_OK)
        status = network_meet(runner->network, open_devices(runner, gathered),
                              (struct statement){.subject = SUBJECT_JOINING});
    free(own);
    free(gathered.all);
    return status;
}

/* The first and the last rank are as likely as any to be on different hosts. */
static cldag_status time_messages(struct network *network, struct machine *machine)
{
    char *bytes;
    struct statement times = {.subject = SUBJECT_JOINING};
    cldag_status status = network_meet(network, ALLOCATE(&bytes, TIMED_BYTES), times);
    if (status == CLDAG_OK)
        status = network_time(network, bytes, 0, &times.typical_seconds);
    if (status == CLDAG_OK)
        status = network_time(network, bytes, TIMED_BYTES, &times.seconds);
    free(bytes);
    TRY(network_meet(network, status, times));
    times = network->statements[0];
    machine->message_seconds = times.typical_seconds;
    machine->message_byte_seconds = fmax(times.seconds - times.typical_seconds, 0) / TIMED_BYTES;
    return CLDAG_OK;
}

static cldag_status share_book(struct network *network, struct ledger *ledger)
{
    size_t size = 0;
    char *const saved = network->rank == 0 ? ledger_load(&size) : nullptr;
    char *shared;
    const cldag_status status = network_broadcast(network, saved, &size, &shared);
    if (status == CLDAG_OK)
        ledger_share(ledger, shared, size, network->rank == 0);
    free(saved);
    free(shared);
    return status;
}

cldag_status ranks_join(cldag_context *context, cldag_status status)
{
    struct runner *const runner = &context->runner;
    TRY(share_devices(runner, status));

    TRY(time_messages(runner->network, &runner->driver.machine));
    return share_book(runner->network, &context->ledger);
}
