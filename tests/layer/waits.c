/* Flushes, waits and polls. */
#include "layer/order.h"

#include <string.h>

enum { MOST_VAIN_POLLS = 16 }; /* more than a look, so a wait that might never end */

void flush_implicitly(cl_command_queue queue)
{
    gate_open(queue);
    order_flushed(queue);
}

static cl_int flush(cl_command_queue queue)
{
    if (call_fails("clFlush"))
        return INJECTED;
    if (faults.swallows_flushes)
        return CL_SUCCESS;
    flush_implicitly(queue);
    return driver->clFlush(queue);
}

/* OpenCL does not promise that this reports a failed command, so it never does. */
static cl_int finish(cl_command_queue queue)
{
    if (call_fails("clFinish"))
        return INJECTED;
    const uint32_t mark = order_mark(queue);
    flush_implicitly(queue);
    const cl_int status = driver->clFinish(queue);
    if (status == CL_SUCCESS)
        order_finished(queue, mark);
    return status;
}

/* Waiting flushes the events' own queues, and not those that they depend on. */
static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    if (call_fails("clWaitForEvents"))
        return INJECTED;
    for (cl_uint i = 0; i < count; i++) {
        cl_command_queue queue = nullptr;
        driver->clGetEventInfo(events[i], CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue,
                               nullptr);
        if (queue && order_is_unflushed(events[i], nullptr))
            flush_implicitly(queue);
    }
    cl_int status = driver->clWaitForEvents(count, events);
    const bool has_waited = status == CL_SUCCESS;
    for (cl_uint i = 0; has_waited && i < count; i++) {
        order_waited(events[i]);
        if (order_outcome(events[i]) < 0)
            status = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    return status;
}

/* A poll is no wait, so it orders nothing. */
static cl_int get_event_info(cl_event event, cl_event_info name, size_t size, void *value,
                             size_t *size_ret)
{
    if (name != CL_EVENT_COMMAND_EXECUTION_STATUS || !value)
        return UNLESS_FAILING(clGetEventInfo, event, name, size, value, size_ret);
    const bool is_stuck = !faults.idle_until_flushed && order_is_unflushed(event, nullptr);
    if (is_stuck && order_count_vain_poll(event) > MOST_VAIN_POLLS)
        return reject(CL_INVALID_EVENT, "polling a command that was not flushed");
    const cl_int status = driver->clGetEventInfo(event, name, size, value, size_ret);
    cl_int state;
    if (status != CL_SUCCESS)
        return status;
    memcpy(&state, value, sizeof state);
    if (is_stuck)
        state = CL_QUEUED;
    else if (state == CL_COMPLETE)
        state = order_hides_end(event) ? CL_RUNNING : order_outcome(event);
    memcpy(value, &state, sizeof state);
    return state <= CL_COMPLETE && call_fails("clGetEventInfo") ? INJECTED : CL_SUCCESS;
}

void intercept_waits(cl_icd_dispatch *table)
{
    table->clFlush = flush;
    table->clFinish = finish;
    table->clWaitForEvents = wait_for_events;
    table->clGetEventInfo = get_event_info;
}
