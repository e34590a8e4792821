#include "plan/verify/state.h"

#include <inttypes.h>

cldag_status versions_expect(struct versions *versions, const struct region_map *held,
                             uint32_t buffer, const struct region *expected)
{
    TRY(region_map_list(held, &expected->box, versions->innermost));
    ARRAY_EACH (const struct region, region, versions->innermost) {
        const int64_t *const at = region->box.begin;
        if (region->value != expected->value)
            return FAULT("element [%" PRId64 "][%" PRId64 "][%" PRId64 "] of buffer %u is stale",
                         at[0], at[1], at[2], buffer);
    }
    return CLDAG_OK;
}

cldag_status versions_expect_current(struct versions *versions, const struct region_map *held,
                                     uint32_t buffer, const struct box *box)
{
    TRY(region_map_list(&versions->buffers[buffer].current, box, versions->inner));
    ARRAY_EACH (const struct region, region, versions->inner)
        TRY(versions_expect(versions, held, buffer, region));
    return CLDAG_OK;
}

cldag_status versions_transfer(struct versions *versions, const struct region_map *from,
                               struct region_map *to, const struct box *box)
{
    TRY(region_map_list(from, box, versions->innermost));
    ARRAY_EACH (const struct region, region, versions->innermost)
        TRY(region_map_set(to, &region->box, region->value));
    return CLDAG_OK;
}

static cldag_status load_layout_before(struct versions *versions, uint32_t index)
{
    const struct plan_buffer *const buffer = &versions->plan->buffers.items[index];
    struct buffer_state *const state = &versions->buffers[index];
    TRY(ALLOCATE(&state->on_device, versions->plan->device_count));
    TRY(region_map_list(&buffer->layout_before, &buffer->extent, versions->outer));
    ARRAY_EACH (const struct region, region, versions->outer) {
        if (region->value != 0)
            TRY(region_map_set(&state->current, &region->box, FROM_BEFORE));
        PACKED_SET_EACH (device, versions->verifier->machine, region->value)
            TRY(region_map_set(&state->on_device[device], &region->box, FROM_BEFORE));
    }
    return CLDAG_OK;
}

static cldag_status check_layout_after(struct versions *versions, uint32_t index)
{
    const struct plan_buffer *const buffer = &versions->plan->buffers.items[index];
    const struct buffer_state *const state = &versions->buffers[index];
    if (state->is_unmerged)
        return FAULT("the private copy %u is never merged", index);
    if (buffer->is_temporary)
        return CLDAG_OK;
    TRY(region_map_list(&buffer->layout_after, &buffer->extent, versions->outer));
    ARRAY_EACH (const struct region, region, versions->outer) {
        if (region->value == 0 && region_map_max(&state->current, &region->box) != NEVER_WRITTEN)
            return FAULT("the layout after names no device for written elements of buffer %u",
                         index);
        PACKED_SET_EACH (device, versions->verifier->machine, region->value) {
            const cldag_status status =
                versions_expect_current(versions, &state->on_device[device], index, &region->box);
            if (status != CLDAG_OK) {
                error_prefix("the layout after names device %u", device);
                return status;
            }
        }
    }
    return CLDAG_OK;
}

static cldag_status follow_plan(struct versions *versions)
{
    const struct plan *const plan = versions->plan;
    TRY(ALLOCATE(&versions->buffers, plan->buffers.count));
    TRY(ALLOCATE(&versions->parcels, plan->stores.count));
    TRY(ALLOCATE(&versions->task_ends, plan->tasks.count));
    for (uint32_t i = 0; i < plan->buffers.count; i++)
        TRY(load_layout_before(versions, i));
    for (uint32_t i = 0; i < plan->stores.count; i++)
        if (plan->stores.items[i].kind == STORE_MIRROR)
            TRY(region_map_set(&versions->parcels[i].versions,
                               &plan->buffers.items[plan->stores.items[i].buffer].extent, GARBAGE));
    TRY(versions_follow(versions));
    for (uint32_t i = 0; i < plan->stores.count; i++)
        if (!region_map_equal(&versions->parcels[i].unsent, &(struct region_map){}))
            return FAULT("what a function wrote to the mirror %u is never uploaded", i);
    for (uint32_t i = 0; i < plan->buffers.count; i++)
        TRY(check_layout_after(versions, i));
    return CLDAG_OK;
}

static void free_state(const struct versions *versions)
{
    const struct plan *const plan = versions->plan;
    for (size_t i = 0; versions->buffers && i < plan->buffers.count; i++) {
        region_map_free(&versions->buffers[i].current);
        region_map_free(&versions->buffers[i].written);
        region_maps_free(versions->buffers[i].on_device, plan->device_count);
    }
    for (size_t i = 0; versions->parcels && i < plan->stores.count; i++) {
        region_map_free(&versions->parcels[i].versions);
        region_map_free(&versions->parcels[i].fetches);
        region_map_free(&versions->parcels[i].unsent);
    }
    free(versions->buffers);
    free(versions->parcels);
    free(versions->task_ends);
}

cldag_status verify_versions(const struct verifier *verifier)
{
    region_list lists[3] = {};
    struct versions versions = {verifier, verifier->plan, .outer = &lists[0], .inner = &lists[1],
                                .innermost = &lists[2]};
    const cldag_status status = follow_plan(&versions);
    free_state(&versions);
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        ARRAY_FREE(&lists[i]);
    return status;
}
