/* Moves the small slabs that batches use into one allocation. */
#include "run/provision.h"

size_t lodging_lacking(const struct provision *provision)
{
    const struct lodging *first = nullptr;
    bool is_lacking = false;
    size_t bytes = 0;
    for (size_t i = 0; i < provision->plan->stores.count; i++) {
        const struct store *const store = own_store(provision, i);
        if (!store || !store->is_lodged)
            continue;
        first = bytes == 0 ? provision->bound[i].tenant->lodging : first;
        is_lacking |= !first || provision->bound[i].tenant->lodging != first;
        bytes +=
            align_window(provision->device, plan_whole_range(provision->plan, store->buffer).end);
    }
    return is_lacking ? bytes : 0;
}

static cldag_status move_in(struct residence *residence, struct tenant *tenant,
                            struct lodging *lodging, struct byte_range bytes, size_t *offset)
{
    tenant_check_out(residence, tenant);
    const cldag_status status = slab_move_within(
        residence->driver, residence->device, &tenant->slab, &lodging->allocation, *offset, bytes);
    if (status == CLDAG_OK) {
        lodging_leave(residence, tenant->lodging);
        tenant->lodging = lodging;
        tenant->offset = *offset;
        lodging->tenants++;
        *offset += align_window(&residence->driver->machine.devices[residence->device], bytes.end);
    }
    return tenant_check_in(residence, tenant, status);
}

/* Gives the bytes that those left behind take up, moving them if there is a `lodging`. */
static cldag_status move_others(struct provision *provision, struct lodging *lodging, size_t *bytes)
{
    for (struct tenant *tenant = provision->residence->tenants, *next; tenant; tenant = next) {
        next = tenant->next;
        if (!tenant->lodging || !tenant->lodging->is_left)
            continue;
        if (lodging)
            TRY(move_in(provision->residence, tenant, lodging, tenant->slab.resident.bytes, bytes));
        else
            *bytes += align_window(provision->device, tenant->slab.resident.bytes.end);
    }
    return CLDAG_OK;
}

static cldag_status fill_lodging(struct provision *provision, struct lodging *lodging, size_t bytes,
                                 bool takes_all)
{
    struct residence *const residence = provision->residence;
    TRY(allocation_on_device(residence->driver, residence->device, (struct byte_range){0, bytes},
                             &lodging->allocation));
    residence->bytes += bytes;
    size_t offset = 0;
    for (size_t i = 0; i < provision->plan->stores.count; i++)
        if (own_store(provision, i) && own_store(provision, i)->is_lodged)
            TRY(move_in(residence, provision->bound[i].tenant, lodging,
                        plan_whole_range(provision->plan, own_store(provision, i)->buffer),
                        &offset));
    return takes_all ? move_others(provision, lodging, &offset) : CLDAG_OK;
}

/* Slabs that lodged with the plan's come along if there is room, so that graphs do not take turns
 * to move. */
cldag_status lodging_provide(struct provision *provision)
{
    struct residence *const residence = provision->residence;
    const size_t own = lodging_lacking(provision);
    size_t all = own;
    if (own == 0)
        return CLDAG_OK;
    for (size_t i = 0; i < provision->plan->stores.count; i++)
        if (own_store(provision, i) && own_store(provision, i)->is_lodged &&
            provision->bound[i].tenant->lodging)
            provision->bound[i].tenant->lodging->is_left = true;
    TRY(move_others(provision, nullptr, &all));
    const bool takes_all = all <= provision->device->largest_allocation &&
                           residence->bytes + all <= provision->device->memory_bytes;
    struct lodging *lodging;
    TRY(ALLOCATE(&lodging, 1));
    lodging->tenants = 1;
    residence->table_owner = residence->views_owner = 0;
    const cldag_status status = fill_lodging(provision, lodging, takes_all ? all : own, takes_all);
    lodging_leave(residence, lodging);
    return status;
}

static cldag_status open_views(struct residence *residence, const struct plan *plan,
                               const struct bound_store *bound, bool batches)
{
    for (struct tenant *tenant = residence->tenants; batches && tenant; tenant = tenant->next) {
        struct allocation *const resident = &tenant->slab.resident;
        const struct byte_range bytes = resident->bytes;
        if (!tenant->lodging)
            continue;
        allocation_free(residence->driver, residence->device, resident);
        *resident = allocation_within(&tenant->lodging->allocation, tenant->offset, bytes);
    }
    for (size_t i = 0; i < plan->stores.count; i++)
        if (bound[i].is_passed_whole && plan->stores.items[i].device == residence->device &&
            bound[i].tenant && bound[i].allocation->borrows_memory)
            TRY(allocation_view(bound[i].allocation, bound[i].allocation));
    return CLDAG_OK;
}

cldag_status residence_open_views(struct residence *residence, const struct plan *plan,
                                  const struct bound_store *bound, bool batches)
{
    pthread_mutex_lock(&residence->lock);
    const cldag_status status = open_views(residence, plan, bound, batches);
    pthread_mutex_unlock(&residence->lock);
    return driver_blame(residence->driver, residence->device, status);
}
