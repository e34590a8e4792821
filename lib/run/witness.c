/* Each device's clock has a base of its own. But the host knows when it submitted a command, and
 * when it saw the end, so every command bounds the offset between the clocks from both sides. The
 * lower bound is the tight one, since drivers stamp a command as queued at once. The upper bound
 * keeps the offset in step with a clock that drifts. */
#include "run/witness.h"

#include "base/clock.h"

enum { BATCH_LIMIT = 256, BATCH_NANOSECONDS = 100000000 };

struct sighting {
    struct time_span span;
    cl_event event, stamp; /* as in struct probe; NULL for a job */
};

/* A lane's commands in flight. Each is one of its flights. */
struct track {
    uint32_t clock; /* the slot of the first device that has the same one */
    int64_t last_end;
    uint32_t first, count;
    struct sighting sightings[FLIGHT_LIMIT];
};

struct device_clock {
    bool is_known;
    int64_t offset;      /* to add to its times */
    int64_t least, most; /* that this batch allows for that */
};

struct witness {
    struct observer *observer;
    struct track *tracks[OWN_LANE_LIMIT];
    uint32_t first_lane;
    struct device_clock clocks[OWN_DEVICE_LIMIT];

    /* The spans of queues are on their devices' clocks until the batch is handed over. */
    size_t count;
    struct time_span spans[BATCH_LIMIT];
    struct limits {
        int64_t submitted, seen;
    } limits[BATCH_LIMIT];
};

static uint32_t find_clock(const struct driver *driver, uint32_t device)
{
    uint32_t first = 0;
    while (driver->devices[first].physical.id != driver->devices[device].physical.id)
        first++;
    return own_slot(first);
}

static void begin_batch(struct witness *witness)
{
    witness->count = 0;
    for (size_t i = 0; i < OWN_DEVICE_LIMIT; i++) {
        witness->clocks[i].least = INT64_MIN;
        witness->clocks[i].most = INT64_MAX;
    }
}

cldag_status witness_open(struct observer *observer, const struct lane *lanes, uint32_t lane_count,
                          struct witness **made)
{
    *made = nullptr;
    if (!observer)
        return CLDAG_OK;
    TRY(ALLOCATE(made, 1));
    (*made)->observer = observer;
    (*made)->first_lane = lane_count > 0 ? lanes->index : 0;
    begin_batch(*made);
    for (const struct lane *lane = lanes; lane < lanes + lane_count; lane++) {
        TRY(ALLOCATE(&(*made)->tracks[lane_slot(lane->index)], 1));
        (*made)->tracks[lane_slot(lane->index)]->clock =
            find_clock(lane->driver, lane_device(lane->index));
    }
    return CLDAG_OK;
}

/* Whatever the driver says, a span stays within what the host saw. */
static void move_to_host_clock(struct witness *witness, struct time_span *span,
                               struct limits limits)
{
    struct track *const track = witness->tracks[lane_slot(span->lane)];
    struct device_clock *const clock = &witness->clocks[track->clock];
    clock->offset =
        min_i64(clock->is_known ? max_i64(clock->offset, clock->least) : clock->least, clock->most);
    clock->is_known = true;
    span->begin = clamp_i64(span->begin + clock->offset, max_i64(limits.submitted, track->last_end),
                            limits.seen);
    span->end = track->last_end = clamp_i64(span->end + clock->offset, span->begin, limits.seen);
}

static void hand_over(struct witness *witness)
{
    for (size_t i = 0; i < witness->count; i++)
        if (lane_is_queue(witness->spans[i].lane))
            move_to_host_clock(witness, &witness->spans[i], witness->limits[i]);
    witness->observer->take(witness->observer, witness->spans, witness->count);
    begin_batch(witness);
}

static void add(struct witness *witness, struct time_span span, struct limits limits)
{
    witness->spans[witness->count] = span;
    witness->limits[witness->count] = limits;
    if (++witness->count == BATCH_LIMIT)
        hand_over(witness);
}

static struct sighting *expect(struct witness *witness, struct time_span span)
{
    struct track *const track = witness->tracks[lane_slot(span.lane)];
    struct sighting *const added =
        &track->sightings[(track->first + track->count++) % FLIGHT_LIMIT];
    *added = (struct sighting){.span = span};
    return added;
}

cldag_status witness_command(struct witness *witness, struct time_span span, int64_t submitted,
                             const struct probe *probe)
{
    if (!witness)
        return CLDAG_OK;
    const struct time_span check = {span.begin, submitted, span.serial, NO_INDEX,
                                    lane_of(lane_device(span.lane), LANE_CONTROL)};
    if (check.end > check.begin)
        witness->observer->take(witness->observer, &check, 1);
    span.begin = submitted;
    TRY(event_retain(probe->event));
    struct sighting *const sighting = expect(witness, span);
    sighting->event = probe->event;
    if (probe->stamp)
        TRY(event_retain(probe->stamp));
    sighting->stamp = probe->stamp;
    return CLDAG_OK;
}

struct time_span *witness_job(struct witness *witness, struct time_span span)
{
    return witness ? &expect(witness, span)->span : nullptr;
}

void witness_deed(struct witness *witness, struct time_span span)
{
    if (!witness)
        return;
    span.end = clock_nanoseconds();
    witness->observer->take(witness->observer, &span, 1);
}

/* Two bits are given up, so that no sum of times can overflow. */
static int64_t device_time(cl_ulong time)
{
    return (int64_t)(time & (UINT64_MAX >> 2));
}

/* A command that failed has no times, and is left out. */
static void read_command(struct witness *witness, const struct sighting *sighting, int64_t seen)
{
    struct event_times first;
    struct event_times last;
    if (!event_find_times(sighting->event, &last))
        return;
    if (!sighting->stamp)
        first = last;
    else if (!event_find_times(sighting->stamp, &first))
        return;
    const struct limits limits = {sighting->span.begin, seen};
    struct time_span span = sighting->span;
    span.begin = device_time(sighting->stamp ? first.ended : first.started);
    span.end = device_time(last.ended);
    const int64_t queued = first.queued > 0 ? device_time(first.queued) : span.begin;
    struct device_clock *const clock =
        &witness->clocks[witness->tracks[lane_slot(span.lane)]->clock];
    clock->least = max_i64(clock->least, limits.submitted - min_i64(queued, span.begin));
    clock->most = min_i64(clock->most, seen - span.end);
    add(witness, span, limits);
}

/* Several messages are under way at once, and each gets the time since the one before. */
static void add_job(struct witness *witness, struct time_span span, int64_t seen)
{
    struct track *const track = witness->tracks[lane_slot(span.lane)];
    span.begin = max_i64(span.begin, track->last_end);
    span.end = track->last_end = lane_has_messages(span.lane) ? seen : span.end;
    add(witness, span, (struct limits){.seen = seen});
}

void witness_collect(struct witness *witness, uint32_t lane, uint64_t serial)
{
    if (!witness)
        return;
    const int64_t now = clock_nanoseconds();
    struct track *const track = witness->tracks[lane_slot(lane)];
    /* A command and one that waited for it are mostly seen in one round, and so get one offset. */
    if (lane == witness->first_lane && witness->count > 0 &&
        now - witness->limits[0].seen > BATCH_NANOSECONDS)
        hand_over(witness);
    while (track->count > 0 && track->sightings[track->first].span.serial <= serial) {
        const struct sighting *const sighting = &track->sightings[track->first];
        if (sighting->event)
            read_command(witness, sighting, now);
        else
            add_job(witness, sighting->span, now);
        event_release(sighting->event);
        event_release(sighting->stamp);
        track->first = (track->first + 1) % FLIGHT_LIMIT;
        track->count--;
    }
}

void witness_close(struct witness *witness)
{
    if (!witness)
        return;
    for (uint32_t slot = 0; slot < OWN_LANE_LIMIT; slot++)
        if (witness->tracks[slot])
            witness_collect(witness, slot, UINT64_MAX);
    hand_over(witness);
    for (uint32_t slot = 0; slot < OWN_LANE_LIMIT; slot++)
        free(witness->tracks[slot]);
    free(witness);
}
