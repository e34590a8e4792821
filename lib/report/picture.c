/* Chooses what the picture shows. */
#include "report/picture.h"

#include <string.h>

/* A whole run may be more crowded than an excerpt, since it tells more. */
struct crowding {
    uint32_t lane_launches, spans;
};
static const struct crowding whole_limit = {80, 3000}, excerpt_limit = {20, 1500};

static int by_begin(const void *a, const void *b)
{
    const struct time_span *const first = a;
    const struct time_span *const second = b;
    return (first->begin > second->begin) - (first->begin < second->begin);
}

/* The first span from `first` on that would be too many, or else their number. */
static size_t find_end(const struct recording *recording, size_t first, struct crowding limit)
{
    uint32_t launches[OWN_LANE_LIMIT] = {};
    size_t end = first;
    for (; end < recording->spans.count && end - first < limit.spans; end++) {
        const struct time_span *const span = &recording->spans.items[end];
        if (span_activity(recording->plan, span) != ACTIVITY_COPY &&
            launches[lane_slot(span->lane)]++ == limit.lane_launches)
            break;
    }
    return end;
}

/* The middle of a run is likelier than its start to be typical. */
static void choose_time(struct picture *picture, struct recording *recording)
{
    struct time_span *const spans = recording->spans.items;
    const size_t count = recording->spans.count;
    picture->begin = recording->observer.began;
    picture->end = max_i64(recording->observer.ended, picture->begin + 1);
    if (count == 0)
        return;
    qsort(spans, count, sizeof *spans, by_begin);
    if (find_end(recording, 0, whole_limit) == count)
        return;
    const size_t first = (recording->omission.commands > 0 ? FIRST_DROPPED : count) / 2;
    const size_t end = find_end(recording, first, excerpt_limit);
    picture->begin = spans[first].begin;
    picture->end = max_i64(end < count ? spans[end].begin : picture->end, picture->begin + 1);
}

cldag_status picture_add(struct picture *picture, struct recording *recording)
{
    const struct profile *const profile = &recording->occupancy.profile;
    const size_t devices = recording->occupancy.device_count;
    picture->runs++;
    if (recording->graph != picture->graph &&
        times_together(&recording->occupancy.times, 1) < times_together(&picture->times, 1))
        return CLDAG_OK;
    if (!picture->profile.bins)
        TRY(ALLOCATE(&picture->profile.bins, devices));
    memcpy(picture->profile.bins, profile->bins, devices * sizeof *profile->bins);
    picture->profile.bin_width = profile->bin_width;
    picture->run = picture->runs;
    picture->graph = recording->graph;
    picture->commands = recording->commands;
    picture->outcome = recording->outcome;
    picture->began = recording->observer.began;
    picture->times = recording->occupancy.times;
    choose_time(picture, recording);
    slices_free(&picture->list);
    return slices_add_spans(&picture->list, recording, picture->begin, picture->end);
}

void picture_free(struct picture *picture)
{
    free(picture->profile.bins);
    slices_free(&picture->list);
}

bool picture_has_arrow(const struct picture *picture, struct stint from, struct stint to)
{
    return slices_have_arrow(&picture->list, from, to) && from.end >= picture->begin &&
           to.begin <= picture->end && lane_place(from.lane) != lane_place(to.lane);
}
