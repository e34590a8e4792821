/* A trace as a viewer reads it. */
#ifndef CLDAG_TESTS_REPORT_EVENTS_H
#define CLDAG_TESTS_REPORT_EVENTS_H

#include "report/fixture.h"

struct event {
    const char *name, *category;
    const char *process, *thread; /* their names */
    json_int_t track;
    int64_t begin, end; /* in nanoseconds */
    const json_t *arguments;
};

struct arrow {
    const struct event *from, *to;
};

struct events {
    json_t *root;
    struct event *slices; /* by track, and then by time */
    struct arrow *arrows;
    size_t slice_count, arrow_count;
};

/* Asserts that every track has names, that its slices do not overlap, and that each arrow has both
 * ends in slices. */
struct events events_load(const char *path);
void events_free(struct events *events);

#define EVENTS_EACH(event, events)                                                                 \
    for (const struct event *event = (events).slices;                                              \
         event < (events).slices + (events).slice_count; event++)

/* The one slice with that name. */
const struct event *event_called(const struct events *events, const char *name);
size_t events_called(const struct events *events, const char *name);

bool event_is_on(const struct event *event, const char *place);
json_int_t event_number(const struct event *event, const char *key);

/* From the trace's summary. */
json_int_t events_total(const struct events *events, const char *key);

#endif
