#include "opencl/driver.h"

#include "base/hash.h"
#include "base/integer.h"
#include "opencl/partition.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

/* Loaders and drivers start up on first use, and not all of them do that safely in parallel. */
static pthread_mutex_t process_lock = PTHREAD_MUTEX_INITIALIZER;
static ARRAY(bool) salts_taken;

const char *driver_variable(const char *name)
{
    pthread_mutex_lock(&process_lock);
    const char *const value = getenv(name);
    pthread_mutex_unlock(&process_lock);
    return value;
}

/* The lowest that is free, so that the driver's cache serves the next process too. */
static cldag_status take_salt(struct logical_device *device)
{
    while (device->salt < salts_taken.count && salts_taken.items[device->salt])
        device->salt++;
    if (device->salt == salts_taken.count)
        TRY(ARRAY_PUSH(&salts_taken, false));
    device->holds_salt = salts_taken.items[device->salt] = true;
    return CLDAG_OK;
}

static cldag_status take_salts(struct driver *driver)
{
    for (uint32_t i = 0; i < driver->machine.device_count; i++)
        if (driver->devices[i].physical.quirks.confuses_equal_kernels)
            TRY(take_salt(&driver->devices[i]));
    return CLDAG_OK;
}

static cldag_status add_logical_devices(struct driver *driver, const struct device *whole,
                                        const struct physical_device *physical, uint32_t count,
                                        struct share share)
{
    const uint32_t all = count * share.count;
    const uint32_t first = driver->machine.device_count;
    TRY(machine_resize(&driver->machine, first + count));
    const cl_device_id *parts;
    TRY(partition_find(physical->id, whole->compute_units, all, &parts));
    /* Processes on a CPU device of one core have a core each. */
    const uint32_t users =
        whole->kind == CLDAG_DEVICE_CPU && whole->compute_units == 1 ? count : all;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t index = first + i;
        struct device *const device = &driver->machine.devices[index];
        *device = *whole;
        device->compute_units = (uint32_t)max_size(whole->compute_units / all, 1);
        device->bytes_per_second /= users;
        device->parallel_items /= users;
        device->memory_bytes /= all;
        device->shares_hardware = users > 1 && !parts;
        device->model = hash_number(physical->identity, device->compute_units);
        driver->devices[index] = (struct logical_device){
            .physical = *physical, .id = parts ? parts[share.index * count + i] : physical->id};
    }
    return CLDAG_OK;
}

/* Two contexts on one GPU would take turns, so its logical devices always share one. */
static bool share_context(const struct driver *driver, uint32_t a, uint32_t b, enum link_mode link)
{
    const struct physical_device *const first = &driver->devices[a].physical;
    const struct physical_device *const second = &driver->devices[b].physical;
    if (link == LINK_SHARED)
        return first->platform == second->platform;
    return first->id == second->id &&
           (link == LINK_AUTO || driver->machine.devices[a].kind != CLDAG_DEVICE_CPU);
}

static void form_domains(struct driver *driver, enum link_mode link)
{
    struct machine *const machine = &driver->machine;
    for (uint32_t index = 0; index < machine->device_count; index++) {
        struct device *const device = &machine->devices[index];
        uint32_t peer = 0;
        while (peer < index && !share_context(driver, peer, index, link))
            peer++;
        device->domain = peer < index ? machine->devices[peer].domain : machine->domain_count++;
        device->island = link == LINK_RELAY ? index : device->domain;
        device_set_add(&driver->domains[device->domain].members, index);
    }
    /* A driver would migrate a whole slab to copy from it to another card. */
    for (uint32_t a = 0; a < machine->device_count; a++)
        DEVICE_SET_EACH (b, &driver->domains[machine->devices[a].domain].members)
            if (driver->devices[a].physical.id != driver->devices[b].physical.id &&
                !machine->devices[a].uses_host_memory)
                machine->devices[a].lanes_share_allocations = false;
}

static void describe_machine(struct driver *driver, enum link_mode link, uint32_t processes)
{
    struct machine *const machine = &driver->machine;
    form_domains(driver, link);
    driver->end_domain = machine->domain_count;
    for (uint32_t i = 0; i < machine->device_count; i++)
        machine->devices[i].exposes_slabs =
            link != LINK_RELAY && machine->domain_count > 1 && driver_uses_given_memory(driver, i);
    machine_size_host(machine, (uint32_t)sysconf(_SC_NPROCESSORS_ONLN) / processes,
                      (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE) /
                          processes);
}

void driver_limit_memory(struct driver *driver, uint64_t bytes)
{
    for (uint32_t i = 0; i < driver->machine.device_count; i++)
        if (driver->machine.devices[i].memory_bytes > bytes)
            driver->machine.devices[i].memory_bytes = bytes;
}

static cldag_status allocate_tables(struct driver *driver, uint32_t device_count)
{
    TRY(ALLOCATE(&driver->devices, device_count));
    return ALLOCATE(&driver->domains, device_count);
}

static void free_tables(const struct driver *driver)
{
    free(driver->devices);
    free(driver->domains);
}

static cldag_status take_devices(struct driver *driver, struct inventory *inventory,
                                 const char *selector, struct share place)
{
    struct selection selection;
    TRY(allocate_tables(driver, OWN_DEVICE_LIMIT));
    TRY(discover(inventory));
    TRY(select_devices(selector, inventory->candidates.items, (uint32_t)inventory->candidates.count,
                       &selection));
    const struct share share = selection_share_out(&selection, place);
    for (uint32_t i = 0; i < selection.count; i++) {
        const struct choice *const choice = &selection.choices[i];
        TRY(add_logical_devices(driver, &inventory->candidates.items[choice->candidate].device,
                                &inventory->devices.items[choice->candidate],
                                choice->logical_devices, share));
    }
    return take_salts(driver);
}

cldag_status driver_select(struct driver *driver, const char *selector, enum link_mode link,
                           struct share place)
{
    struct inventory inventory = {};
    pthread_mutex_lock(&process_lock);
    const cldag_status status = take_devices(driver, &inventory, selector, place);
    pthread_mutex_unlock(&process_lock);
    inventory_free(&inventory);
    describe_machine(driver, link, place.count);
    return status;
}

static cldag_status adopt_devices(struct driver *driver, struct inventory *inventory,
                                  const cl_device_id *ids, size_t count)
{
    TRY(allocate_tables(driver, (uint32_t)count));
    for (size_t i = 0; i < count; i++) {
        TRY(inventory_add(inventory, ids[i]));
        TRY(add_logical_devices(driver, &inventory->candidates.items[i].device,
                                &inventory->devices.items[i], 1, (struct share){0, 1}));
    }
    return take_salts(driver);
}

cldag_status driver_adopt(struct driver *driver, cl_context context, const cl_device_id *ids,
                          size_t count)
{
    if (!context || !ids || count < 1 || count > OWN_DEVICE_LIMIT)
        return FAIL(CLDAG_ERROR_ARGUMENT, "wrapping needs a cl_context and 1 to %d of its devices",
                    OWN_DEVICE_LIMIT);
    struct inventory inventory = {};
    pthread_mutex_lock(&process_lock);
    const cldag_status status = adopt_devices(driver, &inventory, ids, count);
    pthread_mutex_unlock(&process_lock);
    inventory_free(&inventory);
    describe_machine(driver, LINK_SHARED, 1);
    TRY(status);
    if (driver->machine.domain_count > 1)
        return FAIL(CLDAG_ERROR_ARGUMENT, "the devices are not all of the one cl_context");
    TRY(OPENCL(clRetainContext, context));
    driver->domains[0].context = context;
    return CLDAG_OK;
}

cldag_status driver_renumber(struct driver *driver, uint32_t devices_before,
                             uint32_t domains_before, uint32_t device_count)
{
    const uint32_t own_count = driver->machine.device_count;
    struct driver wider = {};
    cldag_status status = allocate_tables(&wider, device_count);
    if (status == CLDAG_OK)
        status = machine_resize(&driver->machine, device_count);
    for (uint32_t i = 0; status == CLDAG_OK && i < own_count; i++) {
        wider.devices[devices_before + i] = driver->devices[i];
        device_set_add(&wider.domains[domains_before + driver->machine.devices[i].domain].members,
                       devices_before + i);
    }
    free_tables(status == CLDAG_OK ? driver : &wider);
    TRY(status);
    driver->devices = wider.devices;
    driver->domains = wider.domains;
    driver->first_domain += domains_before;
    driver->end_domain += domains_before;
    return CLDAG_OK;
}

cl_uint driver_domain_ids(const struct driver *driver, uint32_t domain,
                          cl_device_id ids[OWN_DEVICE_LIMIT])
{
    cl_uint count = 0;
    DEVICE_SET_EACH (device, &driver->domains[domain].members) {
        cl_uint at = 0;
        while (at < count && ids[at] != driver->devices[device].id)
            at++;
        ids[at] = driver->devices[device].id;
        count += at == count;
    }
    return count;
}

cldag_status driver_queue(struct driver *driver, uint32_t device, uint32_t index, bool is_timed,
                          cl_command_queue *queue)
{
    cl_command_queue *const kept = &driver->devices[device].queues[index][is_timed];
    cl_int code;
    if (!*kept)
        TRY(OPENCL_NEW(kept, &code, clCreateCommandQueue, driver_context(driver, device),
                       driver->devices[device].id, is_timed ? CL_QUEUE_PROFILING_ENABLE : 0));
    *queue = *kept;
    return CLDAG_OK;
}

static cldag_status open_domain(struct driver *driver, uint32_t index)
{
    struct domain *const domain = &driver->domains[index];
    cl_platform_id platform = driver->devices[driver_first_device(driver, index)].physical.platform;
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)platform, 0};
    cl_device_id ids[OWN_DEVICE_LIMIT];
    const cl_uint count = driver_domain_ids(driver, index, ids);
    cl_int code;
    if (!domain->context)
        TRY(OPENCL_NEW(&domain->context, &code, clCreateContext, properties, count, ids, nullptr,
                       nullptr));
    cl_command_queue queue;
    DEVICE_SET_EACH (member, &domain->members)
        TRY(driver_queue(driver, member, 0, false, &queue));
    return CLDAG_OK;
}

cldag_status driver_open_domain(struct driver *driver, uint32_t domain)
{
    return driver_blame(driver, driver_first_device(driver, domain), open_domain(driver, domain));
}

static void release_device(const struct logical_device *device)
{
    if (device->copy_runs)
        clReleaseKernel(device->copy_runs);
    if (device->inspect)
        clReleaseKernel(device->inspect);
    for (int i = 0; i < QUEUES_PER_DEVICE; i++)
        for (size_t timed = 0; timed < COUNT_OF(device->queues[i]); timed++)
            if (device->queues[i][timed])
                clReleaseCommandQueue(device->queues[i][timed]);
    if (device->stamp)
        clReleaseMemObject(device->stamp);
    pthread_mutex_lock(&process_lock);
    if (device->holds_salt)
        salts_taken.items[device->salt] = false;
    pthread_mutex_unlock(&process_lock);
}

void driver_close(struct driver *driver)
{
    for (uint32_t device = 0; device < driver->machine.device_count; device++)
        release_device(&driver->devices[device]);
    for (uint32_t domain = 0; domain < driver->machine.domain_count; domain++) {
        locality_free(driver->domains[domain].locality);
        if (driver->domains[domain].context)
            clReleaseContext(driver->domains[domain].context);
    }
    machine_free(&driver->machine);
    free_tables(driver);
}

cldag_status driver_blame(const struct driver *driver, uint32_t device, cldag_status status)
{
    if (status == CLDAG_OK)
        return status;
    char name[DEVICE_NAME_SIZE + 32];
    (void)snprintf(name, sizeof name, "device %" PRIu32 " (%s)", device,
                   driver->machine.devices[device].name);
    if (!strstr(error_last()->message, name))
        error_prefix("%s", name);
    return status;
}
