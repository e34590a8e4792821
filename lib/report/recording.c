#include "report/recording.h"

#include "base/object.h"

#include <string.h>

void omission_add(struct omission *omission, struct omission added)
{
    if (added.commands == 0)
        return;
    if (omission->commands > 0)
        added = (struct omission){omission->commands + added.commands,
                                  min_i64(omission->begin, added.begin),
                                  max_i64(omission->end, added.end)};
    *omission = added;
}

static cldag_status keep(struct recording *recording, const struct time_span *span)
{
    if (recording->spans.count == KEPT_LIMIT) {
        struct time_span *const dropped = recording->spans.items + FIRST_DROPPED;
        for (size_t i = 0; i < DROPPED; i++)
            omission_add(&recording->omission, (struct omission){dropped[i].instruction != NO_INDEX,
                                                                 dropped[i].begin, dropped[i].end});
        recording->spans.count -= DROPPED;
        memmove(dropped, dropped + DROPPED,
                (recording->spans.count - FIRST_DROPPED) * sizeof *dropped);
    }
    return ARRAY_PUSH(&recording->spans, *span);
}

static cldag_status record(struct recording *recording, const struct time_span *span)
{
    const int64_t began = recording->observer.began;
    if (span->instruction != NO_INDEX) {
        recording->commands++;
        recording->usages[span->instruction].count++;
        recording->usages[span->instruction].nanoseconds += span->end - span->begin;
    }
    TRY(occupancy_add(&recording->occupancy, span_activity(recording->plan, span),
                      own_slot(lane_device(span->lane)), span->begin - began, span->end - began));
    return recording->keeps_spans ? keep(recording, span) : CLDAG_OK;
}

static void take(struct observer *observer, const struct time_span *spans, size_t count)
{
    struct recording *const recording = CONTAINER_OF(observer, struct recording, observer);
    pthread_mutex_lock(&recording->lock);
    for (size_t i = 0; i < count && !recording->lacks_memory; i++)
        recording->lacks_memory = record(recording, &spans[i]) != CLDAG_OK;
    pthread_mutex_unlock(&recording->lock);
}

cldag_status recording_init(struct recording *recording, const struct plan *plan, bool keeps_spans)
{
    *recording = (struct recording){.observer.take = take,
                                    .plan = plan,
                                    .keeps_spans = keeps_spans,
                                    .lock = PTHREAD_MUTEX_INITIALIZER};
    TRY(ALLOCATE(&recording->usages, plan->instructions.count));
    return occupancy_init(&recording->occupancy,
                          (uint32_t)min_size(plan->device_count, OWN_DEVICE_LIMIT));
}

void recording_free(struct recording *recording)
{
    pthread_mutex_destroy(&recording->lock);
    free(recording->usages);
    occupancy_free(&recording->occupancy);
    ARRAY_FREE(&recording->spans);
}

cldag_status recording_finish(struct recording *recording)
{
    occupancy_finish(&recording->occupancy, recording->observer.ended - recording->observer.began);
    return recording->lacks_memory ? FAIL_NO_MEMORY() : CLDAG_OK;
}
