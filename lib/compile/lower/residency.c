#include "compile/lower/residency.h"

#include "compile/lower/need.h"
#include "plan/predict.h"

#include <inttypes.h>

enum {
    SWAP_FACTOR = 4,        /* times its memory, that a host might allocate at once */
    LAUNCHES_IN_FLIGHT = 6, /* windows for so many let copies and kernels overlap */
    SMALL_SHARE = 16        /* of the memory, for slabs that are not worth paging */
};

static bool takes_room(const struct store *store, uint32_t device)
{
    return store->device == device &&
           (store->kind == STORE_SCRATCH || (store->kind == STORE_SLAB && !store->is_paged));
}

size_t window_room(const struct compiler *compiler, uint32_t device)
{
    size_t room = compiler->machine->devices[device].memory_bytes;
    ARRAY_EACH (const struct store, store, &compiler->plan->stores) {
        const size_t bytes =
            takes_room(store, device) ? plan_store_bytes(compiler->plan, store) : 0;
        room -= bytes < room ? bytes : room;
    }
    return room;
}

/* The user's own memory cannot be moved. */
static bool can_be_paged(const struct plan *plan, const struct store *store)
{
    return store->kind == STORE_SLAB && store->first_row < store->end_row &&
           !plan_slab_is_external(plan, store->buffer, store->device);
}

static void blame_first_user(struct compiler *compiler, const struct store *store)
{
    const struct plan *const plan = compiler->plan;
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions) {
        if (plan_accesses(plan, instruction, &compiler->accesses) != CLDAG_OK)
            return;
        ARRAY_EACH (const struct access, access, &compiler->accesses) {
            if (&plan->stores.items[access->store] == store) {
                node_blame(task_node(&plan->tasks.items[instruction->task]));
                return;
            }
        }
    }
}

/* Allocating such a store would fail only after a plan with a command for each block. And a host
 * that overcommits grants it, and kills the process later. */
static cldag_status check_host_room(struct compiler *compiler, const struct store *store)
{
    const uint64_t room = compiler->machine->host_bytes;
    const size_t bytes = store->is_paged || store->kind == STORE_MIRROR
                             ? plan_store_bytes(compiler->plan, store)
                             : 0;
    if (room == 0 || bytes / SWAP_FACTOR <= room)
        return CLDAG_OK;
    const struct device *const device = &compiler->machine->devices[store->device];
    if (store->kind == STORE_MIRROR)
        error_set(CLDAG_ERROR_MEMORY,
                  "it needs %zu bytes of one buffer on the host, which has %" PRIu64
                  "; use smaller buffers",
                  bytes, room);
    else
        error_set(CLDAG_ERROR_MEMORY,
                  "device %" PRIu32 " (%s) needs %zu bytes of one buffer, but it allows %" PRIu64
                  " in all, and the host, which would keep the rest, has %" PRIu64
                  "; use smaller buffers",
                  store->device, device->name, bytes, device->memory_bytes, room);
    blame_first_user(compiler, store);
    return CLDAG_ERROR_MEMORY;
}

cldag_status find_paging(struct compiler *compiler)
{
    struct plan *const plan = compiler->plan;
    uint64_t *used;
    TRY(PER_DEVICE(compiler, &used));
    ARRAY_EACH (const struct store, store, &plan->stores) {
        const struct device *const device = &compiler->machine->devices[store->device];
        const size_t bytes = takes_room(store, store->device) ? plan_store_bytes(plan, store) : 0;
        used[store->device] += bytes;
        if ((bytes > device->largest_allocation || used[store->device] > device->memory_bytes) &&
            machine_owns(compiler->machine, store->device))
            device_set_add(&compiler->paging, store->device);
    }
    ARRAY_EACH (struct store, store, &plan->stores) {
        store->is_paged =
            device_set_has(&compiler->paging, store->device) && can_be_paged(plan, store);
        TRY(check_host_room(compiler, store));
    }
    return CLDAG_OK;
}

struct claim {
    uint32_t slab;
    double worth; /* the times that a run would bring each of its bytes, with no reuse */
    bool is_in_loop;
};

static int by_worth(const void *a, const void *b)
{
    const struct claim *const first = a;
    const struct claim *const second = b;
    if (first->worth != second->worth)
        return first->worth < second->worth ? 1 : -1;
    return (first->slab > second->slab) - (first->slab < second->slab);
}

/* `claims` has one for each store. */
static cldag_status survey(struct compiler *compiler, struct claim *claims, need_list *needs,
                           struct demand *demands)
{
    const struct plan *const plan = compiler->plan;
    double times[LOOP_DEPTH_LIMIT + 1] = {1};
    int depth = 0;
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions) {
        if (instruction->operation == OP_LOOP)
            times[depth + 1] =
                times[depth] *
                loop_expected_times(&plan->tasks.items[instruction->task], instruction->times);
        depth += (instruction->operation == OP_LOOP) - (instruction->operation == OP_END_LOOP);
        if (instruction->operation != OP_LAUNCH)
            continue;
        TRY(launch_needs(compiler, instruction, needs));
        struct demand *const demand = &demands[lane_device(instruction->lane)];
        demand->launch = max_size(demand->launch, needs_bytes(compiler, needs));
        ARRAY_EACH (const struct need, need, needs) {
            demand->window = max_size(demand->window, need_bytes(plan, need));
            claims[need->slab].worth +=
                times[depth] * (double)need_bytes(plan, need) /
                (double)plan_store_bytes(plan, &plan->stores.items[need->slab]);
            claims[need->slab].is_in_loop |= times[depth] > 1;
        }
    }
    return CLDAG_OK;
}

/* Windows are evicted by their next use, which beats any fixed choice, except across the iterations
 * of a loop. So only small slabs and those of loops stay, unless there is room for all. */
static void grant(struct compiler *compiler, uint32_t device, const struct claim *claims,
                  size_t largest_need)
{
    struct plan *const plan = compiler->plan;
    const struct device *const facts = &compiler->machine->devices[device];
    const int64_t room = (int64_t)window_room(compiler, device);
    int64_t all = 0;
    ARRAY_EACH (const struct store, store, &plan->stores)
        all +=
            store->is_paged && store->device == device ? (int64_t)plan_store_bytes(plan, store) : 0;
    int64_t for_small = (room - (int64_t)largest_need) / SMALL_SHARE;
    int64_t for_loops = room - LAUNCHES_IN_FLIGHT * (int64_t)largest_need;
    const bool has_room_for_all = all <= for_loops;
    for (const struct claim *claim = claims; claim != claims + plan->stores.count; claim++) {
        struct store *const slab = &plan->stores.items[claim->slab];
        if (!slab->is_paged || slab->device != device)
            continue;
        const int64_t bytes = (int64_t)plan_store_bytes(plan, slab);
        const bool stays = bytes <= for_small / SMALL_SHARE ||
                           ((claim->is_in_loop || has_room_for_all) && bytes <= for_loops);
        if (!stays || (uint64_t)bytes > facts->largest_allocation)
            continue;
        slab->is_paged = false;
        for_small -= bytes;
        for_loops -= bytes;
    }
}

static void pin(struct compiler *compiler)
{
    uint64_t room = compiler->machine->pinnable_bytes;
    ARRAY_EACH (struct store, slab, &compiler->plan->stores) {
        if (!slab->is_paged)
            continue;
        const struct device *const device = &compiler->machine->devices[slab->device];
        const size_t bytes = plan_store_bytes(compiler->plan, slab);
        slab->is_pinned =
            !device->uses_host_memory && bytes <= room && bytes <= device->largest_allocation;
        room -= slab->is_pinned ? bytes : 0;
    }
}

cldag_status settle_residency(struct compiler *compiler, struct demand *demands)
{
    const size_t count = compiler->plan->stores.count;
    struct claim *claims;
    need_list needs = {};
    TRY(ALLOCATE(&claims, count));
    for (uint32_t i = 0; i < count; i++)
        claims[i].slab = i;
    const cldag_status status = survey(compiler, claims, &needs, demands);
    qsort(claims, count, sizeof *claims, by_worth);
    DEVICE_SET_EACH (device, &compiler->paging)
        grant(compiler, device, claims, demands[device].launch);
    pin(compiler);
    free(claims);
    ARRAY_FREE(&needs);
    return status;
}
