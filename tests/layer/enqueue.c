/* Says what each kind of enqueue does, and which bytes it touches. */
#include "layer/admit.h"
#include "layer/memory.h"

#include <stdio.h>
#include <string.h>

/* These use the parameters that every enqueue has: queue, wait_count, waits and event. */
#define WAIT_PARAMETERS cl_uint wait_count, const cl_event *waits, cl_event *event
#define ENQUEUE(blocks, kind, size)                                                                \
    ((struct enqueue){queue, wait_count, waits, event, blocks,                                     \
                      .command = {.action = (kind), .bytes = (size)}})
#define RETURN_FROM_DRIVER(enqueue, name, ...)                                                     \
    cl_int status;                                                                                 \
    (enqueue).function = #name;                                                                    \
    if (admit_begin(&(enqueue), &status))                                                          \
        status = driver->name(__VA_ARGS__, wait_count, waits, event);                              \
    return admit_end(&(enqueue), status)

static size_t volume(const size_t *sizes, cl_uint dimensions)
{
    size_t product = 1;
    for (cl_uint d = 0; d < dimensions; d++)
        product *= sizes[d];
    return product;
}

static void name_launch(cl_kernel kernel, struct layer_command *command)
{
    static const char wrapper[] = "cldag_part_";
    char name[sizeof command->kernel];
    REQUIRE(!driver->clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, nullptr));
    const size_t prefix = strncmp(name, wrapper, strlen(wrapper)) == 0 ? strlen(wrapper) : 0;
    snprintf(command->kernel, sizeof command->kernel, "%s", name + prefix);
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                     const size_t *offset, const size_t *global, const size_t *local,
                     WAIT_PARAMETERS)
{
    if (volume(global, dimensions) == 0)
        return reject(CL_INVALID_GLOBAL_WORK_SIZE, "an empty range");
    struct enqueue enqueue = ENQUEUE(CL_FALSE, LAYER_KERNEL, 0);
    enqueue.function = "clEnqueueNDRangeKernel";
    name_launch(kernel, &enqueue.command);
    cl_int status;
    if (admit_begin(&enqueue, &status)) {
        const struct launch begun = launch_begin(queue, kernel);
        status = driver->clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                                wait_count, waits, event);
        launch_end(begun, queue, &enqueue.touches);
    }
    return admit_end(&enqueue, status);
}

static void touch_host(struct enqueue *enqueue, const void *host, struct touch touch)
{
    touch.first += (uintptr_t)host;
    touches_add(&enqueue->touches, touch);
}

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                          size_t bytes, void *host, WAIT_PARAMETERS)
{
    struct enqueue enqueue = ENQUEUE(blocking, LAYER_READ, bytes);
    touch_memory(&enqueue.touches, buffer, touch_of_run(offset, bytes, false));
    touch_host(&enqueue, host, touch_of_run(0, bytes, true));
    RETURN_FROM_DRIVER(enqueue, clEnqueueReadBuffer, queue, buffer, blocking, offset, bytes, host);
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset,
                           size_t bytes, const void *host, WAIT_PARAMETERS)
{
    struct enqueue enqueue = ENQUEUE(blocking, LAYER_WRITE, bytes);
    touch_host(&enqueue, host, touch_of_run(0, bytes, false));
    touch_memory(&enqueue.touches, buffer, touch_of_run(offset, bytes, true));
    RETURN_FROM_DRIVER(enqueue, clEnqueueWriteBuffer, queue, buffer, blocking, offset, bytes, host);
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset,
                          size_t to_offset, size_t bytes, WAIT_PARAMETERS)
{
    struct enqueue enqueue = ENQUEUE(CL_FALSE, LAYER_COPY, bytes);
    touch_memory(&enqueue.touches, from, touch_of_run(from_offset, bytes, false));
    touch_memory(&enqueue.touches, to, touch_of_run(to_offset, bytes, true));
    RETURN_FROM_DRIVER(enqueue, clEnqueueCopyBuffer, queue, from, to, from_offset, to_offset,
                       bytes);
}

static cl_int read_box(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                       const size_t *origin, const size_t *host_origin, const size_t *region,
                       size_t row, size_t slice, size_t host_row, size_t host_slice, void *host,
                       WAIT_PARAMETERS)
{
    struct enqueue enqueue = ENQUEUE(blocking, LAYER_READ, volume(region, 3));
    touch_memory(&enqueue.touches, buffer, touch_of_box(origin, region, row, slice, false));
    touch_host(&enqueue, host, touch_of_box(host_origin, region, host_row, host_slice, true));
    RETURN_FROM_DRIVER(enqueue, clEnqueueReadBufferRect, queue, buffer, blocking, origin,
                       host_origin, region, row, slice, host_row, host_slice, host);
}

static cl_int write_box(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                        const size_t *origin, const size_t *host_origin, const size_t *region,
                        size_t row, size_t slice, size_t host_row, size_t host_slice,
                        const void *host, WAIT_PARAMETERS)
{
    struct enqueue enqueue = ENQUEUE(blocking, LAYER_WRITE, volume(region, 3));
    touch_host(&enqueue, host, touch_of_box(host_origin, region, host_row, host_slice, false));
    touch_memory(&enqueue.touches, buffer, touch_of_box(origin, region, row, slice, true));
    RETURN_FROM_DRIVER(enqueue, clEnqueueWriteBufferRect, queue, buffer, blocking, origin,
                       host_origin, region, row, slice, host_row, host_slice, host);
}

static cl_int copy_box(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                       const size_t *to_origin, const size_t *region, size_t from_row,
                       size_t from_slice, size_t to_row, size_t to_slice, WAIT_PARAMETERS)
{
    struct enqueue enqueue = ENQUEUE(CL_FALSE, LAYER_COPY, volume(region, 3));
    touch_memory(&enqueue.touches, from,
                 touch_of_box(from_origin, region, from_row, from_slice, false));
    touch_memory(&enqueue.touches, to, touch_of_box(to_origin, region, to_row, to_slice, true));
    RETURN_FROM_DRIVER(enqueue, clEnqueueCopyBufferRect, queue, from, to, from_origin, to_origin,
                       region, from_row, from_slice, to_row, to_slice);
}

static cl_int fill(cl_command_queue queue, cl_mem buffer, const void *pattern, size_t pattern_bytes,
                   size_t offset, size_t bytes, WAIT_PARAMETERS)
{
    struct enqueue enqueue = ENQUEUE(CL_FALSE, LAYER_FILL, bytes);
    touch_memory(&enqueue.touches, buffer, touch_of_run(offset, bytes, true));
    RETURN_FROM_DRIVER(enqueue, clEnqueueFillBuffer, queue, buffer, pattern, pattern_bytes, offset,
                       bytes);
}

static void *map(cl_command_queue queue, cl_mem buffer, cl_bool blocking, cl_map_flags flags,
                 size_t offset, size_t bytes, WAIT_PARAMETERS, cl_int *status_ret)
{
    struct enqueue enqueue = ENQUEUE(blocking, LAYER_MAP, bytes);
    enqueue.function = "clEnqueueMapBuffer";
    cl_int status;
    void *host = nullptr;
    if (admit_begin(&enqueue, &status))
        host = driver->clEnqueueMapBuffer(queue, buffer, blocking, flags, offset, bytes, wait_count,
                                          waits, event, &status);
    status = admit_end(&enqueue, status);
    if (status_ret)
        *status_ret = status;
    return host;
}

static cl_int unmap(cl_command_queue queue, cl_mem buffer, void *host, WAIT_PARAMETERS)
{
    struct enqueue enqueue = ENQUEUE(CL_FALSE, LAYER_MAP, 0);
    RETURN_FROM_DRIVER(enqueue, clEnqueueUnmapMemObject, queue, buffer, host);
}

static cl_int marker(cl_command_queue queue, WAIT_PARAMETERS)
{
    struct enqueue enqueue = ENQUEUE(CL_FALSE, LAYER_ORDER, 0);
    RETURN_FROM_DRIVER(enqueue, clEnqueueMarkerWithWaitList, queue);
}

static cl_int barrier(cl_command_queue queue, WAIT_PARAMETERS)
{
    struct enqueue enqueue = ENQUEUE(CL_FALSE, LAYER_ORDER, 0);
    RETURN_FROM_DRIVER(enqueue, clEnqueueBarrierWithWaitList, queue);
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t size, const void *value)
{
    const cl_int status = UNLESS_FAILING(clSetKernelArg, kernel, index, size, value);
    if (status == CL_SUCCESS)
        kernel_argument_set(kernel, index, size, value);
    return status;
}

void intercept_enqueues(cl_icd_dispatch *table)
{
    table->clSetKernelArg = set_argument;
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
