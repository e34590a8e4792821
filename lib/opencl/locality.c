/* Keeps a submitting thread near its GPU. It only saves time, so failures are passed over. */
#include "opencl/driver.h"

#include <hwloc.h>
#include <hwloc/opencl.h>

/* The thread stays within the cores that the user gave it. */
static void bind_near(hwloc_topology_t topology, cl_device_id id)
{
    hwloc_bitmap_t near = hwloc_bitmap_alloc();
    hwloc_bitmap_t allowed = hwloc_bitmap_alloc();
    if (near && allowed && hwloc_opencl_get_device_cpuset(topology, id, near) == 0 &&
        hwloc_get_cpubind(topology, allowed, HWLOC_CPUBIND_THREAD) == 0 &&
        hwloc_bitmap_and(near, near, allowed) == 0 && !hwloc_bitmap_iszero(near))
        (void)hwloc_set_cpubind(topology, near, HWLOC_CPUBIND_THREAD);
    hwloc_bitmap_free(near);
    hwloc_bitmap_free(allowed);
}

void driver_move_near(const struct driver *driver, uint32_t domain)
{
    const uint32_t device = driver_first_device(driver, domain);
    hwloc_topology_t topology;
    if (driver->machine.devices[device].kind != CLDAG_DEVICE_GPU ||
        hwloc_topology_init(&topology) != 0)
        return;
    if (hwloc_topology_load(topology) == 0)
        bind_near(topology, driver->devices[device].physical.id);
    hwloc_topology_destroy(topology);
}
