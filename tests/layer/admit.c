#include "layer/admit.h"

#include <pthread.h>
#include <string.h>

enum { SLOW_READ = 50000, LATEST_START = 1000 }; /* microseconds */
enum { LATE_START_ODDS = 32, BLOCKING_ODDS = 16 };

/* Held from an enqueue until its command has ended, while kernels are watched. */
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

static cl_int check_rules(const struct enqueue *enqueue)
{
    for (cl_uint i = 0; i < enqueue->wait_count; i++) {
        cl_context context = nullptr;
        driver->clGetEventInfo(enqueue->waits[i], CL_EVENT_CONTEXT, sizeof(cl_context), &context,
                               nullptr);
        if (context != context_of_queue(enqueue->queue))
            return reject(CL_INVALID_CONTEXT, "a wait for an event of another context");
        if (order_is_unflushed(enqueue->waits[i], enqueue->queue))
            return reject(CL_INVALID_EVENT_WAIT_LIST, "a wait for a queue that was not flushed");
    }
    const enum layer_action action = enqueue->command.action;
    const bool has_size = action == LAYER_READ || action == LAYER_WRITE || action == LAYER_COPY ||
                          action == LAYER_FILL;
    return has_size && enqueue->command.bytes == 0 ? reject(CL_INVALID_VALUE, "an empty transfer")
                                                   : CL_SUCCESS;
}

static cl_int apply_faults(const struct enqueue *enqueue)
{
    const struct layer_command *const command = &enqueue->command;
    if (faults.before_enqueue)
        faults.before_enqueue(command);
    if (enqueue_fails(enqueue->function, command->device) ||
        (faults.failing_kernel && strcmp(command->kernel, faults.failing_kernel) == 0))
        return INJECTED;
    if (faults.slow_reads && (command->action == LAYER_READ || command->action == LAYER_COPY))
        gate_for_a_while(enqueue->queue, SLOW_READ);
    if (faults.delays && draw_below(LATE_START_ODDS) == 0)
        gate_for_a_while(enqueue->queue, draw_below(LATEST_START));
    if (enqueue->blocking)
        flush_implicitly(enqueue->queue);
    else if (faults.idle_until_flushed)
        gate_until_flush(enqueue->queue);
    return CL_SUCCESS;
}

bool admit_begin(struct enqueue *enqueue, cl_int *status)
{
    cl_device_id device = nullptr;
    REQUIRE(!driver->clGetCommandQueueInfo(enqueue->queue, CL_QUEUE_DEVICE, sizeof(cl_device_id),
                                           &device, nullptr));
    enqueue->command.device = place_in_platform(device);
    if (faults.watches_kernels)
        pthread_mutex_lock(&turn);
    *status = check_rules(enqueue);
    if (*status == CL_SUCCESS)
        *status = apply_faults(enqueue);
    if (*status != CL_SUCCESS)
        return false;
    record_command(&enqueue->command);
    enqueue->is_skipped = enqueue->command.action != LAYER_MAP &&
                          command_fails(enqueue->function, enqueue->command.device);
    if (enqueue->is_skipped)
        *status = driver->clEnqueueMarkerWithWaitList(enqueue->queue, enqueue->wait_count,
                                                      enqueue->waits, enqueue->event);
    return !enqueue->is_skipped;
}

/* A driver that blocks promises nothing by it, so the order does not hear of this. */
static bool blocks(const struct enqueue *enqueue)
{
    return faults.watches_kernels || (enqueue->blocking && enqueue->is_skipped) ||
           (faults.delays && draw_below(BLOCKING_ODDS) == 0);
}

cl_int admit_end(struct enqueue *enqueue, cl_int status)
{
    if (status == CL_SUCCESS) {
        if (blocks(enqueue))
            REQUIRE(!driver->clFinish(enqueue->queue));
        if (enqueue->event)
            record_events(1);
        const cl_int outcome = order_enqueued(enqueue);
        status = enqueue->blocking ? outcome : CL_SUCCESS;
    }
    touches_free(&enqueue->touches);
    if (faults.watches_kernels)
        pthread_mutex_unlock(&turn);
    return status;
}
