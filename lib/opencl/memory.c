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
    if (begin == end || (allocation->begin <= begin && end <= allocation->end))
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
    return OPENCL_NEW(&made->host, &code, clEnqueueMapBuffer, driver->devices[device].queues[0],
                      made->memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, made->end, 0, NULL,
                      NULL);
}

static cldag_status allocate_plainly(struct allocation *made)
{
    void *memory;
    if (posix_memalign(&memory, ORIGIN_ALIGNMENT, made->end) != 0)
        return FAIL_NO_MEMORY();
    made->host = memory;
    return CLDAG_OK;
}

cldag_status allocation_on_host(const struct driver *driver, uint32_t device,
                                struct allocation *allocation, size_t bytes, bool pins)
{
    if (bytes <= allocation->end)
        return CLDAG_OK;
    struct allocation made = {.end = bytes};
    const cldag_status status = pins && !driver->machine.devices[device].uses_host_memory
                                    ? pin(driver, device, &made)
                                    : allocate_plainly(&made);
    allocation_free(driver, device, status == CLDAG_OK ? allocation : &made);
    if (status == CLDAG_OK)
        *allocation = made;
    return blame(driver, device, bytes, status);
}

cldag_status allocation_adopt(const struct driver *driver, uint32_t device,
                              struct allocation *allocation, cl_mem memory, size_t bytes)
{
    cl_context context;
    cl_mem_object_type type;
    size_t size;
    if (!memory)
        return FAIL(CLDAG_ERROR_ARGUMENT, "the cl_mem is NULL");
    TRY(OPENCL(clGetMemObjectInfo, memory, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL));
    TRY(OPENCL_INFO(type, clGetMemObjectInfo, memory, CL_MEM_TYPE));
    TRY(OPENCL_INFO(size, clGetMemObjectInfo, memory, CL_MEM_SIZE));
    if (context != context_of(driver, device) || type != CL_MEM_OBJECT_BUFFER)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "the cl_mem is no buffer of the context's OpenCL context; "
                    "make the context with cldag_context_wrap");
    if (size < bytes)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "the cl_mem has %zu bytes, but the type and shape need %zu", size, bytes);
    TRY(OPENCL(clRetainMemObject, memory));
    *allocation = (struct allocation){.memory = memory, .end = bytes};
    return CLDAG_OK;
}

void allocation_free(const struct driver *driver, uint32_t device, struct allocation *allocation)
{
    cl_command_queue queue = driver->devices[device].queues[0];
    if (!allocation->memory)
        free(allocation->host);
    if (allocation->memory && allocation->host &&
        clEnqueueUnmapMemObject(queue, allocation->memory, allocation->host, 0, NULL, NULL) ==
            CL_SUCCESS)
        clFinish(queue);
    if (allocation->memory)
        clReleaseMemObject(allocation->memory);
    *allocation = (struct allocation){0};
}
