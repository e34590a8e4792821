#include "layer/order.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <uthash.h>
#include <utlist.h>

enum { MOST_HIDDEN_POLLS = 12 };

/* For each place in `queues`, the latest command there that comes no later. Commands are numbered
 * across all queues, so an old clock says nothing of the next queue to take a place. */
struct clock {
    uint32_t serials[MOST_QUEUES];
};

struct flight {
    uint32_t serial;
    const char *function;
    struct layer_command command;
    struct touches touches;
    struct flight *prev, *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static uint32_t last_serial;
static size_t places_used, races, in_flight;

static struct queue {
    cl_command_queue handle; /* NULL in a free place */
    int references;
    struct clock clock;
    uint32_t flushed, waited; /* up to these serials */
    uint32_t failed;          /* the latest command to fail... */
    cl_int failure;           /* ...and how */
    struct flight *flights;
} queues[MOST_QUEUES];

static struct event {
    cl_event handle;
    int references;
    size_t place;
    struct clock clock;
    cl_int outcome;
    unsigned hidden_polls, vain_polls;
    UT_hash_handle hh;
} *events;

/* MOST_QUEUES if there is none. */
static size_t place_of(cl_command_queue handle)
{
    size_t place = 0;
    while (place < MOST_QUEUES && queues[place].handle != handle)
        place++;
    return place;
}

/* Enters one that is new, or was made by a call that the layer does not see. */
static struct queue *find_queue(cl_command_queue handle)
{
    size_t place = place_of(handle);
    if (place < MOST_QUEUES)
        return &queues[place];
    place = place_of(nullptr);
    REQUIRE(place < MOST_QUEUES);
    places_used += place == places_used;
    queues[place].handle = handle;
    queues[place].references = 1;
    return &queues[place];
}

static struct event *find_event(cl_event handle)
{
    struct event *found;
    HASH_FIND_PTR(events, &handle, found);
    return found;
}

void order_count_queue_reference(cl_command_queue queue, int change)
{
    pthread_mutex_lock(&lock);
    struct queue *const own = find_queue(queue);
    if ((own->references += change) == 0)
        own->handle = nullptr;
    pthread_mutex_unlock(&lock);
}

void order_count_event_reference(cl_event event, int change)
{
    pthread_mutex_lock(&lock);
    struct event *const found = find_event(event);
    if (found && (found->references += change) == 0) {
        HASH_DEL(events, found);
        free(found);
    }
    pthread_mutex_unlock(&lock);
}

static void land(struct queue *queue, uint32_t serial)
{
    queue->waited = serial > queue->waited ? serial : queue->waited;
    while (queue->flights && queue->flights->serial <= serial) {
        struct flight *const first = queue->flights;
        DL_DELETE(queue->flights, first);
        touches_free(&first->touches);
        free(first);
        in_flight--;
    }
}

static void land_all(const struct clock *clock)
{
    for (size_t place = 0; place < places_used; place++)
        land(&queues[place], clock->serials[place]);
}

/* Gives the latest flight that conflicts with `touches` and is not before `clock`, or NULL. */
static const struct flight *find_rival(const struct clock *clock, const struct touches *touches)
{
    for (size_t place = 0; place < places_used; place++) {
        const struct flight *const first = queues[place].flights;
        for (const struct flight *flight = first ? first->prev : nullptr;
             flight && flight->serial > clock->serials[place];
             flight = flight == first ? nullptr : flight->prev)
            if (touches_conflict(&flight->touches, touches))
                return flight;
    }
    return nullptr;
}

static void check_for_race(const struct clock *clock, const struct enqueue *enqueue)
{
    const struct flight *const rival = find_rival(clock, &enqueue->touches);
    races += rival != nullptr;
    if (!rival || faults.tolerates_races)
        return;
    fprintf(stderr, "test layer: %s (%zu bytes, \"%s\") races with %s (%zu bytes, \"%s\")\n",
            enqueue->function, enqueue->command.bytes, enqueue->command.kernel, rival->function,
            rival->command.bytes, rival->command.kernel);
    abort();
}

/* Moves the queue's clock on to the command, and gives its outcome. */
static cl_int follow(struct queue *queue, const struct enqueue *enqueue)
{
    cl_int outcome = queue->failed > queue->waited ? queue->failure : CL_COMPLETE;
    for (cl_uint i = 0; i < enqueue->wait_count; i++) {
        const struct event *const waited = find_event(enqueue->waits[i]);
        for (size_t place = 0; waited && place < places_used; place++)
            if (waited->clock.serials[place] > queue->clock.serials[place])
                queue->clock.serials[place] = waited->clock.serials[place];
        if (waited && waited->outcome < 0 && outcome == CL_COMPLETE)
            outcome = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    }
    queue->clock.serials[queue - queues] = ++last_serial;
    queue->failure = enqueue->is_skipped ? INJECTED : outcome;
    queue->failed = queue->failure < 0 ? last_serial : queue->failed;
    return queue->failure;
}

static void add_event(cl_event handle, const struct queue *queue, cl_int outcome)
{
    struct event *const added = malloc(sizeof *added);
    REQUIRE(added != nullptr);
    *added = (struct event){handle,
                            1,
                            (size_t)(queue - queues),
                            queue->clock,
                            outcome,
                            .hidden_polls = faults.late_polls ? draw_below(MOST_HIDDEN_POLLS) : 0};
    HASH_ADD_PTR(events, handle, added);
}

cl_int order_enqueued(struct enqueue *enqueue)
{
    struct flight *const flight = malloc(sizeof *flight);
    REQUIRE(flight != nullptr);
    pthread_mutex_lock(&lock);
    struct queue *const queue = find_queue(enqueue->queue);
    const cl_int outcome = follow(queue, enqueue);
    check_for_race(&queue->clock, enqueue);
    *flight = (struct flight){last_serial, enqueue->function, enqueue->command,
                              .touches = enqueue->touches};
    enqueue->touches = (struct touches){};
    DL_APPEND(queue->flights, flight);
    in_flight++;
    if (enqueue->event)
        add_event(*enqueue->event, queue, outcome);
    if (enqueue->blocking)
        land_all(&queue->clock);
    pthread_mutex_unlock(&lock);
    return outcome;
}

bool order_is_unflushed(cl_event event, cl_command_queue queue)
{
    pthread_mutex_lock(&lock);
    const struct event *const found = find_event(event);
    const struct queue *const own = found ? &queues[found->place] : nullptr;
    const uint32_t serial = found ? found->clock.serials[found->place] : 0;
    const bool is_unflushed =
        own && own->handle != queue && serial > own->flushed && serial > own->waited;
    pthread_mutex_unlock(&lock);
    return is_unflushed;
}

void order_flushed(cl_command_queue queue)
{
    pthread_mutex_lock(&lock);
    find_queue(queue)->flushed = last_serial;
    pthread_mutex_unlock(&lock);
}

uint32_t order_mark(cl_command_queue queue)
{
    pthread_mutex_lock(&lock);
    const struct queue *const own = find_queue(queue);
    const uint32_t mark = own->clock.serials[own - queues];
    pthread_mutex_unlock(&lock);
    return mark;
}

/* If another thread has added to the queue meanwhile, its clock at the mark is gone. The later one
 * stands in for it as far as the mark. */
void order_finished(cl_command_queue queue, uint32_t mark)
{
    pthread_mutex_lock(&lock);
    const struct clock *const clock = &find_queue(queue)->clock;
    for (size_t place = 0; place < places_used; place++)
        land(&queues[place], clock->serials[place] < mark ? clock->serials[place] : mark);
    pthread_mutex_unlock(&lock);
}

void order_waited(cl_event event)
{
    pthread_mutex_lock(&lock);
    struct event *const found = find_event(event);
    if (found) {
        land_all(&found->clock);
        found->hidden_polls = 0;
    }
    pthread_mutex_unlock(&lock);
}

cl_int order_outcome(cl_event event)
{
    pthread_mutex_lock(&lock);
    const struct event *const found = find_event(event);
    const cl_int outcome = found ? found->outcome : CL_COMPLETE;
    pthread_mutex_unlock(&lock);
    return outcome;
}

unsigned order_count_vain_poll(cl_event event)
{
    pthread_mutex_lock(&lock);
    struct event *const found = find_event(event);
    const unsigned polls = found ? ++found->vain_polls : 0;
    pthread_mutex_unlock(&lock);
    return polls;
}

bool order_hides_end(cl_event event)
{
    pthread_mutex_lock(&lock);
    struct event *const found = find_event(event);
    const bool hides = found && found->hidden_polls > 0;
    if (hides)
        found->hidden_polls--;
    pthread_mutex_unlock(&lock);
    return hides;
}

size_t layer_races(void)
{
    return races;
}

size_t layer_in_flight(void)
{
    return in_flight;
}

bool layer_is_using(const void *host, size_t bytes)
{
    static const struct clock beginning;
    struct touch touch = touch_of_run((uintptr_t)host, bytes, true);
    pthread_mutex_lock(&lock);
    const bool is_using = bytes > 0 && find_rival(&beginning, &(struct touches){&touch, 1});
    pthread_mutex_unlock(&lock);
    return is_using;
}
