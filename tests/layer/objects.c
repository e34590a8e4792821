/* Counts the references that the program takes and gives back. */
#include "layer/memory.h"
#include "layer/order.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { LARGEST_POISONED = 1 << 26 }; /* a larger one may be meant never to get its pages */

static void *created(void *object)
{
    if (object)
        record_objects(1);
    return object;
}

static cl_int create_sub_devices(cl_device_id device,
                                 const cl_device_partition_property *properties, cl_uint room,
                                 cl_device_id *devices, cl_uint *count_ret)
{
    return UNLESS_FAILING(clCreateSubDevices, device, properties, room, devices, count_ret);
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *user, cl_int *status)
{
    return created(NEW_UNLESS_FAILING(clCreateContext, properties, count, devices, notify, user));
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *status)
{
    return created(NEW_UNLESS_FAILING(clCreateCommandQueue, context, device, properties));
}

static cl_mem create_poisoned(cl_context context, cl_mem_flags flags, size_t bytes, cl_int *status)
{
    void *const poison = malloc(bytes);
    REQUIRE(poison != nullptr);
    memset(poison, LAYER_POISON, bytes);
    cl_mem memory =
        NEW_UNLESS_FAILING(clCreateBuffer, context, flags | CL_MEM_COPY_HOST_PTR, bytes, poison);
    free(poison);
    return memory;
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                            cl_int *status)
{
    record_command(&(struct layer_command){.action = LAYER_ALLOCATE,
                                           .device = place_in_platform(first_device_of(context)),
                                           .bytes = bytes});
    cl_mem memory = host || bytes == 0 || bytes > LARGEST_POISONED
                        ? NEW_UNLESS_FAILING(clCreateBuffer, context, flags, bytes, host)
                        : create_poisoned(context, flags, bytes, status);
    if (memory)
        memory_created(memory, flags & CL_MEM_USE_HOST_PTR ? host : nullptr, bytes);
    if (memory && !(flags & CL_MEM_ALLOC_HOST_PTR))
        record_allocation(memory, host, bytes);
    return created(memory);
}

static cl_mem create_sub_buffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                                const void *info, cl_int *status)
{
    const cl_buffer_region *const region = info;
    cl_context context = nullptr;
    cl_uint bits = 0;
    REQUIRE(
        !driver->clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof(cl_context), &context, nullptr));
    REQUIRE(!driver->clGetDeviceInfo(first_device_of(context), CL_DEVICE_MEM_BASE_ADDR_ALIGN,
                                     sizeof bits, &bits, nullptr));
    if (region->origin % (bits / CHAR_BIT) != 0) {
        const cl_int code = reject(CL_MISALIGNED_SUB_BUFFER_OFFSET, "a misaligned sub-buffer");
        if (status)
            *status = code;
        return nullptr;
    }
    cl_mem part = NEW_UNLESS_FAILING(clCreateSubBuffer, buffer, flags, type, info);
    if (part)
        memory_divided(part, buffer, *region);
    return created(part);
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *status)
{
    return created(NEW_UNLESS_FAILING(clCreateKernel, program, name));
}

static cl_int create_kernels(cl_program program, cl_uint room, cl_kernel *kernels,
                             cl_uint *count_ret)
{
    cl_uint count = 0;
    const cl_int status = UNLESS_FAILING(clCreateKernelsInProgram, program, room, kernels, &count);
    if (status == CL_SUCCESS && kernels)
        record_objects(count);
    if (count_ret)
        *count_ret = count;
    return status;
}

static cl_event create_user_event(cl_context context, cl_int *status)
{
    cl_event event = NEW_UNLESS_FAILING(clCreateUserEvent, context);
    if (event)
        record_events(1);
    return event;
}

static void count_plain(const void *, int change)
{
    record_objects(change);
}

/* A sub-device's first reference is not counted, so giving it back leaves the count below zero.
 * PoCL would then read freed memory now and then; see lib/opencl/partition.h. */
static void count_device(cl_device_id device, int change)
{
    record_objects(parent_of(device) ? change : 0);
}

static void count_queue(cl_command_queue queue, int change)
{
    if (change < 0)
        flush_implicitly(queue);
    order_count_queue_reference(queue, change);
    record_objects(change);
}

static void count_memory(cl_mem memory, int change)
{
    if (change < 0)
        record_release(memory);
    memory_count_reference(memory, change);
    record_objects(change);
}

static void count_kernel(cl_kernel kernel, int change)
{
    if (change < 0)
        kernel_forget(kernel);
    record_objects(change);
}

static void count_event(cl_event event, int change)
{
    order_count_event_reference(event, change);
    record_events(change);
}

/* Defines retain_NAME and release_NAME over clRetainNAME and clReleaseNAME. A release that fails
 * still releases, since a program could do nothing about that leak. */
#define COUNT_REFERENCES(name, type, count)                                                        \
    static cl_int retain_##name(type object)                                                       \
    {                                                                                              \
        const cl_int status = UNLESS_FAILING(clRetain##name, object);                              \
        if (status == CL_SUCCESS)                                                                  \
            count(object, 1);                                                                      \
        return status;                                                                             \
    }                                                                                              \
    static cl_int release_##name(type object)                                                      \
    {                                                                                              \
        count(object, -1);                                                                         \
        const cl_int status = driver->clRelease##name(object);                                     \
        return call_fails("clRelease" #name) ? INJECTED : status;                                  \
    }
#define INTERCEPT_REFERENCES(table, name)                                                          \
    ((table)->clRetain##name = retain_##name, (table)->clRelease##name = release_##name)

COUNT_REFERENCES(Device, cl_device_id, count_device)
COUNT_REFERENCES(Context, cl_context, count_plain)
COUNT_REFERENCES(CommandQueue, cl_command_queue, count_queue)
COUNT_REFERENCES(MemObject, cl_mem, count_memory)
COUNT_REFERENCES(Program, cl_program, count_plain)
COUNT_REFERENCES(Kernel, cl_kernel, count_kernel)
COUNT_REFERENCES(Event, cl_event, count_event)

void intercept_objects(cl_icd_dispatch *table)
{
    table->clCreateSubDevices = create_sub_devices;
    table->clCreateContext = create_context;
    table->clCreateCommandQueue = create_queue;
    table->clCreateBuffer = create_buffer;
    table->clCreateSubBuffer = create_sub_buffer;
    table->clCreateKernel = create_kernel;
    table->clCreateKernelsInProgram = create_kernels;
    table->clCreateUserEvent = create_user_event;
    INTERCEPT_REFERENCES(table, Device);
    INTERCEPT_REFERENCES(table, Context);
    INTERCEPT_REFERENCES(table, CommandQueue);
    INTERCEPT_REFERENCES(table, MemObject);
    INTERCEPT_REFERENCES(table, Program);
    INTERCEPT_REFERENCES(table, Kernel);
    INTERCEPT_REFERENCES(table, Event);
}
