#include "opencl/memory.h"

#include "base/integer.h"
#include "opencl/queue.h"

#include <string.h>

static cldag_status finish(const struct driver *driver, uint32_t device, struct allocation *made,
                           cldag_status status)
{
    if (status == CLDAG_OK)
        return status;
    error_prefix("allocating %zu bytes%s", allocation_size(made),
                 made->is_on_device ? "" : " on the host");
    allocation_free(driver, device, made);
    return driver_blame(driver, device, status);
}

static cldag_status allocate_plainly(struct allocation *made)
{
    void *memory;
    if (posix_memalign(&memory, ORIGIN_ALIGNMENT, allocation_size(made)) != 0)
        return FAIL_NO_MEMORY();
    made->host = memory;
    return CLDAG_OK;
}

static cldag_status create(const struct driver *driver, uint32_t device, struct allocation *made)
{
    cl_int code;
    if (driver_uses_given_memory(driver, device))
        TRY(allocate_plainly(made));
    return OPENCL_NEW(&made->memory, &code, clCreateBuffer, driver_context(driver, device),
                      CL_MEM_READ_WRITE | (made->host ? CL_MEM_USE_HOST_PTR : 0),
                      allocation_size(made), made->host);
}

cldag_status allocation_unset(const struct driver *driver, uint32_t device, struct byte_range bytes,
                              struct allocation *made)
{
    *made = (struct allocation){.bytes = bytes, .is_on_device = true};
    return finish(driver, device, made, create(driver, device, made));
}

/* Waiting here makes a driver that allocates at first use fail before the run starts. */
static cldag_status clear(cl_command_queue queue, const struct allocation *made)
{
    const cl_uint zero = 0;
    cl_event event;
    TRY(OPENCL(clEnqueueFillBuffer, queue, made->memory, &zero, sizeof zero, 0,
               allocation_size(made), 0, nullptr, &event));
    return queue_await(queue, event);
}

cldag_status allocation_on_device(const struct driver *driver, uint32_t device,
                                  struct byte_range bytes, struct allocation *made)
{
    TRY(allocation_unset(driver, device, bytes, made));
    return finish(driver, device, made, clear(driver_first_queue(driver, device), made));
}

static cldag_status pin(const struct driver *driver, uint32_t device, struct allocation *made)
{
    cl_int code;
    TRY(OPENCL_NEW(&made->memory, &code, clCreateBuffer, driver_context(driver, device),
                   CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, allocation_size(made), nullptr));
    return OPENCL_NEW(&made->host, &code, clEnqueueMapBuffer, driver_first_queue(driver, device),
                      made->memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, allocation_size(made),
                      0, nullptr, nullptr);
}

cldag_status allocation_on_host(const struct driver *driver, uint32_t device,
                                struct byte_range bytes, bool pins, struct allocation *made)
{
    *made = (struct allocation){.bytes = bytes};
    return finish(driver, device, made,
                  pins && !driver->machine.devices[device].uses_host_memory
                      ? pin(driver, device, made)
                      : allocate_plainly(made));
}

/* PoCL 7 crashes if a sub-buffer is released while a command on its parent is enqueued. */
cldag_status allocation_view(const struct allocation *part, struct allocation *made)
{
    const cl_buffer_region region = {part->offset, allocation_size(part)};
    char *const host = part->host ? part->host + part->offset : nullptr;
    cl_mem memory;
    cl_int code;
    if (host) {
        cl_context context;
        TRY(OPENCL(clGetMemObjectInfo, part->memory, CL_MEM_CONTEXT, sizeof(cl_context), &context,
                   nullptr));
        TRY(OPENCL_NEW(&memory, &code, clCreateBuffer, context,
                       CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, region.size, host));
    } else {
        TRY(OPENCL_NEW(&memory, &code, clCreateSubBuffer, part->memory, CL_MEM_READ_WRITE,
                       CL_BUFFER_CREATE_TYPE_REGION, &region));
    }
    *made =
        (struct allocation){memory, part->bytes, host, .is_on_device = true, .borrows_host = true};
    return CLDAG_OK;
}

cldag_status allocation_adopt(const struct driver *driver, uint32_t device, cl_mem memory,
                              size_t size, struct allocation *made)
{
    cl_context context;
    cl_mem_object_type type;
    size_t given;
    if (!memory)
        return FAIL(CLDAG_ERROR_ARGUMENT, "the cl_mem is NULL");
    TRY(OPENCL(clGetMemObjectInfo, memory, CL_MEM_CONTEXT, sizeof(cl_context), &context, nullptr));
    TRY(OPENCL_INFO(type, clGetMemObjectInfo, memory, CL_MEM_TYPE));
    TRY(OPENCL_INFO(given, clGetMemObjectInfo, memory, CL_MEM_SIZE));
    if (context != driver_context(driver, device) || type != CL_MEM_OBJECT_BUFFER)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "the cl_mem is no buffer of the context's OpenCL context; "
                    "make the context with cldag_context_wrap");
    if (given < size)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "the cl_mem has %zu bytes, but the type and shape need %zu", given, size);
    TRY(OPENCL(clRetainMemObject, memory));
    /* It is never moved, so nothing touches the bytes that rounding adds. */
    *made = (struct allocation){
        .memory = memory, .bytes = byte_range_around(0, size), .is_on_device = true};
    return CLDAG_OK;
}

cldag_status allocation_take_over(const struct driver *driver, uint32_t device,
                                  const struct allocation *to, const struct allocation *from)
{
    cl_command_queue queue = driver_first_queue(driver, device);
    const size_t begin = max_size(to->bytes.begin, from->bytes.begin);
    const size_t end = min_size(to->bytes.end, from->bytes.end);
    if (begin >= end)
        return CLDAG_OK;
    const size_t source = begin - allocation_origin(from);
    const size_t target = begin - allocation_origin(to);
    if (!from->is_on_device && !to->is_on_device) {
        memcpy(to->host + target, from->host + source, end - begin);
        return CLDAG_OK;
    }
    cl_event event;
    if (from->is_on_device && to->is_on_device)
        TRY(OPENCL(clEnqueueCopyBuffer, queue, from->memory, to->memory, source, target,
                   end - begin, 0, nullptr, &event));
    else if (from->is_on_device)
        TRY(OPENCL(clEnqueueReadBuffer, queue, from->memory, CL_FALSE, source, end - begin,
                   to->host + target, 0, nullptr, &event));
    else
        TRY(OPENCL(clEnqueueWriteBuffer, queue, to->memory, CL_FALSE, target, end - begin,
                   from->host + source, 0, nullptr, &event));
    return queue_await(queue, event);
}

void allocation_free(const struct driver *driver, uint32_t device, struct allocation *allocation)
{
    cl_command_queue queue = driver_first_queue(driver, device);
    const bool is_pinned = allocation->memory && !allocation->is_on_device;
    if (is_pinned && allocation->host &&
        clEnqueueUnmapMemObject(queue, allocation->memory, allocation->host, 0, nullptr, nullptr) ==
            CL_SUCCESS)
        queue_drain(queue);
    if (allocation->memory && !allocation->borrows_memory)
        clReleaseMemObject(allocation->memory);
    if (!is_pinned && !allocation->borrows_host)
        free(allocation->host);
    *allocation = (struct allocation){};
}
