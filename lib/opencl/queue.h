/* Commands on in-order queues, and their events. Nothing here waits unless it says so. */
#ifndef CLDAG_OPENCL_QUEUE_H
#define CLDAG_OPENCL_QUEUE_H

#include "geometry/stride.h"
#include "opencl/memory.h"

/* Where a command goes, and what it waits for. */
struct submission {
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *waits; /* NULL if there are none */
    cl_event *event;       /* NULL if none is wanted */
};

/* Calls a clEnqueue... function with the arguments that are its own. */
#define ENQUEUE(function, submission, ...)                                                         \
    OPENCL(function, (submission)->queue, __VA_ARGS__, (submission)->wait_count,                   \
           (submission)->waits, (submission)->event)

/* Bytes in device memory, or if `memory` is NULL, in host memory. */
struct endpoint {
    cl_mem memory;
    char *host;
    struct stride_pattern pattern;
};

/* The two patterns have the same runs, and at least one is in device memory. */
cldag_status queue_copy(struct driver *driver, uint32_t device, const struct submission *submission,
                        const struct endpoint *from, const struct endpoint *to);

struct launch_range {
    cl_uint dimensions;
    size_t offset[DIMENSIONS], size[DIMENSIONS];
    size_t local[DIMENSIONS]; /* or zeros */
};

cldag_status kernel_set_argument(cl_kernel kernel, uint32_t index, size_t size, const void *value);
cldag_status queue_launch(const struct submission *submission, cl_kernel kernel,
                          const struct launch_range *range);

/* A tiny command that stands for a point in time: a barrier's event need not report one. */
cldag_status queue_stamp(struct driver *driver, uint32_t device,
                         const struct submission *submission);

cldag_status queue_barrier(const struct submission *submission);
cldag_status queue_flush(cl_command_queue queue);

/* These wait until a queue is empty, or all of a device's are. */
cldag_status queue_finish(cl_command_queue queue);
cldag_status queue_finish_device(const struct driver *driver, uint32_t device);

/* Waits until the queue is empty, whatever became of its commands. */
void queue_drain(cl_command_queue queue);

/* Waits for a command and releases its event, also on failure. Only an event is sure to tell
 * whether a command worked; clFinish need not. */
cldag_status queue_await(cl_command_queue queue, cl_event event);

/* Whether the command is done. If so, the host may rely on its results. */
cldag_status event_poll(cl_event event, bool *is_done);
/* Of a finished command of a timed queue, in nanoseconds on its device's clock. */
struct event_times {
    cl_ulong queued, started, ended;
};
bool event_find_times(cl_event event, struct event_times *times);

cldag_status event_retain(cl_event event);
void event_release(cl_event event); /* accepts NULL */

#endif
