/* The OpenCL objects behind a machine's logical devices.
 *
 * A domain's objects are used by one thread at a time, and different domains side by side. */
#ifndef CLDAG_OPENCL_DRIVER_H
#define CLDAG_OPENCL_DRIVER_H

#include "opencl/discover.h"

enum link_mode { LINK_AUTO, LINK_RELAY, LINK_SHARED };

enum { QUEUES_PER_DEVICE = COMPUTE_LANE_LIMIT + 2 };

struct logical_device {
    struct physical_device physical;
    cl_device_id id; /* a sub-device, or the physical device itself */
    /* Plain and timed ones. All but the very first are made when first needed. */
    cl_command_queue queues[QUEUES_PER_DEVICE][2];
    cl_mem stamp; /* a word to write to, for the time that the command reports; likewise */
    /* Where the driver confuses equal kernels, this goes into their text. It then differs from that
     * of every other such device in the process. */
    uint32_t salt;
    bool holds_salt;
    cl_kernel copy_runs, inspect; /* built when first needed */
};

struct domain {
    device_set members;
    cl_context context;
    struct locality *locality; /* found when first needed */
};

struct driver {
    struct machine machine;
    struct logical_device *devices;
    struct domain *domains;
    uint32_t first_domain, end_domain; /* this process's; for other ranks' all is zeros */
};

/* getenv, kept apart from the start of drivers on other threads, where PoCL calls setenv. */
const char *driver_variable(const char *name);

/* Chooses the devices and describes them in driver->machine. `driver` starts as zeros. On failure
 * too, the caller calls driver_close. */
cldag_status driver_select(struct driver *driver, const char *selector, enum link_mode link,
                           struct share place);

/* The same for devices of the user's own context, which becomes the one domain's. */
cldag_status driver_adopt(struct driver *driver, cl_context context, const cl_device_id *ids,
                          size_t count);

/* Before any domain is open, makes room for the devices of all ranks, with this one's after those
 * of earlier ranks. The caller then describes the whole machine. */
cldag_status driver_renumber(struct driver *driver, uint32_t devices_before,
                             uint32_t domains_before, uint32_t device_count);

/* Keeps every device within `bytes` of memory. */
void driver_limit_memory(struct driver *driver, uint64_t bytes);

/* Makes a domain's first queues, and its context if it has none. */
cldag_status driver_open_domain(struct driver *driver, uint32_t domain);

/* The events of a timed queue say how long their commands took, and cost twice as much. */
cldag_status driver_queue(struct driver *driver, uint32_t device, uint32_t index, bool is_timed,
                          cl_command_queue *queue);

static inline bool driver_uses_given_memory(const struct driver *driver, uint32_t device)
{
    return driver->machine.devices[device].kind == CLDAG_DEVICE_CPU &&
           driver->devices[device].physical.quirks.uses_given_memory;
}

static inline cl_command_queue driver_first_queue(const struct driver *driver, uint32_t device)
{
    return driver->devices[device].queues[0][false];
}

static inline cl_context driver_context(const struct driver *driver, uint32_t device)
{
    return driver->domains[driver->machine.devices[device].domain].context;
}

void driver_close(struct driver *driver);

/* Lists a domain's distinct OpenCL devices, and gives their number. */
cl_uint driver_domain_ids(const struct driver *driver, uint32_t domain,
                          cl_device_id ids[OWN_DEVICE_LIMIT]);

static inline uint32_t driver_first_device(const struct driver *driver, uint32_t domain)
{
    return device_set_next(&driver->domains[domain].members, 0);
}

/* Says in the last error which device it is about, unless it does, and gives `status` back. */
cldag_status driver_blame(const struct driver *driver, uint32_t device, cldag_status status);

/* Moves the calling thread to the cores nearest a domain's GPU, where it can tell which they are.
 */
void driver_move_near(struct driver *driver, uint32_t domain);
void locality_free(struct locality *locality);

/* Writes those cores for any device as snprintf would, or nothing if that fails. */
size_t locality_list_cores(cl_device_id id, char *list, size_t size);

#endif
