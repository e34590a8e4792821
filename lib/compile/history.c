#include "compile/history.h"

#include "geometry/stride.h"

enum grain {
    GRAIN_ELEMENTS,
    GRAIN_WHOLE,
    GRAIN_ADDRESSES /* for host arrays that overlap, which share one history */
};

struct lane_history {
    uint32_t lane;
    struct region_map read, written;
};

struct store_history {
    enum grain grain;
    uint32_t keeper;    /* the store whose lanes serve for this one */
    size_t host_offset; /* from the keeper's first byte */
    ARRAY(struct lane_history) lanes;
};

struct host_array {
    uintptr_t begin, end;
    uint32_t store;
};

static int by_address(const void *a, const void *b)
{
    const struct host_array *const first = a;
    const struct host_array *const second = b;
    if (first->begin != second->begin)
        return first->begin > second->begin ? 1 : -1;
    return (first->store > second->store) - (first->store < second->store);
}

static cldag_status join_host_arrays(struct history *history)
{
    const struct plan *const plan = history->plan;
    struct host_array *arrays;
    TRY(ALLOCATE(&arrays, plan->stores.count));
    size_t count = 0;
    for (uint32_t i = 0; i < plan->stores.count; i++) {
        const struct store *const store = &plan->stores.items[i];
        if (store->kind != STORE_HOST)
            continue;
        const uintptr_t begin = (uintptr_t)store->host;
        const int64_t bytes =
            plan_box_bytes(plan, store->buffer, &plan->buffers.items[store->buffer].extent);
        arrays[count++] = (struct host_array){begin, begin + (uintptr_t)bytes, i};
    }
    qsort(arrays, count, sizeof *arrays, by_address);

    struct host_array joined = {0};
    for (size_t i = 0; i < count; i++) {
        if (arrays[i].begin >= joined.end) {
            joined = arrays[i];
            continue;
        }
        history->stores[joined.store].grain = GRAIN_ADDRESSES;
        history->stores[arrays[i].store] = (struct store_history){
            GRAIN_ADDRESSES, joined.store, arrays[i].begin - joined.begin, {0}};
        joined.end = arrays[i].end > joined.end ? arrays[i].end : joined.end;
    }
    free(arrays);
    return CLDAG_OK;
}

cldag_status history_init(struct history *history, const struct plan *plan,
                          const struct machine *machine)
{
    *history = (struct history){.plan = plan};
    TRY(ALLOCATE(&history->stores, plan->stores.count));
    for (uint32_t i = 0; i < plan->stores.count; i++) {
        const struct store *const store = &plan->stores.items[i];
        const bool by_element =
            store->kind == STORE_HOST ||
            (store->kind == STORE_SLAB && machine->devices[store->device].lanes_share_allocations);
        history->stores[i].grain = by_element ? GRAIN_ELEMENTS : GRAIN_WHOLE;
        history->stores[i].keeper = i;
    }
    return join_host_arrays(history);
}

void history_free(struct history *history)
{
    for (size_t i = 0; history->stores && i < history->plan->stores.count; i++) {
        ARRAY_EACH (struct lane_history, lane, &history->stores[i].lanes) {
            region_map_free(&lane->read);
            region_map_free(&lane->written);
        }
        ARRAY_FREE(&history->stores[i].lanes);
    }
    free(history->stores);
}

static struct box tracked_box(const struct history *history, const struct access *access)
{
    const struct store_history *const store = &history->stores[access->store];
    const struct box point = {.end = {1, 1, 1}};
    if (store->grain != GRAIN_ADDRESSES)
        return store->grain == GRAIN_WHOLE ? point : access->box;
    const struct plan_buffer *const buffer = &history->plan->buffers.items[access->buffer];
    const struct stride_pattern pattern =
        stride_pattern_of(&buffer->extent, &access->box, buffer->element_size);
    const size_t begin = store->host_offset + pattern.offset;
    return box_slice(&point, 0, (int64_t)begin, (int64_t)(begin + stride_pattern_span(&pattern)));
}

cldag_status history_access(struct history *history, const struct access *access, uint32_t lane,
                            moment now, struct needs *needs)
{
    struct store_history *const store = &history->stores[history->stores[access->store].keeper];
    const struct box box = tracked_box(history, access);
    struct lane_history *own = NULL;
    ARRAY_EACH (struct lane_history, other, &store->lanes) {
        if (other->lane == lane) {
            own = other;
            continue;
        }
        needs_add(needs, other->lane, (moment)region_map_max(&other->written, &box),
                  access->writes ? CAUSE_WRITE_AFTER_WRITE : CAUSE_READ_AFTER_WRITE);
        if (access->writes)
            needs_add(needs, other->lane, (moment)region_map_max(&other->read, &box),
                      CAUSE_WRITE_AFTER_READ);
    }
    if (!own) {
        TRY(ARRAY_PUSH(&store->lanes, (struct lane_history){.lane = lane}));
        own = &store->lanes.items[store->lanes.count - 1];
    }
    return region_map_set(access->writes ? &own->written : &own->read, &box, now);
}
