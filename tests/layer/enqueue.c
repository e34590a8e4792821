/* Every enqueue passes the rules, then the faults, and is then recorded. */
#include "layer/internal.h"

#include <stdio.h>
#include <string.h>

struct enqueue {
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *waits;
    cl_bool blocking;
};

static cl_int check_rules(struct enqueue enqueue, const struct layer_command *command)
{
    for (cl_uint i = 0; i < enqueue.wait_count; i++) {
        cl_context context = NULL;
        driver->clGetEventInfo(enqueue.waits[i], CL_EVENT_CONTEXT, sizeof(cl_context), &context,
                               NULL);
        if (context != context_of_queue(enqueue.queue))
            return CL_INVALID_CONTEXT;
    }
    const bool has_size = command->action == LAYER_READ || command->action == LAYER_WRITE ||
                          command->action == LAYER_COPY || command->action == LAYER_FILL;
    return has_size && command->bytes == 0 ? CL_INVALID_VALUE : CL_SUCCESS;
}

static cl_int apply_faults(struct enqueue enqueue, const struct layer_command *command)
{
    if (faults.before_enqueue)
        faults.before_enqueue(command);
    if (faults.failing_kernel && strcmp(command->kernel, faults.failing_kernel) == 0)
        return CL_OUT_OF_RESOURCES;
    if (faults.slow_reads && (command->action == LAYER_READ || command->action == LAYER_COPY))
        gate_for_a_while(enqueue.queue);
    if (enqueue.blocking)
        gate_open(enqueue.queue);
    else if (faults.idle_until_flushed)
        gate_until_flush(enqueue.queue);
    return CL_SUCCESS;
}

static cl_int admit_command(struct enqueue enqueue, struct layer_command command)
{
    cl_device_id device = NULL;
    REQUIRE(!driver->clGetCommandQueueInfo(enqueue.queue, CL_QUEUE_DEVICE, sizeof(cl_device_id),
                                           &device, NULL));
    command.device = place_in_platform(device);

    cl_int status = check_rules(enqueue, &command);
    if (status == CL_SUCCESS)
        status = apply_faults(enqueue, &command);
    if (status == CL_SUCCESS)
        record_command(&command);
    return status;
}

static cl_int admit(struct enqueue enqueue, enum layer_action action, size_t bytes)
{
    return admit_command(enqueue, (struct layer_command){.action = action, .bytes = bytes});
}

static cl_int count_event(cl_int status, const cl_event *event)
{
    if (status == CL_SUCCESS && event)
        record_events(1);
    return status;
}

/* These use the parameters that every enqueue has: queue, wait_count, waits and event. */
#define ENQUEUE(blocking) ((struct enqueue){queue, wait_count, waits, blocking})
#define PASS_ON(status, function, ...)                                                             \
    ((status) != CL_SUCCESS                                                                        \
         ? (status)                                                                                \
         : count_event(driver->function(__VA_ARGS__, wait_count, waits, event), event))

static size_t volume(const size_t *sizes, cl_uint dimensions)
{
    size_t product = 1;
    for (cl_uint d = 0; d < dimensions; d++)
        product *= sizes[d];
    return product;
}

static struct layer_command describe_launch(cl_kernel kernel)
{
    static const char wrapper[] = "cldag_part_";
    struct layer_command command = {.action = LAYER_KERNEL};
    char name[sizeof command.kernel];
    REQUIRE(!driver->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL));
    const size_t prefix = strncmp(name, wrapper, strlen(wrapper)) == 0 ? strlen(wrapper) : 0;
    snprintf(command.kernel, sizeof command.kernel, "%s", name + prefix);
    return command;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local,
                     cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    if (volume(global, dimensions) == 0)
        return CL_INVALID_GLOBAL_WORK_SIZE;
    const cl_int status = admit_command(ENQUEUE(CL_FALSE), describe_launch(kernel));
    return PASS_ON(status, clEnqueueNDRangeKernel, queue, kernel, dimensions, offset, global,
                   local);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                          size_t bytes, void *host, cl_uint wait_count, const cl_event *waits,
                          cl_event *event)
{
    const cl_int status = admit(ENQUEUE(blocking), LAYER_READ, bytes);
    return PASS_ON(status, clEnqueueReadBuffer, queue, buffer, blocking, offset, bytes, host);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t bytes, const void *host, cl_uint wait_count,
                           const cl_event *waits, cl_event *event)
{
    const cl_int status = admit(ENQUEUE(blocking), LAYER_WRITE, bytes);
    return PASS_ON(status, clEnqueueWriteBuffer, queue, buffer, blocking, offset, bytes, host);
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                          size_t to_offset, size_t bytes, cl_uint wait_count, const cl_event *waits,
                          cl_event *event)
{
    const cl_int status = admit(ENQUEUE(CL_FALSE), LAYER_COPY, bytes);
    return PASS_ON(status, clEnqueueCopyBuffer, queue, from, to, from_offset, to_offset, bytes);
}

static cl_int read_box(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                       const size_t *origin, const size_t *host_origin, const size_t *region,
                       size_t row, size_t slice, size_t host_row, size_t host_slice, void *host,
                       cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    const cl_int status = admit(ENQUEUE(blocking), LAYER_READ, volume(region, 3));
    return PASS_ON(status, clEnqueueReadBufferRect, queue, buffer, blocking, origin, host_origin,
                   region, row, slice, host_row, host_slice, host);
}

static cl_int write_box(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                        const size_t *origin, const size_t *host_origin, const size_t *region,
                        size_t row, size_t slice, size_t host_row, size_t host_slice,
                        const void *host, cl_uint wait_count, const cl_event *waits,
                        cl_event *event)
{
    const cl_int status = admit(ENQUEUE(blocking), LAYER_WRITE, volume(region, 3));
    return PASS_ON(status, clEnqueueWriteBufferRect, queue, buffer, blocking, origin, host_origin,
                   region, row, slice, host_row, host_slice, host);
}

static cl_int copy_box(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                       const size_t *to_origin, const size_t *region, size_t from_row,
                       size_t from_slice, size_t to_row, size_t to_slice, cl_uint wait_count,
                       const cl_event *waits, cl_event *event)
{
    const cl_int status = admit(ENQUEUE(CL_FALSE), LAYER_COPY, volume(region, 3));
    return PASS_ON(status, clEnqueueCopyBufferRect, queue, from, to, from_origin, to_origin, region,
                   from_row, from_slice, to_row, to_slice);
}

static cl_int fill(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_bytes,
                   size_t offset, size_t bytes, cl_uint wait_count, const cl_event *waits,
                   cl_event *event)
{
    const cl_int status = admit(ENQUEUE(CL_FALSE), LAYER_FILL, bytes);
    return PASS_ON(status, clEnqueueFillBuffer, queue, buffer, pattern, pattern_bytes, offset,
                   bytes);
}

static void *map(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                 size_t offset, size_t bytes, cl_uint wait_count, const cl_event *waits,
                 cl_event *event, cl_int *status_ret)
{
    cl_int status = admit(ENQUEUE(blocking), LAYER_MAP, bytes);
    void *host = NULL;
    if (status == CL_SUCCESS)
        host = driver->clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, bytes, wait_count,
                                          waits, event, &status);
    count_event(status, event);
    if (status_ret)
        *status_ret = status;
    return host;
}

static cl_int unmap(cl_command_queue queue, cl_mem buffer, void *host, cl_uint wait_count,
                    const cl_event *waits, cl_event *event)
{
    const cl_int status = admit(ENQUEUE(CL_FALSE), LAYER_MAP, 0);
    return PASS_ON(status, clEnqueueUnmapMemObject, queue, buffer, host);
}

static cl_int marker(cl_command_queue queue, cl_uint wait_count, const cl_event *waits,
                     cl_event *event)
{
    const cl_int status = admit(ENQUEUE(CL_FALSE), LAYER_ORDER, 0);
    return PASS_ON(status, clEnqueueMarkerWithWaitList, queue);
}

static cl_int barrier(cl_command_queue queue, cl_uint wait_count, const cl_event *waits,
                      cl_event *event)
{
    const cl_int status = admit(ENQUEUE(CL_FALSE), LAYER_ORDER, 0);
    return PASS_ON(status, clEnqueueBarrierWithWaitList, queue);
}

void intercept_enqueues(cl_icd_dispatch *table)
{
    table->clEnqueueNDRangeKernel = launch;
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueWriteBuffer = write_buffer;
    table->clEnqueueCopyBuffer = copy_buffer;
    table->clEnqueueReadBufferRect = read_box;
    table->clEnqueueWriteBufferRect = write_box;
    table->clEnqueueCopyBufferRect = copy_box;
    table->clEnqueueFillBuffer = fill;
    table->clEnqueueMapBuffer = map;
    table->clEnqueueUnmapMemObject = unmap;
    table->clEnqueueMarkerWithWaitList = marker;
    table->clEnqueueBarrierWithWaitList = barrier;
}
