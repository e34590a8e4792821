/* Devices, links and costs as plain data, so that plans can be made for imagined machines. */
#ifndef CLDAG_MACHINE_MACHINE_H
#define CLDAG_MACHINE_MACHINE_H

#include "machine/device_set.h"

#include <cldag.h>

enum {
    OWN_DEVICE_LIMIT = 64, /* that one process opens, of a machine's DEVICE_LIMIT */
    DEVICE_NAME_SIZE = 160,
    COMPUTE_LANE_LIMIT = 16,
    COPIER_LIMIT = 6 /* so many threads fill a PCIe 5 link */
};

/* What is measured of a device apart from its kernels, in seconds. */
enum gauge {
    GAUGE_SUBMIT,     /* that the host spends on a command */
    GAUGE_LATENCY,    /* from submitting a command to seeing its end, less its own time */
    GAUGE_SMALL_COPY, /* that any copy takes */
    /* These are for each byte. */
    GAUGE_UPLOAD,
    GAUGE_DOWNLOAD,
    GAUGE_PAGEABLE, /* either way, if a device with memory of its own meets unpinned memory */
    GAUGE_LOCAL,    /* within an island */
    GAUGE_HOST,     /* by one of its copier threads */
    GAUGE_COUNT
};

/* A logical device: queues and memory of its own. */
struct device {
    char name[DEVICE_NAME_SIZE];
    cldag_device_kind kind;
    uint32_t compute_units;
    uint64_t model; /* a hash of its hardware, driver and share of the compute units */

    uint32_t rank;   /* of the process that has it; one rank's devices are numbered together */
    uint32_t domain; /* devices of one domain share an OpenCL context and a submitting thread */
    uint32_t island; /* within a domain, devices of one island are linked by wait lists */

    uint32_t window_alignment; /* of a part of an allocation, in bytes */
    bool shares_hardware; /* with other logical devices, so that their times say little apart */
    bool uses_host_memory;
    bool exposes_slabs; /* they are plain host memory, which another such device copies from */
    /* Whether one lane may change an allocation while another uses other elements of it. OpenCL
     * does not promise that, so it holds only for drivers that have been shown to be safe. */
    bool lanes_share_allocations;
    bool overlaps_only_alike; /* two launches of one kernel may overlap only if they are alike */
    uint64_t memory_bytes;    /* that cldag may use */
    uint64_t largest_allocation;

    /* Estimates, which plan/costs.h corrects by measurement. */
    double bytes_per_second; /* that kernels read and write */
    double parallel_items;   /* a launch of fewer work-items leaves some of the device idle */
    double gauges[GAUGE_COUNT];
};

/* Sets the estimates to what is typical of the device's kind and size. `megahertz` may be 0. */
void device_estimate(struct device *device, uint32_t megahertz);

static inline uint32_t device_compute_lanes(const struct device *device)
{
    return device->compute_units < COMPUTE_LANE_LIMIT ? device->compute_units : COMPUTE_LANE_LIMIT;
}

enum split_mode { SPLIT_AUTO, SPLIT_ALWAYS, SPLIT_NEVER };
enum merge_mode { MERGE_AUTO, MERGE_ALWAYS, MERGE_NEVER };

constexpr uint32_t EVERY_RANK = UINT32_MAX;

struct machine {
    uint32_t device_count;
    uint32_t domain_count;
    struct device *devices;
    struct set_table *sets; /* see machine/packed_set.h; NULL unless it is wide */
    enum split_mode split;
    enum merge_mode merge;

    /* Both are 0 without MPI. With EVERY_RANK, it is seen as if one process had all the devices. */
    uint32_t rank, rank_count;
    double message_seconds, message_byte_seconds; /* between ranks */

    uint32_t copiers; /* threads that copy host memory, for each device and direction; above 0 */
    /* The most that a copier moves at a time. The sizes from which transfers are staged, and
     * overlap with kernels, go by it. */
    int64_t block_bytes;
    uint64_t host_bytes;     /* of memory; 0 if unknown */
    uint64_t pinnable_bytes; /* of host memory, for data that its device has no room for */
};

/* Keeps the first devices and adds zeroed ones, up to `count`. No packed set of the machine may be
 * in use. A failure changes nothing. */
cldag_status machine_resize(struct machine *machine, uint32_t count);

/* The same, making `copy` and leaving the original alone. On failure too, the caller frees `copy`.
 */
cldag_status machine_copy(struct machine *copy, const struct machine *original, uint32_t count);

void machine_free(struct machine *machine);

/* Sets those four for a host of this size, once the devices are there. */
void machine_size_host(struct machine *machine, uint32_t cores, uint64_t memory_bytes);

/* Handing a smaller copy of unpinned memory to a copier takes longer than the driver would. */
static inline bool machine_stages(const struct machine *machine, int64_t bytes)
{
    return bytes >= machine->block_bytes / 16;
}

static inline device_set machine_devices(const struct machine *machine)
{
    return device_set_first(machine->device_count);
}

static inline bool machine_owns(const struct machine *machine, uint32_t device)
{
    return machine->rank == EVERY_RANK || machine->devices[device].rank == machine->rank;
}

/* A process's devices are numbered together, and so are its domains. So each has a slot of its own
 * in an array of OWN_DEVICE_LIMIT. */
static inline uint32_t own_slot(uint32_t device_or_domain)
{
    return device_or_domain % OWN_DEVICE_LIMIT;
}

/* Whether this process has to agree on its plans with others, and runs only its part of them. */
static inline bool machine_is_shared(const struct machine *machine)
{
    return machine->rank_count > 0 && machine->rank != EVERY_RANK;
}

static inline double machine_message_seconds(const struct machine *machine, uint32_t from,
                                             uint32_t to, double bytes)
{
    return machine->devices[from].rank == machine->devices[to].rank
               ? 0
               : machine->message_seconds + bytes * machine->message_byte_seconds;
}

/* Whether data and edges between two devices go through the host rather than by wait lists. */
static inline bool machine_relays(const struct machine *machine, uint32_t a, uint32_t b)
{
    return machine->devices[a].island != machine->devices[b].island;
}

/* Whether a relay between them is one copy, with no staging. */
static inline bool machine_relays_directly(const struct machine *machine, uint32_t a, uint32_t b)
{
    return machine->devices[a].exposes_slabs && machine->devices[b].exposes_slabs &&
           machine->devices[a].rank == machine->devices[b].rank;
}

#endif
