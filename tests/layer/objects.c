/* Counts the references that the program takes and gives back. */
#include "layer/internal.h"

#include <limits.h>

static void *created(void *object)
{
    if (object)
        record_objects(1);
    return object;
}

static cl_context create_context(const cl_context_properties *properties, cl_uint count,
                                 const cl_device_id *devices,
                                 void (*notify)(const char *, const void *, size_t, void *),
                                 void *user, cl_int *status)
{
    return created(driver->clCreateContext(properties, count, devices, notify, user, status));
}

static cl_command_queue create_queue(cl_context context, cl_device_id device,
                                     cl_command_queue_properties properties, cl_int *status)
{
    return created(driver->clCreateCommandQueue(context, device, properties, status));
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                            cl_int *status)
{
    record_command(&(struct layer_command){.action = LAYER_ALLOCATE,
                                           .device = place_in_platform(first_device_of(context)),
                                           .bytes = bytes});
    cl_mem memory = driver->clCreateBuffer(context, flags, bytes, host, status);
    if (memory && !(flags & CL_MEM_ALLOC_HOST_PTR))
        record_allocation(memory, host, bytes);
    return created(memory);
}

static cl_mem create_sub_buffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                                const void *info, cl_int *status)
{
    const cl_buffer_region *const region = info;
    cl_context context = NULL;
    cl_uint bits = 0;
    REQUIRE(
        !driver->clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof(cl_context), &context, NULL));
    REQUIRE(!driver->clGetDeviceInfo(first_device_of(context), CL_DEVICE_MEM_BASE_ADDR_ALIGN,
                                     sizeof bits, &bits, NULL));
    if (region->origin % (bits / CHAR_BIT) == 0)
        return created(driver->clCreateSubBuffer(buffer, flags, type, info, status));
    if (status)
        *status = CL_MISALIGNED_SUB_BUFFER_OFFSET;
    return NULL;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *status)
{
    return created(driver->clCreateKernel(program, name, status));
}

static cl_int create_kernels(cl_program program, cl_uint room, cl_kernel *kernels,
                             cl_uint *count_ret)
{
    cl_uint count = 0;
    const cl_int status = driver->clCreateKernelsInProgram(program, room, kernels, &count);
    if (status == CL_SUCCESS && kernels)
        record_objects(count);
    if (count_ret)
        *count_ret = count;
    return status;
}

static cl_event create_user_event(cl_context context, cl_int *status)
{
    cl_event event = driver->clCreateUserEvent(context, status);
    if (event)
        record_events(1);
    return event;
}

/* Defines retain_NAME and release_NAME over clRetainNAME and clReleaseNAME. */
#define COUNT_REFERENCES(name, type, record)                                                       \
    static cl_int retain_##name(type object)                                                       \
    {                                                                                              \
        record(1);                                                                                 \
        return driver->clRetain##name(object);                                                     \
    }                                                                                              \
    static cl_int release_##name(type object)                                                      \
    {                                                                                              \
        record(-1);                                                                                \
        return driver->clRelease##name(object);                                                    \
    }
#define INTERCEPT_REFERENCES(table, name)                                                          \
    ((table)->clRetain##name = retain_##name, (table)->clRelease##name = release_##name)

COUNT_REFERENCES(Context, cl_context, record_objects)
COUNT_REFERENCES(CommandQueue, cl_command_queue, record_objects)
COUNT_REFERENCES(MemObject, cl_mem, record_objects)
COUNT_REFERENCES(Program, cl_program, record_objects)
COUNT_REFERENCES(Kernel, cl_kernel, record_objects)
COUNT_REFERENCES(Event, cl_event, record_events)

static cl_int flush_and_release_queue(cl_command_queue queue)
{
    gate_open(queue);
    return release_CommandQueue(queue);
}

static cl_int release_memory(cl_mem memory)
{
    record_release(memory);
    return release_MemObject(memory);
}

void intercept_objects(cl_icd_dispatch *table)
{
    table->clCreateContext = create_context;
    table->clCreateCommandQueue = create_queue;
    table->clCreateBuffer = create_buffer;
    table->clCreateSubBuffer = create_sub_buffer;
    table->clCreateKernel = create_kernel;
    table->clCreateKernelsInProgram = create_kernels;
    table->clCreateUserEvent = create_user_event;
    INTERCEPT_REFERENCES(table, Context);
    INTERCEPT_REFERENCES(table, CommandQueue);
    table->clRetainMemObject = retain_MemObject;
    table->clReleaseMemObject = release_memory;
    INTERCEPT_REFERENCES(table, Program);
    INTERCEPT_REFERENCES(table, Kernel);
    INTERCEPT_REFERENCES(table, Event);
    table->clReleaseCommandQueue = flush_and_release_queue;
}
