#include "plan/plan.h"

struct task task_of_kind(enum task_kind kind)
{
    static const struct box nothing;
    return (struct task){.kind = kind,
                         .parent = NO_INDEX,
                         .buffer = NO_INDEX,
                         .host = NO_INDEX,
                         .cost_class = NO_INDEX,
                         .range = &nothing,
                         .local = nothing.end};
}

struct byte_range plan_row_range(const struct plan *plan, uint32_t buffer, int64_t first_row,
                                 int64_t end_row)
{
    const int64_t row = plan_row_bytes(plan, buffer);
    if (first_row >= end_row)
        return (struct byte_range){};
    return byte_range_around((size_t)(first_row * row), (size_t)(end_row * row));
}

size_t plan_store_bytes(const struct plan *plan, const struct store *store)
{
    if (store->kind != STORE_SLAB)
        return byte_range_around(0, store->bytes).end;
    const struct byte_range range =
        plan_row_range(plan, store->buffer, store->first_row, store->end_row);
    return range.end - range.begin;
}

uint32_t launch_store(const struct plan *plan, const struct instruction *launch, uint32_t position)
{
    const uint32_t window =
        launch->windows ? plan->windows.items[launch->windows - 1 + position] : NO_INDEX;
    if (window != NO_INDEX)
        return window;
    const uint32_t slab =
        argument_slab(plan, &plan->tasks.items[launch->task], position, lane_device(launch->lane));
    return slab != NO_INDEX && plan->stores.items[slab].is_paged ? NO_INDEX : slab;
}

void plan_free(struct plan *plan)
{
    ARRAY_EACH (struct plan_buffer, buffer, &plan->buffers) {
        region_map_free(&buffer->layout_before);
        region_map_free(&buffer->layout_after);
    }
    ARRAY_FREE(&plan->buffers);
    ARRAY_FREE(&plan->stores);
    ARRAY_FREE(&plan->slabs);
    ARRAY_FREE(&plan->tasks);
    ARRAY_FREE(&plan->open_tasks);
    ARRAY_FREE(&plan->arguments);
    ARRAY_FREE(&plan->instructions);
    ARRAY_FREE(&plan->shared_instructions);
    ARRAY_FREE(&plan->waits);
    ARRAY_FREE(&plan->windows);
    ARRAY_FREE(&plan->merges);
    ARRAY_FREE(&plan->members);
    ARRAY_FREE(&plan->argument_numbers);
    costs_free(&plan->costs);
    arena_free(&plan->arena);
    for (size_t i = 0; i < plan->footprints.count; i++)
        free(plan->footprints.items[i]);
    ARRAY_FREE(&plan->footprints);
}

void plan_maps_free(const struct plan *plan, struct region_map *maps)
{
    region_maps_free(maps, plan->buffers.count);
}

struct array_view plan_view(const struct plan *plan, uint32_t store, uint32_t buffer,
                            const struct box *box)
{
    const enum store_kind kind = plan->stores.items[store].kind;
    const struct plan_buffer *const whole = &plan->buffers.items[buffer];
    if (kind == STORE_HOST)
        return plan->stores.items[store].view;
    return array_view_of(kind == STORE_SCRATCH || kind == STORE_STAGING ? box : &whole->extent,
                         whole->element_size);
}

bool plan_fits_alone(const struct plan *plan, const struct device *device)
{
    uint64_t total = 0;
    for (uint32_t i = 0; i < plan->buffers.count; i++) {
        const struct plan_buffer *const buffer = &plan->buffers.items[i];
        const struct byte_range range =
            plan_row_range(plan, i, buffer->touched.begin[0], buffer->touched.end[0]);
        const size_t bytes = buffer->is_temporary ? 0 : range.end - range.begin;
        total += bytes;
        if (bytes > device->largest_allocation || total > device->memory_bytes)
            return false;
    }
    return true;
}

bool copy_is_pageable(const struct plan *plan, const struct machine *machine,
                      const struct instruction *copy)
{
    const struct store *const from = &plan->stores.items[copy->from];
    const struct store *const to = &plan->stores.items[copy->to];
    return store_is_on_host(from) != store_is_on_host(to) &&
           !(store_is_on_host(from) ? from : to)->is_pinned &&
           !machine->devices[lane_device(copy->lane)].uses_host_memory;
}

cldag_status plan_maps_new(const struct plan *plan, bool copies, struct region_map **layouts)
{
    TRY(ALLOCATE(layouts, plan->buffers.count));
    for (size_t i = 0; copies && i < plan->buffers.count; i++)
        TRY(region_map_copy(&(*layouts)[i], &plan->buffers.items[i].layout_before));
    return CLDAG_OK;
}

bool launch_is_shifted(const struct plan *plan, const struct instruction *launch, bool given_views)
{
    for (uint32_t i = 0; i < plan->tasks.items[launch->task].argument_count; i++) {
        const uint32_t index = launch_store(plan, launch, i);
        if (index == NO_INDEX)
            continue;
        const struct store *const store = &plan->stores.items[index];
        if (store->first_row > 0 || (!given_views && (store->is_lodged || store->offset > 0)))
            return true;
    }
    return false;
}
