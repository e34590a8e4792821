#include "run/lane.h"

#include "base/clock.h"
#include "base/integer.h"

#include <string.h>

/* An event costs half as much as a launch. So a lane asks for one about every 5 ms, as far as it
 * can tell from its pace, and has up to four such strides in flight. */
enum { FIRST_STRIDE = 8, LONGEST_STRIDE = 128, STRIDE_NANOSECONDS = 5000000, WINDOW_STRIDES = 4 };

void lane_open(struct lane *lane, const struct driver *driver, uint32_t index)
{
    lane->driver = driver;
    lane->index = index;
    lane->stride = FIRST_STRIDE;
    lane->paced_at = clock_nanoseconds();
}

static void set_pace(struct lane *lane)
{
    const int64_t commands = (int64_t)(lane->ordinal_done - lane->paced_from);
    if (commands < (int64_t)lane->stride)
        return;
    const int64_t now = clock_nanoseconds();
    const int64_t fitting = STRIDE_NANOSECONDS * commands / max_i64(now - lane->paced_at, 1);
    lane->stride = (uint64_t)max_i64(min_i64(fitting, LONGEST_STRIDE), 2);
    lane->paced_at = now;
    lane->paced_from = lane->ordinal_done;
}

void lane_drop_held(struct lane *lane, size_t words)
{
    lane->first_held += words;
    const size_t left = lane->held.count - lane->first_held;
    if (left > lane->first_held)
        return;
    memmove(lane->held.items, lane->held.items + lane->first_held, left * sizeof *lane->held.items);
    lane->held.count = left;
    lane->first_held = 0;
}

/* A flight is kept free for lane_turn_to, and one for lane_watch_last. */
bool lane_has_room(const struct lane *lane)
{
    if (lane->views.count > 0)
        return false;
    if (lane->copier)
        return lane->flight_count < COPIER_JOBS;
    if (lane->network)
        return lane->flight_count < FLIGHT_LIMIT;
    return lane->flight_count == 0 ||
           (lane->flight_count + 2 < FLIGHT_LIMIT &&
            lane->last.ordinal - lane->ordinal_done < WINDOW_STRIDES * lane->stride);
}

bool lane_needs_event(const struct lane *lane)
{
    return lane->last.ordinal + 1 - lane->ordinal_watched >= lane->stride;
}

static void watch(struct lane *lane, cl_event event)
{
    struct flight *flight =
        &lane->flights[(lane->first_flight + lane->flight_count++) % FLIGHT_LIMIT];
    *flight = lane->last;
    flight->event = event;
    lane->ordinal_watched = lane->last.ordinal;
}

void lane_submitted(struct lane *lane, uint32_t instruction, uint64_t serial, cl_event event)
{
    lane->last = (struct flight){nullptr, nullptr, serial, lane->last.ordinal + 1, instruction};
    if (event || lane->copier)
        watch(lane, event);
}

void lane_posted(struct lane *lane, uint32_t instruction, uint64_t serial, void *message)
{
    lane->last = (struct flight){nullptr, message, serial, lane->last.ordinal + 1, instruction};
    watch(lane, nullptr);
}

cldag_status lane_watch_last(struct lane *lane)
{
    if (lane->ordinal_watched == lane->last.ordinal)
        return CLDAG_OK;
    cl_event event;
    TRY(queue_barrier(&(struct submission){.queue = lane->queue, .event = &event}));
    watch(lane, event);
    return queue_flush(lane->queue);
}

cl_event lane_event(const struct lane *lane, uint64_t serial)
{
    uint32_t at = lane->first_flight + lane->flight_count - 1;
    while (lane->flights[at % FLIGHT_LIMIT].serial > serial)
        at--;
    return lane->flights[at % FLIGHT_LIMIT].event;
}

cldag_status lane_turn_to(struct lane *lane, cl_command_queue queue, cl_event *wait)
{
    *wait = nullptr;
    if (queue == lane->queue)
        return CLDAG_OK;
    TRY(lane_watch_last(lane));
    if (!lane_is_idle(lane))
        *wait = lane_event(lane, lane->last.serial);
    lane->former = lane->queue;
    lane->queue = queue;
    return CLDAG_OK;
}

static void retire(struct lane *lane)
{
    event_release(lane->flights[lane->first_flight].event);
    network_abandon(lane->network, lane->index % LANES_PER_DEVICE == LANE_SEND,
                    lane->flights[lane->first_flight].message);
    lane->first_flight = (lane->first_flight + 1) % FLIGHT_LIMIT;
    lane->flight_count--;
}

static void free_views(struct lane *lane)
{
    ARRAY_EACH (struct allocation, view, &lane->views)
        allocation_free(lane->driver, lane_device(lane->index), view);
    lane->views.count = 0;
}

static cldag_status poll_flight(const struct lane *lane, struct flight *flight, bool *is_done)
{
    if (!lane->copier && !lane->network)
        return event_poll(flight->event, is_done);
    TRY(network_poll(lane->network, &flight->message));
    *is_done = lane->copier ? copier_done(lane->copier) >= flight->ordinal : !flight->message;
    return CLDAG_OK;
}

cldag_status lane_poll(struct lane *lane, struct flight *done)
{
    while (lane->flight_count > 0) {
        struct flight *const first = &lane->flights[lane->first_flight];
        bool is_done = false;
        const cldag_status status = poll_flight(lane, first, &is_done);
        if (status != CLDAG_OK || is_done)
            *done = *first;
        if (status != CLDAG_OK || !is_done)
            return status;
        lane->ordinal_done = first->ordinal;
        set_pace(lane);
        retire(lane);
    }
    free_views(lane);
    return CLDAG_OK;
}

static void close_copier(struct lane *lane, struct meter *meter)
{
    double bytes;
    double seconds;
    copier_end(lane->copier, &bytes, &seconds);
    if (meter && bytes >= LARGE_COPY_BYTES)
        meter_add(
            meter,
            (struct charge){gauge_slot(&meter->plan->costs, lane_device(lane->index), GAUGE_HOST),
                            bytes, 0},
            seconds);
}

void lane_close(struct lane *lane, struct meter *meter)
{
    if (lane->copier)
        close_copier(lane, meter);
    if (lane->former && !lane_is_idle(lane))
        queue_drain(lane->former);
    if (lane->queue && !lane_is_idle(lane))
        queue_drain(lane->queue);
    while (lane->flight_count > 0)
        retire(lane);
    ARRAY_EACH (const struct probe, probe, &lane->probes) {
        if (meter)
            meter_read(meter, lane_device(lane->index), probe);
        event_release(probe->event);
        event_release(probe->stamp);
    }
    free_views(lane);
    ARRAY_FREE(&lane->views);
    ARRAY_FREE(&lane->probes);
    ARRAY_FREE(&lane->held);
}
