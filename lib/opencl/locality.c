/* Keeps the threads that serve a GPU near it. It only saves time, so failures are passed over. */
#include "opencl/driver.h"

#include <hwloc.h>
#include <hwloc/opencl.h>
#include <pthread.h>

struct locality {
    hwloc_topology_t topology; /* or NULL */
    hwloc_bitmap_t near;       /* NULL or empty if that is not known */
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static struct locality *locate(cl_device_id id)
{
    struct locality *const found = calloc(1, sizeof *found);
    if (!found || hwloc_topology_init(&found->topology) != 0)
        return found;
    found->near = hwloc_bitmap_alloc();
    if (found->near && hwloc_topology_load(found->topology) == 0)
        (void)hwloc_opencl_get_device_cpuset(found->topology, id, found->near);
    return found;
}

/* The thread stays within the cores that the user gave it. */
static void bind_near(const struct locality *locality)
{
    hwloc_bitmap_t cores = hwloc_bitmap_alloc();
    if (cores && hwloc_get_cpubind(locality->topology, cores, HWLOC_CPUBIND_THREAD) == 0 &&
        hwloc_bitmap_and(cores, cores, locality->near) == 0 && !hwloc_bitmap_iszero(cores))
        (void)hwloc_set_cpubind(locality->topology, cores, HWLOC_CPUBIND_THREAD);
    hwloc_bitmap_free(cores);
}

void driver_move_near(struct driver *driver, uint32_t domain)
{
    const uint32_t device = driver_first_device(driver, domain);
    struct locality **const locality = &driver->domains[domain].locality;
    if (driver->machine.devices[device].kind != CLDAG_DEVICE_GPU)
        return;
    pthread_mutex_lock(&lock);
    if (!*locality)
        *locality = locate(driver->devices[device].physical.id);
    if (*locality && (*locality)->near && !hwloc_bitmap_iszero((*locality)->near))
        bind_near(*locality);
    pthread_mutex_unlock(&lock);
}

size_t locality_list_cores(cl_device_id id, char *list, size_t size)
{
    pthread_mutex_lock(&lock);
    struct locality *const found = locate(id);
    const int length =
        found && found->near ? hwloc_bitmap_list_snprintf(list, size, found->near) : 0;
    locality_free(found);
    pthread_mutex_unlock(&lock);
    return length > 0 ? (size_t)length : 0;
}

void locality_free(struct locality *locality)
{
    if (!locality)
        return;
    hwloc_bitmap_free(locality->near);
    if (locality->topology)
        hwloc_topology_destroy(locality->topology);
    free(locality);
}
