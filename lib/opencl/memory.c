#include "opencl/memory.h"

#include "base/integer.h"

/* A slab starts at a multiple of this, so a pointer moved back to element 0 is aligned for any
 * type, as the whole buffer would be. */
enum { ORIGIN_ALIGNMENT = 256 };

static cl_context context_of(const struct driver *driver, uint32_t device)
{
    return driver->domains[driver->machine.devices[device].domain].context;
}

static cldag_status blame(const struct driver *driver, uint32_t device, size_t bytes,
                          cldag_status status)
{
    if (status != CLDAG_OK)
        error_prefix("allocating %zu bytes", bytes);
    return driver_blame(driver, device, status);
}

/* Waiting here makes a driver that allocates at first use fail before the run starts. */
static cldag_status create(const struct driver *driver, uint32_t device,
                           const struct allocation *old, struct allocation *grown)
{
    cl_command_queue queue = driver->devices[device].queues[0];
    const cl_uint zero = 0;
    const size_t bytes = (grown->end - grown->begin + sizeof zero - 1) / sizeof zero * sizeof zero;
    cl_int code;
    TRY(OPENCL_NEW(&grown->memory, &code, clCreateBuffer, context_of(driver, device),
                   CL_MEM_READ_WRITE, bytes, NULL));
    TRY(OPENCL(clEnqueueFillBuffer, queue, grown->memory, &zero, sizeof zero, 0, bytes, 0, NULL,
               NULL));
    if (old->memory)
        TRY(OPENCL(clEnqueueCopyBuffer, queue, old->memory, grown->memory, 0,
                   old->begin - grown->begin, old->end - old->begin, 0, NULL, NULL));
    return OPENCL(clFinish, queue);
}

/* An allocation that keeps growing gets room to spare, so that the copying stays linear. */
static void widen(const struct allocation *old, size_t total, uint64_t largest,
                  struct allocation *grown)
{
    const int64_t held = (int64_t)(old->end - old->begin);
    const bool has_room = 2 * (grown->end - grown->begin + (size_t)held) <= largest;
    const int64_t spare = old->growths >= 3 && has_room ? held / 2 : 0;
    grown->begin =
        grown->begin >= old->begin ? old->begin : (size_t)max_i64((int64_t)grown->begin - spare, 0);
    grown->end = grown->end <= old->end
                     ? old->end
                     : (size_t)min_i64((int64_t)grown->end + spare, (int64_t)total);
}

cldag_status allocation_cover(const struct driver *driver, uint32_t device,
                              struct allocation *allocation, size_t begin, size_t end, size_t total)
{
    if (allocation->begin <= begin && end <= allocation->end)
        return CLDAG_OK;
    struct allocation grown = {.begin = begin, .end = end, .growths = allocation->growths + 1};
    if (allocation->memory)
        widen(allocation, total, driver->machine.devices[device].largest_allocation, &grown);
    grown.begin -= grown.begin % ORIGIN_ALIGNMENT;
    const size_t bytes = grown.end - grown.begin;
    const cldag_status status = create(driver, device, allocation, &grown);
    allocation_free(driver, device, status == CLDAG_OK ? allocation : &grown);
    if (status == CLDAG_OK)
        *allocation = grown;
    return blame(driver, device, bytes, status);
}

static cldag_status pin(const struct driver *driver, uint32_t device, struct allocation *made)
{
    cl_int code;
    TRY(OPENCL_NEW(&made->memory, &code, clCreateBuffer, context_of(driver, device),
                   CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, made->end, NULL));
    return OPENCL_NEW(&made->pinned, &code, clEnqueueMapBuffer, driver->devices[device].queues[0],
                      made->memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, made->end, 0, NULL,
                      NULL);
}

cldag_status allocation_pin(const struct driver *driver, uint32_t device,
                            struct allocation *allocation, size_t bytes)
{
    if (bytes <= allocation->end)
        return CLDAG_OK;
    struct allocation made = {.end = bytes};
    const cldag_status status = pin(driver, device, &made);
    allocation_free(driver, device, status == CLDAG_OK ? allocation : &made);
    if (status == CLDAG_OK)
        *allocation = made;
    return blame(driver, device, bytes, status);
}

void allocation_free(const struct driver *driver, uint32_t device, struct allocation *allocation)
{
    cl_command_queue queue = driver->devices[device].queues[0];
    if (allocation->pinned && clEnqueueUnmapMemObject(queue, allocation->memory, allocation->pinned,
                                                      0, NULL, NULL) == CL_SUCCESS)
        clFinish(queue);
    if (allocation->memory)
        clReleaseMemObject(allocation->memory);
    *allocation = (struct allocation){0};
}
