#include "report/events.h"

#include <math.h>
#include <string.h>

static json_int_t number_of(const json_t *object, const char *key)
{
    const json_t *const value = json_object_get(object, key);
    if (!json_is_integer(value))
        ck_abort_msg("no integer \"%s\"", key);
    return json_integer_value(value);
}

static int64_t nanoseconds_of(const json_t *event, const char *key)
{
    const json_t *const value = json_object_get(event, key);
    if (!json_is_number(value) || json_number_value(value) < 0)
        ck_abort_msg("no time \"%s\" in \"%s\"", key, json_text(event, "name"));
    return llround(1e3 * json_number_value(value));
}

/* Names come first in the file. */
static const char *find_name(const json_t *list, const json_t *event, const char *what,
                             const char *key)
{
    for (size_t i = 0; strcmp(json_text(json_array_get(list, i), "ph"), "M") == 0; i++) {
        const json_t *const other = json_array_get(list, i);
        if (strcmp(json_text(other, "name"), what) == 0 &&
            number_of(other, key) == number_of(event, key))
            return json_text(json_object_get(other, "args"), "name");
    }
    ck_abort_msg("\"%s\" has no %s", json_text(event, "name"), what);
    return nullptr;
}

static int by_place(const void *a, const void *b)
{
    const struct event *const first = a;
    const struct event *const second = b;
    if (first->track != second->track)
        return first->track < second->track ? -1 : 1;
    return (first->begin + first->end > second->begin + second->end) -
           (first->begin + first->end < second->begin + second->end);
}

static int by_holder(const void *point, const void *slice)
{
    const struct event *const key = point;
    const struct event *const event = slice;
    return key->track == event->track && key->begin >= event->begin && key->begin <= event->end
               ? 0
               : by_place(key, event);
}

static const struct event *find_holder(const struct events *events, const json_t *end)
{
    const int64_t time = nanoseconds_of(end, "ts");
    const struct event point = {.track = number_of(end, "tid"), .begin = time, .end = time};
    const struct event *const found =
        bsearch(&point, events->slices, events->slice_count, sizeof point, by_holder);
    if (!found)
        ck_abort_msg("an end of arrow %lld is in no slice", number_of(end, "id"));
    return found;
}

static void load_arrows(struct events *events, const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *const start = json_array_get(list, i);
        const json_t *const end = json_array_get(list, i + 1);
        if (strcmp(json_text(start, "ph"), "s") != 0)
            continue;
        if (strcmp(json_text(end, "ph"), "f") != 0 ||
            number_of(start, "id") != number_of(end, "id"))
            ck_abort_msg("arrow %lld has no end", number_of(start, "id"));
        events->arrows[events->arrow_count++] =
            (struct arrow){find_holder(events, start), find_holder(events, end)};
    }
}

struct events events_load(const char *path)
{
    struct events events = {.root = load_json(path)};
    const json_t *const list = json_object_get(events.root, "traceEvents");
    ck_assert_uint_gt(json_array_size(list), 0);
    events.slices = calloc(json_array_size(list), sizeof *events.slices);
    events.arrows = calloc(json_array_size(list), sizeof *events.arrows);
    ck_assert(events.slices && events.arrows);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *const event = json_array_get(list, i);
        if (strcmp(json_text(event, "ph"), "X") == 0)
            events.slices[events.slice_count++] =
                (struct event){json_text(event, "name"),
                               json_text(event, "cat"),
                               find_name(list, event, "process_name", "pid"),
                               find_name(list, event, "thread_name", "tid"),
                               number_of(event, "tid"),
                               nanoseconds_of(event, "ts"),
                               nanoseconds_of(event, "ts") + nanoseconds_of(event, "dur"),
                               json_object_get(event, "args")};
    }
    qsort(events.slices, events.slice_count, sizeof *events.slices, by_place);
    const struct event *const slices = events.slices;
    ASSERT_EACH(i, events.slice_count,
                i == 0 || slices[i - 1].track != slices[i].track ||
                    slices[i - 1].end <= slices[i].begin);
    load_arrows(&events, list);
    return events;
}

void events_free(struct events *events)
{
    json_decref(events->root);
    free(events->slices);
    free(events->arrows);
}

size_t events_called(const struct events *events, const char *name)
{
    size_t count = 0;
    EVENTS_EACH(event, *events)
    count += strcmp(event->name, name) == 0;
    return count;
}

const struct event *event_called(const struct events *events, const char *name)
{
    ck_assert_msg(events_called(events, name) == 1, "%zu slices are called \"%s\"",
                  events_called(events, name), name);
    const struct event *event = events->slices;
    while (strcmp(event->name, name) != 0)
        event++;
    return event;
}

bool event_is_on(const struct event *event, const char *place)
{
    return strncmp(event->process, place, strlen(place)) == 0;
}

json_int_t event_number(const struct event *event, const char *key)
{
    return number_of(event->arguments, key);
}

json_int_t events_total(const struct events *events, const char *key)
{
    return number_of(json_object_get(events->root, "otherData"), key);
}
