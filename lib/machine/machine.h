/* Devices, links and costs as plain data, so that plans can be made for imagined machines. */
#ifndef CLDAG_MACHINE_MACHINE_H
#define CLDAG_MACHINE_MACHINE_H

#include <cldag.h>
#include <stdbool.h>

enum { DEVICE_LIMIT = 64, DEVICE_NAME_SIZE = 160 };

typedef uint64_t device_set;

static inline device_set device_bit(uint32_t device)
{
    return UINT64_C(1) << device % DEVICE_LIMIT;
}

/* The devices below `count`, which is above 0. */
static inline device_set device_set_first(uint32_t count)
{
    return UINT64_MAX >> (DEVICE_LIMIT - count);
}

static inline uint32_t device_set_count(device_set set)
{
    return (uint32_t)__builtin_popcountll(set);
}

/* The lowest member from `device` on, or DEVICE_LIMIT. */
static inline uint32_t device_set_next(device_set set, uint32_t device)
{
    const device_set rest = device < DEVICE_LIMIT ? set >> device : 0;
    return rest ? device + (uint32_t)__builtin_ctzll(rest) : DEVICE_LIMIT;
}

#define DEVICE_SET_EACH(device, set)                                                               \
    for (uint32_t device = device_set_next(set, 0); device < DEVICE_LIMIT;                         \
         device = device_set_next(set, device + 1))

/* A logical device: queues and memory of its own. */
struct device {
    char name[DEVICE_NAME_SIZE];
    cldag_device_kind kind;
    uint32_t compute_units;

    uint32_t domain; /* devices of one domain share an OpenCL context and a submitting thread */
    uint32_t island; /* within a domain, devices of one island are linked by wait lists */

    bool uses_host_memory;
    /* Whether one lane may change an allocation while another uses other elements of it. OpenCL
     * does not promise that, so it holds only for drivers that have been shown to be safe. */
    bool lanes_share_allocations;
    uint64_t memory_bytes;
    uint64_t largest_allocation;

    /* Estimates. */
    double bytes_per_second; /* that kernels read and write */
    double parallel_items;   /* a launch of fewer work-items leaves some of the device idle */
    double link_bytes_per_second;
    double launch_seconds;
};

enum split_mode { SPLIT_AUTO, SPLIT_ALWAYS, SPLIT_NEVER };

struct machine {
    uint32_t device_count;
    uint32_t domain_count;
    struct device devices[DEVICE_LIMIT];
    enum split_mode split;
};

static inline device_set machine_devices(const struct machine *machine)
{
    return device_set_first(machine->device_count);
}

/* Whether data and edges between two devices go through the host rather than by wait lists. */
static inline bool machine_relays(const struct machine *machine, uint32_t a, uint32_t b)
{
    return machine->devices[a].island != machine->devices[b].island;
}

#endif
