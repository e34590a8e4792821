#include "compile/lower/window.h"

#include "compile/instruction.h"

static uint32_t holder_of(const struct region *region)
{
    return (uint32_t)(region->value / 2);
}

static uint64_t held_by(uint32_t window, bool is_dirty)
{
    return 2 * (uint64_t)window + is_dirty;
}

static const struct store *store_at(const struct pager *pager, uint32_t index)
{
    return &pager->compiler->plan->stores.items[index];
}

static cldag_status copy_rows(struct pager *pager, enum lane_role role, const struct box *rows,
                              uint32_t from, uint32_t to)
{
    const struct store *const source = store_at(pager, from);
    const struct box box = box_slice(&pager->compiler->plan->buffers.items[source->buffer].extent,
                                     0, rows->begin[0], rows->end[0]);
    return add_copy(pager->compiler, lane_of(source->device, role), source->buffer, &box, from, to);
}

static cldag_status list_rows(struct pager *pager, uint32_t slab, int64_t first_row,
                              int64_t end_row)
{
    const struct box rows = row_box(first_row, end_row);
    return region_map_list(&pager->holders[slab], &rows, &pager->regions);
}

/* `window` is the only holder to deal with, or NO_INDEX for any. */
static cldag_status write_back_listed(struct pager *pager, uint32_t slab, uint32_t window,
                                      bool drops)
{
    ARRAY_EACH (const struct region, region, &pager->regions) {
        if (!region->value || (window != NO_INDEX && holder_of(region) != window))
            continue;
        if (region->value % 2)
            TRY(copy_rows(pager, LANE_DOWNLOAD, &region->box, holder_of(region), slab));
        TRY(region_map_set(&pager->holders[slab], &region->box,
                           drops ? 0 : held_by(holder_of(region), false)));
    }
    return CLDAG_OK;
}

cldag_status window_write_back(struct pager *pager, uint32_t slab, int64_t first_row,
                               int64_t end_row, bool drops)
{
    TRY(list_rows(pager, slab, first_row, end_row));
    return write_back_listed(pager, slab, NO_INDEX, drops);
}

static cldag_status evict(struct pager *pager, const struct shelf *shelf, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        const uint32_t index = shelf->windows.items[i].window;
        const struct store *const window = store_at(pager, index);
        const uint32_t slab = plan_slab(pager->compiler->plan, window->buffer, window->device);
        TRY(list_rows(pager, slab, window->first_row, window->end_row));
        ARRAY_EACH (const struct region, region, &pager->regions)
            pager->evictions += region->value && holder_of(region) == index;
        TRY(write_back_listed(pager, slab, index, true));
    }
    return CLDAG_OK;
}

cldag_status windows_flush_device(struct pager *pager, uint32_t device)
{
    struct shelf *const shelf = &pager->shelves[device];
    TRY(evict(pager, shelf, 0, shelf->windows.count));
    shelf->windows.count = 0;
    return CLDAG_OK;
}

cldag_status windows_flush(struct pager *pager)
{
    DEVICE_SET_EACH (device, &pager->compiler->paging)
        TRY(windows_flush_device(pager, device));
    return CLDAG_OK;
}

cldag_status windows_load(struct pager *pager)
{
    for (size_t i = 0; i < pager->used.count; i++) {
        const uint32_t slab = pager->used.items[i];
        TRY(list_rows(pager, slab, store_at(pager, slab)->first_row,
                      store_at(pager, slab)->end_row));
        ARRAY_EACH (const struct region, region, &pager->regions)
            if (region->value)
                TRY(copy_rows(pager, LANE_UPLOAD, &region->box, slab, holder_of(region)));
    }
    return CLDAG_OK;
}

/* Only a window that holds some of the rows is worth finding. */
static cldag_status find_window(struct pager *pager, const struct need *need, uint32_t *window)
{
    *window = NO_INDEX;
    TRY(list_rows(pager, need->slab, need->first_row, need->end_row));
    ARRAY_EACH (const struct region, region, &pager->regions) {
        const struct store *const holder = store_at(pager, holder_of(region));
        if (region->value && holder->first_row <= need->origin_row &&
            need->end_row <= holder->end_row)
            *window = holder_of(region);
    }
    return CLDAG_OK;
}

static cldag_status make_window(struct pager *pager, const struct need *need, uint32_t now,
                                uint32_t *window)
{
    struct plan *const plan = pager->compiler->plan;
    struct store made = {.kind = STORE_WINDOW,
                         .buffer = store_at(pager, need->slab)->buffer,
                         .device = store_at(pager, need->slab)->device,
                         .first_row = need->origin_row,
                         .end_row = need->end_row,
                         .bytes = need_bytes(plan, need)};
    struct shelf *const shelf = &pager->shelves[made.device];
    const size_t bytes = align_window(&pager->compiler->machine->devices[made.device], made.bytes);
    struct shelf_place place;
    if (shelf->bytes == 0 || !shelf_find(shelf, bytes, now, &place))
        return CLDAG_OK;
    TRY(evict(pager, shelf, place.first, place.end));
    made.arena = pager->first_arenas[made.device] + (uint32_t)(place.address / shelf->arena_bytes);
    made.offset = place.address % shelf->arena_bytes;
    *window = (uint32_t)plan->stores.count;
    TRY(ARRAY_PUSH(&plan->stores, made));
    return shelf_put(shelf, &place, bytes, *window);
}

cldag_status window_reserve(struct pager *pager, const struct need *need, uint32_t now,
                            struct prospect prospect, uint32_t *window)
{
    TRY(find_window(pager, need, window));
    if (*window == NO_INDEX)
        TRY(make_window(pager, need, now, window));
    if (*window == NO_INDEX)
        return CLDAG_OK;
    const struct store *const store = store_at(pager, *window);
    const struct shelf *const shelf = &pager->shelves[store->device];
    struct shelved *const shelved =
        shelf_at(shelf, (store->arena - pager->first_arenas[store->device]) * shelf->arena_bytes +
                            store->offset);
    shelved->next_use = prospect.instruction;
    shelved->last_use = now;
    shelved->traffic = shelf->traffic;
    return CLDAG_OK;
}

cldag_status window_fill(struct pager *pager, const struct need *need, uint32_t window)
{
    struct region_map *const holders = &pager->holders[need->slab];
    TRY(list_rows(pager, need->slab, need->first_row,
                  need->discards ? need->first_row : need->end_row));
    /* Uploads go first, so that they need not wait for the kernel that a holder waits for. */
    ARRAY_EACH (const struct region, region, &pager->regions)
        if (!region->value)
            TRY(copy_rows(pager, LANE_UPLOAD, &region->box, need->slab, window));
    ARRAY_EACH (const struct region, region, &pager->regions) {
        if (region->value && holder_of(region) != window)
            TRY(copy_rows(pager, LANE_COMPUTE, &region->box, holder_of(region), window));
        TRY(region_map_set(holders, &region->box, held_by(window, region->value % 2)));
    }
    const struct box written = row_box(need->first_written, need->end_written);
    return region_map_set(holders, &written, held_by(window, true));
}
