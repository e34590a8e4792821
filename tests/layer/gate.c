/* Holds queues back with barriers that wait for user events, and lets them go at a flush. */
#include "layer/internal.h"

#include <pthread.h>
#include <time.h>

enum { MOST_QUEUES = 256, WHILE_NANOSECONDS = 50 * 1000 * 1000 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct gate {
    cl_command_queue queue; /* NULL in a free slot */
    cl_event event;
} gates[MOST_QUEUES];

static struct gate *find_gate(cl_command_queue queue)
{
    for (size_t i = 0; i < MOST_QUEUES; i++)
        if (gates[i].queue == queue)
            return &gates[i];
    return NULL;
}

static cl_event hold(cl_command_queue queue)
{
    cl_event event = driver->clCreateUserEvent(context_of_queue(queue), NULL);
    REQUIRE(!driver->clEnqueueBarrierWithWaitList(queue, 1, &event, NULL));
    return event;
}

static void let_go(cl_event event)
{
    REQUIRE(!driver->clSetUserEventStatus(event, CL_COMPLETE));
    REQUIRE(!driver->clReleaseEvent(event));
}

void gate_until_flush(cl_command_queue queue)
{
    pthread_mutex_lock(&lock);
    if (!find_gate(queue)) {
        struct gate *const gate = find_gate(NULL);
        REQUIRE(gate != NULL);
        *gate = (struct gate){queue, hold(queue)};
    }
    pthread_mutex_unlock(&lock);
}

void gate_open(cl_command_queue queue)
{
    pthread_mutex_lock(&lock);
    struct gate *const gate = find_gate(queue);
    if (gate) {
        let_go(gate->event);
        gate->queue = NULL;
    }
    pthread_mutex_unlock(&lock);
}

static void *let_go_later(void *event)
{
    nanosleep(&(struct timespec){.tv_nsec = WHILE_NANOSECONDS}, NULL);
    let_go(event);
    return NULL;
}

void gate_for_a_while(cl_command_queue queue)
{
    pthread_t thread;
    REQUIRE(!pthread_create(&thread, NULL, let_go_later, hold(queue)));
    pthread_detach(thread);
}

static cl_int flush(cl_command_queue queue)
{
    gate_open(queue);
    return driver->clFlush(queue);
}

static cl_int finish(cl_command_queue queue)
{
    gate_open(queue);
    return driver->clFinish(queue);
}

/* Waiting flushes the events' own queues, and not those that they depend on. */
static cl_int wait_for_events(cl_uint count, const cl_event *events)
{
    for (cl_uint i = 0; i < count; i++) {
        cl_command_queue queue = NULL;
        driver->clGetEventInfo(events[i], CL_EVENT_COMMAND_QUEUE, sizeof(cl_command_queue), &queue,
                               NULL);
        if (queue)
            gate_open(queue);
    }
    return driver->clWaitForEvents(count, events);
}

void intercept_flushes(cl_icd_dispatch *table)
{
    table->clFlush = flush;
    table->clFinish = finish;
    table->clWaitForEvents = wait_for_events;
}
