#include "opencl/queue.h"

#include <time.h>

cldag_status kernel_set_argument(cl_kernel kernel, uint32_t index, size_t size, const void *value)
{
    return OPENCL(clSetKernelArg, kernel, index, size, value);
}

cldag_status queue_launch(const struct submission *submission, cl_kernel kernel,
                          const struct launch_range *range)
{
    /* NVIDIA's driver takes longer over an offset of zeros than over none. */
    const bool has_offset = range->offset[0] | range->offset[1] | range->offset[2];
    return ENQUEUE(clEnqueueNDRangeKernel, submission, kernel, range->dimensions,
                   has_offset ? range->offset : nullptr, range->size,
                   range->local[0] > 0 ? range->local : nullptr);
}

cldag_status queue_stamp(struct driver *driver, uint32_t device,
                         const struct submission *submission)
{
    static const cl_uint zero;
    cl_mem *const word = &driver->devices[device].stamp;
    cl_int code;
    if (!*word)
        TRY(OPENCL_NEW(word, &code, clCreateBuffer, driver_context(driver, device),
                       CL_MEM_READ_WRITE, sizeof zero, nullptr));
    return ENQUEUE(clEnqueueFillBuffer, submission, *word, &zero, sizeof zero, 0, sizeof zero);
}

cldag_status queue_barrier(const struct submission *submission)
{
    return OPENCL(clEnqueueBarrierWithWaitList, submission->queue, submission->wait_count,
                  submission->waits, submission->event);
}

cldag_status queue_flush(cl_command_queue queue)
{
    return OPENCL(clFlush, queue);
}

cldag_status queue_finish(cl_command_queue queue)
{
    cl_event event;
    TRY(queue_barrier(&(struct submission){.queue = queue, .event = &event}));
    return queue_await(queue, event);
}

cldag_status queue_finish_device(const struct driver *driver, uint32_t device)
{
    for (size_t i = 0; i < QUEUES_PER_DEVICE; i++)
        for (int is_timed = 0; is_timed < 2; is_timed++)
            if (driver->devices[device].queues[i][is_timed])
                TRY(queue_finish(driver->devices[device].queues[i][is_timed]));
    return CLDAG_OK;
}

/* A wait may fail for want of memory while the commands go on. If it keeps failing, the device is
 * taken to be lost, and to run nothing. */
void queue_drain(cl_command_queue queue)
{
    enum { TRIES = 20, PAUSE_NANOSECONDS = 1000000 };
    for (int i = 0; i < TRIES && clFinish(queue) != CL_SUCCESS; i++)
        (void)nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, nullptr);
}

cldag_status event_poll(cl_event event, bool *is_done)
{
    cl_int state;
    TRY(OPENCL_INFO(state, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS));
    if (state < 0)
        return opencl_status(state, "this command or one before it");
    *is_done = state == CL_COMPLETE;
    /* Only a wait is a synchronisation point. */
    return *is_done ? OPENCL(clWaitForEvents, 1, &event) : CLDAG_OK;
}

cldag_status queue_await(cl_command_queue queue, cl_event event)
{
    const cl_int code = clWaitForEvents(1, &event);
    cl_int state = CL_COMPLETE;
    if (code != CL_SUCCESS) {
        queue_drain(queue);
        (void)clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                             nullptr);
    }
    event_release(event);
    return state < 0 ? opencl_status(state, "a command") : opencl_status(code, "clWaitForEvents");
}

static bool find_time(cl_event event, cl_profiling_info which, cl_ulong *time)
{
    return clGetEventProfilingInfo(event, which, sizeof *time, time, nullptr) == CL_SUCCESS;
}

bool event_find_times(cl_event event, struct event_times *times)
{
    return find_time(event, CL_PROFILING_COMMAND_QUEUED, &times->queued) &&
           find_time(event, CL_PROFILING_COMMAND_START, &times->started) &&
           find_time(event, CL_PROFILING_COMMAND_END, &times->ended);
}

cldag_status event_retain(cl_event event)
{
    return OPENCL(clRetainEvent, event);
}

void event_release(cl_event event)
{
    if (event)
        (void)clReleaseEvent(event);
}
