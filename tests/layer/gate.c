/* Holds queues back with barriers that wait for user events, and lets them go at a flush. */
#include "layer/internal.h"

#include <pthread.h>
#include <stdlib.h>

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
    return nullptr;
}

static cl_event hold(cl_command_queue queue)
{
    cl_event event = driver->clCreateUserEvent(context_of_queue(queue), nullptr);
    REQUIRE(!driver->clEnqueueBarrierWithWaitList(queue, 1, &event, nullptr));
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
        struct gate *const gate = find_gate(nullptr);
        REQUIRE(gate != nullptr);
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
        gate->queue = nullptr;
    }
    pthread_mutex_unlock(&lock);
}

struct timer {
    cl_event event;
    long microseconds;
};

static void *let_go_later(void *user)
{
    struct timer *const timer = user;
    pause_for_microseconds(timer->microseconds);
    let_go(timer->event);
    free(timer);
    return nullptr;
}

void gate_for_a_while(cl_command_queue queue, long microseconds)
{
    struct timer *const timer = malloc(sizeof *timer);
    REQUIRE(timer != nullptr);
    *timer = (struct timer){hold(queue), microseconds};
    pthread_t thread;
    REQUIRE(!pthread_create(&thread, nullptr, let_go_later, timer));
    pthread_detach(thread);
}
