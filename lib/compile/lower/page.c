/* A paged slab lies in host memory, and launches see its rows through windows in the device's.
 *
 * Control meets at a loop's borders, so no window lasts across one. But an innermost loop whose
 * windows all fit, as they do if only the largest allocation is in the way, keeps them throughout.
 */
#include "compile/instruction.h"
#include "compile/lower/residency.h"
#include "compile/lower/stretch.h"

#include <inttypes.h>

enum {
    COOLING_LAUNCHES = 4,
    ARENA_LIMIT = 1024,
    GUARD_SHARE = 32 /* of the room is left for the guard's copies, if launches can spare it */
};

static cldag_status open_shelf(struct pager *pager, uint32_t device, struct demand demand)
{
    struct plan *const plan = pager->compiler->plan;
    const struct device *const facts = &pager->compiler->machine->devices[device];
    struct shelf *const shelf = &pager->shelves[device];
    const size_t alignment = align_window(facts, 1);
    size_t room = window_room(pager->compiler, device);
    room -= demand.launch <= room / 2 ? room / GUARD_SHARE : 0;
    shelf->arena_bytes = facts->largest_allocation / alignment * alignment;
    /* Where lanes cannot share an allocation, only windows of different arenas work side by side.
     */
    if (!facts->lanes_share_allocations)
        shelf->arena_bytes = min_size(
            shelf->arena_bytes, align_window(facts, max_size(demand.window, room / ARENA_LIMIT)));
    shelf->bytes = min_size(room, min_size(shelf->arena_bytes, room) * ARENA_LIMIT);
    shelf->cooling = min_size(COOLING_LAUNCHES * demand.launch, shelf->bytes / 2);
    pager->first_arenas[device] = (uint32_t)plan->stores.count;
    for (size_t address = 0; address < shelf->bytes; address += shelf->arena_bytes)
        TRY(ARRAY_PUSH(&plan->stores,
                       (struct store){.kind = STORE_ARENA, .buffer = NO_INDEX, .device = device}));
    return CLDAG_OK;
}

static bool has_loop(const instruction_list *old, uint32_t first, uint32_t end)
{
    while (first < end && old->items[first].operation != OP_LOOP)
        first++;
    return first < end;
}

/* Writes the loop after a trial of its body, which has shown which window holds what between
 * iterations. `steady` gets that, for each slab that the body uses. */
static cldag_status write_kept(struct pager *pager, const instruction_list *old, uint32_t head,
                               struct region_map *steady, bool *is_kept)
{
    struct plan *const plan = pager->compiler->plan;
    const uint32_t end = head + 1 + old->items[head].length;
    for (size_t i = 0; i < pager->used.count; i++)
        TRY(region_map_copy(&steady[i], &pager->holders[pager->used.items[i]]));
    begin_task(pager->compiler, old->items[head].task);
    TRY(windows_load(pager));
    TRY(append_instruction(plan, &old->items[head]));
    TRY(page_stretch(pager, old, head + 1, end, true));
    for (size_t i = 0; i < pager->used.count; i++)
        *is_kept &= region_map_equal(&steady[i], &pager->holders[pager->used.items[i]]);
    *is_kept &= pager->evictions == 0;
    return append_instruction(plan, &old->items[end]);
}

static cldag_status try_keeping(struct pager *pager, const instruction_list *old, uint32_t head,
                                bool *is_kept)
{
    struct plan *const plan = pager->compiler->plan;
    const size_t instructions = plan->instructions.count;
    const size_t windows = plan->windows.count;
    pager->evictions = 0;
    TRY(page_stretch(pager, old, head + 1, head + 1 + old->items[head].length, true));
    *is_kept = pager->evictions == 0;
    if (!*is_kept)
        return CLDAG_OK;
    plan->instructions.count = instructions;
    plan->windows.count = windows;
    const size_t slabs = pager->used.count;
    struct region_map *steady;
    TRY(ALLOCATE(&steady, slabs));
    const cldag_status status = write_kept(pager, old, head, steady, is_kept);
    region_maps_free(steady, slabs);
    return status;
}

/* Writes the whole loop with its windows kept, or else nothing. The shelves start empty. */
static cldag_status keep_windows(struct pager *pager, const instruction_list *old, uint32_t head,
                                 bool *is_kept)
{
    struct plan *const plan = pager->compiler->plan;
    const struct plan before = *plan;
    TRY(try_keeping(pager, old, head, is_kept));
    begin_task(pager->compiler, old->items[head].task);
    TRY(windows_flush(pager));
    if (!*is_kept) {
        plan->instructions.count = before.instructions.count;
        plan->windows.count = before.windows.count;
        plan->stores.count = before.stores.count;
    }
    return CLDAG_OK;
}

static cldag_status write_paged(void *state, const instruction_list *old)
{
    struct pager *const pager = state;
    for (uint32_t first = 0, end = 0; first < old->count; first = ++end) {
        while (end < old->count && old->items[end].operation != OP_LOOP &&
               old->items[end].operation != OP_END_LOOP)
            end++;
        TRY(page_stretch(pager, old, first, end, false));
        TRY(windows_flush(pager));
        if (end == old->count)
            break;
        const struct instruction *const marker = &old->items[end];
        bool is_kept = false;
        if (marker->operation == OP_LOOP && marker->times > 1 &&
            !has_loop(old, end + 1, end + 1 + marker->length))
            TRY(keep_windows(pager, old, end, &is_kept));
        if (is_kept)
            end += marker->length + 1;
        else
            TRY(append_instruction(pager->compiler->plan, marker));
    }
    return CLDAG_OK;
}

static void size_arenas(struct plan *plan)
{
    ARRAY_EACH (const struct store, window, &plan->stores) {
        if (window->kind != STORE_WINDOW)
            continue;
        size_t *const bytes = &plan->stores.items[window->arena].bytes;
        *bytes = max_size(*bytes, window->offset + window->bytes);
    }
}

/* What is left is scratch, and the user's own memory. */
static cldag_status check_unpaged(const struct compiler *compiler, uint32_t index)
{
    const struct device *const device = &compiler->machine->devices[index];
    uint64_t bytes = 0;
    ARRAY_EACH (const struct store, store, &compiler->plan->stores)
        if (store->device == index && !store_is_on_host(store))
            bytes += plan_store_bytes(compiler->plan, store);
    if (bytes <= device->memory_bytes)
        return CLDAG_OK;
    return FAIL(CLDAG_ERROR_MEMORY,
                "device %" PRIu32 " (%s) needs %" PRIu64 " bytes that cannot be kept on the host, "
                "such as those of wrapped buffers, but it allows %" PRIu64,
                index, device->name, bytes, device->memory_bytes);
}

static cldag_status page_all(struct pager *pager)
{
    struct compiler *const compiler = pager->compiler;
    struct demand *demands;
    TRY(PER_DEVICE(compiler, &demands));
    TRY(PER_DEVICE(compiler, &pager->first_arenas));
    TRY(settle_residency(compiler, demands));
    TRY(ALLOCATE(&pager->holders, pager->slab_count));
    TRY(ALLOCATE(&pager->uses, pager->slab_count));
    DEVICE_SET_EACH (device, &compiler->paging) {
        TRY(check_unpaged(compiler, device));
        TRY(open_shelf(pager, device, demands[device]));
    }
    TRY(rewrite(compiler, write_paged, pager));
    size_arenas(compiler->plan);
    return CLDAG_OK;
}

cldag_status page(struct compiler *compiler)
{
    if (device_set_is_empty(&compiler->paging))
        return CLDAG_OK;
    compiler->plan->is_lowered = true;
    struct pager pager = {.compiler = compiler, .slab_count = compiler->plan->stores.count};
    TRY(PER_DEVICE(compiler, &pager.shelves));
    const cldag_status status = page_all(&pager);
    region_maps_free(pager.holders, pager.slab_count);
    region_maps_free(pager.uses, pager.slab_count);
    ARRAY_FREE(&pager.used);
    DEVICE_SET_EACH (device, &compiler->paging)
        ARRAY_FREE(&pager.shelves[device].windows);
    ARRAY_FREE(&pager.regions);
    return status;
}
