#include "compile/wait/history.h"

#include "compile/conflict.h"

#include <string.h>

/* Older accesses are merged into their hull. That keeps the time for each access constant, and can
 * only add waits for what a lane did long ago. */
enum { RECENT_LIMIT = 32 };

struct past_access {
    struct box box;
    moment then;
    bool writes;
};

struct lane_history {
    uint32_t lane;
    ARRAY(struct past_access) accesses; /* the oldest first */
};

struct store_history {
    ARRAY(struct lane_history) lanes;
};

cldag_status history_init(struct history *history, const struct plan *plan,
                          const struct machine *machine)
{
    *history = (struct history){.plan = plan, .machine = machine};
    return ALLOCATE(&history->stores, plan->stores.count);
}

void history_free(struct history *history)
{
    for (size_t i = 0; history->stores && i < history->plan->stores.count; i++) {
        ARRAY_EACH (struct lane_history, lane, &history->stores[i].lanes)
            ARRAY_FREE(&lane->accesses);
        ARRAY_FREE(&history->stores[i].lanes);
    }
    free(history->stores);
}

static struct access tracked_access(const struct history *history, struct access access)
{
    const struct store *const store = &history->plan->stores.items[access.store];
    if (store->kind == STORE_SLAB && !store->is_paged &&
        !history->machine->devices[store->device].lanes_share_allocations)
        access.box = history->plan->buffers.items[store->buffer].extent;
    locate_access(history->plan, &access);
    if (store->kind == STORE_WINDOW &&
        !history->machine->devices[store->device].lanes_share_allocations)
        access.box = (struct box){.end = {1, 1, 1}};
    return access;
}

/* Two of the oldest three are of one kind. */
static void merge_oldest(struct lane_history *lane)
{
    struct past_access *const past = lane->accesses.items;
    const size_t older =
        past[0].writes == past[1].writes || past[0].writes == past[2].writes ? 0 : 1;
    const size_t newer = older == 0 && past[0].writes == past[1].writes ? 1 : 2;
    past[newer].box = box_hull(&past[older].box, &past[newer].box);
    memmove(past + older, past + older + 1, (--lane->accesses.count - older) * sizeof *past);
}

static cldag_status remember(struct lane_history *lane, const struct past_access *added)
{
    size_t kept = 0;
    ARRAY_EACH (const struct past_access, past, &lane->accesses)
        if ((past->writes && !added->writes) || !box_contains(&added->box, &past->box))
            lane->accesses.items[kept++] = *past;
    lane->accesses.count = kept;
    if (kept == RECENT_LIMIT)
        merge_oldest(lane);
    return ARRAY_PUSH(&lane->accesses, *added);
}

cldag_status history_access(struct history *history, const struct access *access, uint32_t lane,
                            moment now, struct needs *needs)
{
    const struct access tracked = tracked_access(history, *access);
    struct store_history *const shared = &history->stores[tracked.store];
    const struct past_access added = {tracked.box, now, access->writes};
    const enum wait_cause after_write =
        added.writes ? CAUSE_WRITE_AFTER_WRITE : CAUSE_READ_AFTER_WRITE;
    struct lane_history *own = nullptr;
    ARRAY_EACH (struct lane_history, other, &shared->lanes) {
        if (other->lane == lane) {
            own = other;
            continue;
        }
        ARRAY_EACH (const struct past_access, past, &other->accesses)
            if ((past->writes || added.writes) && box_overlaps(&past->box, &added.box))
                needs_add(needs, other->lane, past->then,
                          past->writes ? after_write : CAUSE_WRITE_AFTER_READ);
    }
    if (!own) {
        TRY(ARRAY_PUSH(&shared->lanes, (struct lane_history){.lane = lane}));
        own = &shared->lanes.items[shared->lanes.count - 1];
    }
    return remember(own, &added);
}
