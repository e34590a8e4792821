#include "compile/lower/stretch.h"

#include "compile/instruction.h"

#include <inttypes.h>

struct stretch {
    struct pager *pager;
    struct compiler *compiler;
    bool recurs;
    need_list needs;
    ARRAY(uint32_t) windows;          /* for each of those */
    ARRAY(struct prospect) prospects; /* for each need of the stretch, the first last */
};

/* A window's neighbours need its edge rows soon in any case, so its middle row speaks for it. */
static cldag_status look_back_at(struct stretch *stretch, const struct instruction *launch,
                                 uint32_t index)
{
    TRY(launch_needs(stretch->compiler, launch, &stretch->needs));
    for (size_t i = stretch->needs.count; i-- > 0;) {
        const struct need *const need = &stretch->needs.items[i];
        const int64_t middle = (need->first_row + need->end_row) / 2;
        const struct box middle_row = row_box(middle, middle + 1);
        const struct box rows = row_box(need->first_row, need->end_row);
        struct region_map *const uses = &stretch->pager->uses[need->slab];
        if (uses->bands.count == 0)
            TRY(ARRAY_PUSH(&stretch->pager->used, need->slab));
        const uint64_t use = region_map_max(uses, &middle_row);
        struct prospect prospect = {use ? (uint32_t)(use / 2) : NEVER, use % 2};
        if (stretch->recurs)
            prospect = (struct prospect){use ? prospect.instruction : NEVER - 1, true};
        TRY(ARRAY_PUSH(&stretch->prospects, prospect));
        TRY(region_map_set(uses, &rows,
                           2 * (uint64_t)index + (need->first_written < need->end_written)));
    }
    return CLDAG_OK;
}

static cldag_status refuse(const struct stretch *stretch, const struct instruction *launch)
{
    const struct compiler *const compiler = stretch->compiler;
    const struct task *const task = &compiler->plan->tasks.items[launch->task];
    const uint32_t index = lane_device(launch->lane);
    const struct device *const device = &compiler->machine->devices[index];
    size_t largest = 0;
    ARRAY_EACH (const struct need, need, &stretch->needs)
        largest = max_size(largest, need_bytes(compiler->plan, need));
    const char *remedy = "use smaller buffers, or footprints that let a part of its range do with "
                         "a short run of rows";
    if (!task_can_be_wrapped(task))
        remedy = "it needs every buffer from row 0 on, so use smaller buffers";
    else if (compiler->machine->split == SPLIT_NEVER)
        remedy = "CLDAG_SPLIT=never keeps it from running in pieces";
    error_set(CLDAG_ERROR_MEMORY,
              "it needs %zu bytes at once, with %zu bytes for one buffer, but device %" PRIu32
              " (%s) allows %" PRIu64 " in all, of which %zu are left, and %" PRIu64
              " for one buffer; %s",
              needs_bytes(compiler, &stretch->needs), largest, index, device->name,
              device->memory_bytes, stretch->pager->shelves[index].bytes,
              device->largest_allocation, remedy);
    node_blame(task_node(task));
    return CLDAG_ERROR_MEMORY;
}

/* The largest come first, which packs them best. */
static cldag_status reserve_all(struct stretch *stretch, uint32_t now, bool *has_room)
{
    const struct plan *const plan = stretch->compiler->plan;
    const struct need *const needs = stretch->needs.items;
    const size_t count = stretch->needs.count;
    stretch->windows.count = 0;
    while (stretch->windows.count < count)
        TRY(ARRAY_PUSH(&stretch->windows, NO_INDEX));
    uint32_t *const windows = stretch->windows.items;
    *has_room = true;
    for (size_t done = 0; done < count && *has_room; done++) {
        size_t next = count;
        for (size_t i = 0; i < count; i++)
            if (windows[i] == NO_INDEX &&
                (next == count || need_bytes(plan, &needs[i]) > need_bytes(plan, &needs[next])))
                next = i;
        TRY(window_reserve(stretch->pager, &needs[next], now,
                           stretch->prospects.items[stretch->prospects.count - 1 - next],
                           &windows[next]));
        *has_room = windows[next] != NO_INDEX;
    }
    return CLDAG_OK;
}

/* compiler->accesses has the launch's. */
static cldag_status name_windows(struct stretch *stretch, struct instruction *launch)
{
    struct plan *const plan = stretch->compiler->plan;
    const size_t first = plan->windows.count;
    for (uint32_t i = 0; i < plan->tasks.items[launch->task].argument_count; i++)
        TRY(ARRAY_PUSH(&plan->windows, NO_INDEX));
    ARRAY_EACH (const struct access, access, &stretch->compiler->accesses) {
        for (size_t i = 0; i < stretch->needs.count; i++) {
            const struct need *const need = &stretch->needs.items[i];
            if (need->slab == access->store && need->first_row <= access->box.begin[0] &&
                access->box.end[0] <= need->end_row)
                plan->windows.items[first + access->position] = stretch->windows.items[i];
        }
    }
    launch->windows = (uint32_t)first + 1;
    return CLDAG_OK;
}

/* Rows that no launch will change again go back at once, so that this overlaps with later work. */
static cldag_status page_launch(struct stretch *stretch, struct instruction launch, uint32_t now)
{
    struct pager *const pager = stretch->pager;
    const uint32_t device = lane_device(launch.lane);
    /* Pieces of one kernel differ in shape, and some launches need the arenas to themselves. */
    launch.lane = lane_of(device, LANE_COMPUTE);
    TRY(launch_needs(stretch->compiler, &launch, &stretch->needs));
    bool has_room;
    TRY(reserve_all(stretch, now, &has_room));
    if (!has_room) {
        TRY(windows_flush_device(pager, device));
        TRY(reserve_all(stretch, now, &has_room));
    }
    if (!has_room)
        return refuse(stretch, &launch);
    for (size_t i = 0; i < stretch->needs.count; i++)
        TRY(window_fill(pager, &stretch->needs.items[i], stretch->windows.items[i]));
    if (stretch->needs.count > 0)
        TRY(name_windows(stretch, &launch));
    TRY(append_instruction(stretch->compiler->plan, &launch));
    ARRAY_EACH (const struct need, need, &stretch->needs)
        if (!stretch->prospects.items[--stretch->prospects.count].writes)
            TRY(window_write_back(pager, need->slab, need->first_written, need->end_written,
                                  false));
    return CLDAG_OK;
}

/* A copy runs on the device that has one end in its memory. With none, staging shares it out. */
static cldag_status page_copy(struct stretch *stretch, struct instruction copy)
{
    struct plan *const plan = stretch->compiler->plan;
    const struct store from = plan->stores.items[copy.from];
    const struct store to = plan->stores.items[copy.to];
    if (from.is_paged)
        TRY(window_write_back(stretch->pager, copy.from, copy.box.begin[0], copy.box.end[0],
                              false));
    if (to.is_paged)
        TRY(window_write_back(stretch->pager, copy.to, copy.box.begin[0], copy.box.end[0], true));
    if (to.is_paged)
        copy.lane = store_is_on_host(&from) ? lane_of(to.device, LANE_INBOUND)
                                            : lane_of(from.device, LANE_DOWNLOAD);
    else if (from.is_paged)
        copy.lane = store_is_on_host(&to) ? lane_of(from.device, LANE_OUTBOUND)
                                          : lane_of(to.device, LANE_UPLOAD);
    return append_instruction(plan, &copy);
}

static bool is_paging_launch(const struct stretch *stretch, const struct instruction *instruction)
{
    return instruction->operation == OP_LAUNCH &&
           device_set_has(&stretch->compiler->paging, lane_device(instruction->lane));
}

static cldag_status walk(struct stretch *stretch, const instruction_list *old, uint32_t first,
                         uint32_t end)
{
    for (uint32_t i = end; i-- > first;)
        if (is_paging_launch(stretch, &old->items[i]))
            TRY(look_back_at(stretch, &old->items[i], i + 1));
    for (uint32_t i = first; i < end; i++) {
        const struct instruction *const instruction = &old->items[i];
        begin_task(stretch->compiler, instruction->task);
        if (is_paging_launch(stretch, instruction))
            TRY(page_launch(stretch, *instruction, i + 1));
        else if (instruction->operation == OP_COPY)
            TRY(page_copy(stretch, *instruction));
        else
            TRY(append_instruction(stretch->compiler->plan, instruction));
    }
    return CLDAG_OK;
}

cldag_status page_stretch(struct pager *pager, const instruction_list *old, uint32_t first,
                          uint32_t end, bool recurs)
{
    struct stretch stretch = {.pager = pager, .compiler = pager->compiler, .recurs = recurs};
    while (pager->used.count > 0)
        region_map_free(&pager->uses[pager->used.items[--pager->used.count]]);
    const cldag_status status = walk(&stretch, old, first, end);
    ARRAY_FREE(&stretch.needs);
    ARRAY_FREE(&stretch.windows);
    ARRAY_FREE(&stretch.prospects);
    return status;
}
