#include "report/slices.h"

#include <string.h>

static const struct stint nowhere = {.lane = NO_INDEX};

static void slice_free(const struct slice *slice)
{
    free(slice->name);
    free(slice->buffer);
}

void slices_free(struct slice_list *list)
{
    ARRAY_EACH (const struct slice, slice, &list->slices)
        slice_free(slice);
    ARRAY_FREE(&list->slices);
    list->omission = (struct omission){};
}

static void thin_out(struct slice_list *list)
{
    struct slice *const dropped = list->slices.items + FIRST_DROPPED;
    struct omission lost = {0, INT64_MAX, INT64_MIN};
    for (const struct slice *slice = dropped; slice < dropped + DROPPED; slice++) {
        lost = (struct omission){lost.commands + (slice->activity < ACTIVITY_UPKEEP),
                                 min_i64(lost.begin, slice->at.begin),
                                 max_i64(lost.end, slice->at.end)};
        slice_free(slice);
    }
    omission_add(&list->omission, lost);
    list->slices.count -= DROPPED;
    memmove(dropped, dropped + DROPPED, (list->slices.count - FIRST_DROPPED) * sizeof *dropped);
}

/* `buffer` may be NULL. */
static cldag_status append(struct slice_list *list, struct slice slice, const char *name,
                           const char *buffer)
{
    if (list->slices.count == KEPT_LIMIT)
        thin_out(list);
    slice.name = strdup(name);
    slice.buffer = buffer ? strdup(buffer) : nullptr;
    if (slice.name && (slice.buffer || !buffer) && ARRAY_PUSH(&list->slices, slice) == CLDAG_OK)
        return CLDAG_OK;
    slice_free(&slice);
    return FAIL_NO_MEMORY();
}

cldag_status slices_add_note(struct slice_list *list, struct stint at, const char *name)
{
    return append(list, (struct slice){at, ACTIVITIES, .source = nowhere, .reader = nowhere}, name,
                  nullptr);
}

bool slices_have_arrow(const struct slice_list *list, struct stint from, struct stint to)
{
    return from.lane != NO_INDEX && to.lane != NO_INDEX && from.lane != to.lane &&
           !omission_meets(&list->omission, from.begin, to.end);
}

/* Follows the data through the spans in their serial order. A plan's waits would not do, since they
 * leave out whatever others imply. Spans are numbered from 1 here. */
struct tracer {
    const struct recording *recording;
    struct region_map *writers;  /* for each store: the last span to write each element */
    struct region_map *arrivals; /* likewise the copies that nothing has used yet */
    struct link {
        uint32_t source, reader;
    } *links; /* for each span */
    access_list accesses;
    region_list regions;
};

static cldag_status use_arrivals(struct tracer *tracer, const struct access *access,
                                 uint32_t number)
{
    struct region_map *const arrivals = &tracer->arrivals[access->store];
    if (region_map_max(arrivals, &access->box) == 0)
        return CLDAG_OK;
    TRY(region_map_list(arrivals, &access->box, &tracer->regions));
    ARRAY_EACH (const struct region, region, &tracer->regions)
        if (region->value > 0 && !access->discards && tracer->links[region->value - 1].reader == 0)
            tracer->links[region->value - 1].reader = number;
    return region_map_set(arrivals, &access->box, 0);
}

static cldag_status follow(struct tracer *tracer, const struct instruction *instruction,
                           uint32_t number)
{
    TRY(plan_accesses(tracer->recording->plan, instruction, &tracer->accesses));
    ARRAY_EACH (const struct access, access, &tracer->accesses) {
        if (access->store == NO_INDEX)
            continue;
        struct region_map *const writers = &tracer->writers[access->store];
        if (!activity_moves_data(instruction_activity(instruction)))
            TRY(use_arrivals(tracer, access, number));
        else if (access->writes)
            TRY(region_map_set(&tracer->arrivals[access->store], &access->box, number));
        else
            tracer->links[number - 1].source = (uint32_t)region_map_max(writers, &access->box);
        if (access->writes)
            TRY(region_map_set(writers, &access->box, number));
    }
    return CLDAG_OK;
}

static struct stint stint_of(const struct recording *recording, uint32_t number)
{
    if (number == 0)
        return nowhere;
    const struct time_span *const span = &recording->spans.items[number - 1];
    return (struct stint){span->lane, span->begin, span->end};
}

static cldag_status add_span(struct slice_list *list, const struct tracer *tracer, uint32_t index)
{
    const struct recording *const recording = tracer->recording;
    const struct plan *const plan = recording->plan;
    const struct time_span *const span = &recording->spans.items[index];
    struct slice slice = {stint_of(recording, index + 1), span_activity(plan, span),
                          .source = stint_of(recording, tracer->links[index].source),
                          .reader = stint_of(recording, tracer->links[index].reader)};
    if (slice.activity == ACTIVITY_UPKEEP)
        return append(list, slice, span->serial > 0 ? "check footprints" : "allocate", nullptr);
    const struct instruction *const instruction = &plan->instructions.items[span->instruction];
    const cldag_node *const node = plan->tasks.items[instruction->task].node;
    slice.graph = node->graph->number;
    slice.position = node->position;
    slice.members = member_count(plan, instruction);
    slice.items = box_volume(&instruction->box);
    if (activity_moves_data(slice.activity))
        slice.passage = instruction_passage(plan, instruction);
    if (!activity_moves_data(slice.activity) || instruction->buffer == NO_INDEX)
        return append(list, slice, instruction_label(plan, instruction).text, nullptr);
    return append(list, slice, instruction_label(plan, instruction).text,
                  buffer_label(plan->buffers.items[instruction->buffer].handle).text);
}

static cldag_status add_spans(struct slice_list *list, struct tracer *tracer, int64_t begin,
                              int64_t end)
{
    const struct plan *const plan = tracer->recording->plan;
    const struct time_span *const spans = tracer->recording->spans.items;
    const uint32_t count = (uint32_t)tracer->recording->spans.count;
    TRY(ALLOCATE(&tracer->writers, plan->stores.count));
    TRY(ALLOCATE(&tracer->arrivals, plan->stores.count));
    TRY(ALLOCATE(&tracer->links, count));
    for (uint32_t i = 0; i < count; i++)
        if (spans[i].instruction != NO_INDEX)
            TRY(follow(tracer, &plan->instructions.items[spans[i].instruction], i + 1));
    for (uint32_t i = 0; i < count; i++)
        if (spans[i].begin <= end && spans[i].end >= begin)
            TRY(add_span(list, tracer, i));
    return CLDAG_OK;
}

static int by_serial(const void *a, const void *b)
{
    const struct time_span *const first = a;
    const struct time_span *const second = b;
    return (first->serial > second->serial) - (first->serial < second->serial);
}

cldag_status slices_add_spans(struct slice_list *list, struct recording *recording, int64_t begin,
                              int64_t end)
{
    if (recording->spans.count == 0)
        return CLDAG_OK;
    qsort(recording->spans.items, recording->spans.count, sizeof(struct time_span), by_serial);
    omission_add(&list->omission, recording->omission);
    struct tracer tracer = {.recording = recording};
    const cldag_status status = add_spans(list, &tracer, begin, end);
    region_maps_free(tracer.writers, recording->plan->stores.count);
    region_maps_free(tracer.arrivals, recording->plan->stores.count);
    free(tracer.links);
    ARRAY_FREE(&tracer.accesses);
    ARRAY_FREE(&tracer.regions);
    return status;
}
