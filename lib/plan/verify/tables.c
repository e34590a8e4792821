/* What can be told without looking at the instructions. */
#include "plan/verify/checks.h"

#include <inttypes.h>

static bool store_is_in_range(const struct plan *plan, uint32_t index)
{
    const struct store *const store = &plan->stores.items[index];
    const bool has_buffer = store->buffer < plan->buffers.count;
    const bool has_device = store->device < plan->device_count;
    const bool is_for_paging =
        store->is_paged || store->kind == STORE_ARENA || store->kind == STORE_WINDOW;
    if ((is_for_paging && !plan->is_lowered) || (store->is_paged && store->kind != STORE_SLAB))
        return false;
    if (store->kind == STORE_SLAB)
        return has_buffer && has_device && plan_slab(plan, store->buffer, store->device) == index &&
               !(store->is_paged && plan_slab_is_external(plan, store->buffer, store->device));
    if (store->kind == STORE_HOST)
        return has_buffer;
    if (store->kind == STORE_MIRROR)
        return has_buffer && has_device;
    if (store->kind == STORE_WINDOW)
        return has_buffer && has_device && store->arena < plan->stores.count;
    return has_device &&
           (is_dense(store) || store->kind == STORE_ARENA || store->kind == STORE_TABLE);
}

static size_t bytes_of_rows(const struct plan *plan, const struct store *store)
{
    const struct byte_range range =
        plan_row_range(plan, store->buffer, store->first_row, store->end_row);
    return range.end - range.begin;
}

static cldag_status check_window(const struct verifier *verifier, uint32_t index)
{
    const struct plan *const plan = verifier->plan;
    const struct store *const window = &plan->stores.items[index];
    const struct store *const arena = &plan->stores.items[window->arena];
    const uint32_t slab = plan_slab(plan, window->buffer, window->device);
    if (slab == NO_INDEX || !plan->stores.items[slab].is_paged)
        return FAULT("window %u is on no paged slab", index);
    if (arena->kind != STORE_ARENA || arena->device != window->device ||
        window->bytes > arena->bytes || window->offset > arena->bytes - window->bytes)
        return FAULT("window %u does not lie within an arena of its device", index);
    if (window->offset % verifier->machine->devices[window->device].window_alignment != 0)
        return FAULT("window %u is not aligned", index);
    if (window->bytes < bytes_of_rows(plan, window))
        return FAULT("window %u is too small for its rows", index);
    return CLDAG_OK;
}

static cldag_status check_untouched(const struct plan_buffer *buffer, uint32_t index,
                                    const struct region_map *layout)
{
    struct region_map within = {};
    const cldag_status status =
        buffer->is_temporary ? CLDAG_OK : region_map_paste(&within, layout, &buffer->touched);
    const bool is_all = region_map_equal(&within, layout);
    region_map_free(&within);
    TRY(status);
    return is_all ? CLDAG_OK
                  : FAULT("a layout of buffer %u has untouched or temporary elements", index);
}

static cldag_status check_buffer(const struct verifier *verifier, uint32_t index)
{
    const struct plan *const plan = verifier->plan;
    const struct plan_buffer *const buffer = &plan->buffers.items[index];
    if (!packed_is_valid(verifier->machine,
                         region_map_max(&buffer->layout_before, &buffer->extent)) ||
        !packed_is_valid(verifier->machine, region_map_max(&buffer->layout_after, &buffer->extent)))
        return FAULT("a layout of buffer %u names a device out of range", index);
    TRY(check_untouched(buffer, index, &buffer->layout_before));
    TRY(check_untouched(buffer, index, &buffer->layout_after));
    for (uint32_t device = 0; device < plan->device_count; device++) {
        const uint32_t slab = plan_slab(plan, index, device);
        if (slab != NO_INDEX && !(is_store_of(plan, slab, STORE_SLAB, index) &&
                                  plan->stores.items[slab].device == device))
            return FAULT("store %u is not the slab of buffer %u on device %u", slab, index, device);
    }
    return CLDAG_OK;
}

/* The user's own memory is on device 0. */
static cldag_status check_return(const struct verifier *verifier, const struct task *task)
{
    const struct plan *const plan = verifier->plan;
    if (task->buffer >= plan->buffers.count)
        return FAULT("a return has a buffer out of range");
    region_list regions = {};
    cldag_status status =
        region_map_list(&plan->buffers.items[task->buffer].layout_after, task->range, &regions);
    ARRAY_EACH (const struct region, region, &regions)
        if (status == CLDAG_OK && !packed_has(verifier->machine, region->value, 0))
            status = FAULT("buffer %u does not return to device 0", task->buffer);
    ARRAY_FREE(&regions);
    return status;
}

cldag_status verify_tables(const struct verifier *verifier)
{
    const struct plan *const plan = verifier->plan;
    if (verifier->machine->device_count == 0 || verifier->machine->device_count > DEVICE_LIMIT)
        return FAULT("the machine's device count is out of range");
    if (plan->device_count != verifier->machine->device_count)
        return FAULT("it is for %u devices, and the machine has %u", plan->device_count,
                     verifier->machine->device_count);
    if (plan->slabs.count != plan->buffers.count * plan->device_count)
        return FAULT("the table of slabs has the wrong size");
    for (uint32_t i = 0; i < plan->buffers.count; i++)
        TRY(check_buffer(verifier, i));
    for (uint32_t i = 0; i < plan->stores.count; i++) {
        if (!store_is_in_range(plan, i))
            return FAULT("store %u is out of range, or missing from the table of slabs", i);
        if (plan->stores.items[i].kind == STORE_WINDOW)
            TRY(check_window(verifier, i));
    }
    ARRAY_EACH (const struct task, task, &plan->tasks)
        if (task->kind == TASK_RETURN)
            TRY(check_return(verifier, task));
    return CLDAG_OK;
}

/* `used` has a zero for each device. */
static cldag_status add_up_stores(const struct verifier *verifier, uint64_t *used)
{
    const struct plan *const plan = verifier->plan;
    for (uint32_t i = 0; i < plan->stores.count; i++) {
        const struct store *const store = &plan->stores.items[i];
        if (store_is_on_host(store) || store->kind == STORE_WINDOW)
            continue;
        const struct device *const device = &verifier->machine->devices[store->device];
        const uint64_t bytes =
            store->kind == STORE_SLAB ? bytes_of_rows(plan, store) : store->bytes;
        used[store->device] += bytes;
        const bool is_external =
            store->kind == STORE_SLAB && plan_slab_is_external(plan, store->buffer, store->device);
        if (bytes > device->largest_allocation && !is_external)
            return FAULT("store %u has %" PRIu64 " bytes, and the largest allocation %" PRIu64, i,
                         bytes, device->largest_allocation);
        if (used[store->device] > device->memory_bytes)
            return FAULT("store %u takes device %u to %" PRIu64 " bytes, of its %" PRIu64, i,
                         store->device, used[store->device], device->memory_bytes);
    }
    return CLDAG_OK;
}

cldag_status verify_memory(const struct verifier *verifier)
{
    uint64_t *used;
    TRY(ALLOCATE(&used, verifier->plan->device_count));
    const cldag_status status = add_up_stores(verifier, used);
    free(used);
    return status;
}
