/* What is known to come before what, from queues, wait lists and the host's waits alone. So a race
 * shows however the commands happen to run. Every queue is taken to be in order, and what one host
 * thread has waited for counts for all: that can hide a race, but never makes one up. */
#ifndef CLDAG_TESTS_LAYER_ORDER_H
#define CLDAG_TESTS_LAYER_ORDER_H

#include "layer/touch.h"

struct enqueue {
    cl_command_queue queue;
    cl_uint wait_count;
    const cl_event *waits;
    cl_event *event;
    cl_bool blocking;
    const char *function;
    struct layer_command command;
    struct touches touches;
    bool is_skipped; /* it fails after it was accepted */
};

void order_count_queue_reference(cl_command_queue queue, int change);
void order_count_event_reference(cl_event event, int change);

/* Enters a command that the driver has taken, and takes over its touches. Gives CL_SUCCESS or what
 * it will end with: a failure passes to what is known to follow, until the host has waited. */
cl_int order_enqueued(struct enqueue *enqueue);

/* Whether an event's command may never start, for lack of a flush. One of `queue` does not count.
 */
bool order_is_unflushed(cl_event event, cl_command_queue queue);
void order_flushed(cl_command_queue queue);

/* The host has waited for the commands up to a mark that it took before, or for an event. */
uint32_t order_mark(cl_command_queue queue);
void order_finished(cl_command_queue queue, uint32_t mark);
void order_waited(cl_event event);

/* CL_COMPLETE, or the failure that an event's command ends with. */
cl_int order_outcome(cl_event event);

/* Counts a poll of an event that is unflushed, and gives their number. */
unsigned order_count_vain_poll(cl_event event);

/* Whether this poll is to keep an end from the host. */
bool order_hides_end(cl_event event);

#endif
