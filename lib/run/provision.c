/* Gives a plan its memory on one device, evicting what is in the way. */
#include "run/provision.h"

#include <utlist.h>

static struct byte_range wanted_bytes(const struct plan *plan, const struct store *store)
{
    return store->kind == STORE_SLAB
               ? plan_row_range(plan, store->buffer, store->first_row, store->end_row)
               : byte_range_around(0, store->bytes);
}

bool store_is_provided(const struct plan *plan, const struct store *store,
                       const struct bound_store *bound)
{
    if (store->is_paged)
        return slab_is_backed(&bound->tenant->slab, wanted_bytes(plan, store), store->is_pinned);
    if (store->is_lodged)
        return bound->tenant->lodging;
    return store_is_on_host(store) || store->kind == STORE_WINDOW ||
           allocation_covers(bound->allocation, wanted_bytes(plan, store));
}

static bool is_lacking(const struct provision *provision, size_t index)
{
    const struct store *const store = own_store(provision, index);
    return store && !store->is_lodged &&
           !store_is_provided(provision->plan, store, &provision->bound[index]);
}

static size_t grown_size(const struct provision *provision, size_t index)
{
    const struct byte_range hull =
        allocation_hull(provision->bound[index].allocation,
                        wanted_bytes(provision->plan, own_store(provision, index)));
    return hull.end - hull.begin;
}

static void measure_growth(struct provision *provision)
{
    provision->growth = lodging_lacking(provision);
    for (size_t i = 0; i < provision->plan->stores.count; i++) {
        const size_t bytes = is_lacking(provision, i) && !own_store(provision, i)->is_paged
                                 ? grown_size(provision, i)
                                 : 0;
        provision->growth += bytes;
        provision->is_too_large |= bytes > provision->device->largest_allocation;
    }
}

static bool has_room(const struct provision *provision)
{
    return provision->residence->bytes + provision->growth <= provision->device->memory_bytes;
}

static cldag_status evict(struct residence *residence, struct tenant *tenant,
                          struct slab_demand demand, bool pins)
{
    tenant_check_out(residence, tenant);
    return tenant_check_in(
        residence, tenant,
        slab_back(residence->driver, residence->device, &tenant->slab, demand, pins));
}

static cldag_status evict_all_of(struct residence *residence, struct tenant *tenant)
{
    const struct byte_range held = tenant->slab.resident.bytes;
    if (tenant->is_external || held.begin == held.end)
        return CLDAG_OK;
    return evict(residence, tenant, (struct slab_demand){held, held.end}, false);
}

static void free_scratch(struct residence *residence, struct allocation *scratch)
{
    residence->bytes -= allocation_size(scratch);
    residence->table_owner = 0;
    allocation_free(residence->driver, residence->device, scratch);
}

static int by_last_run(const struct tenant *a, const struct tenant *b)
{
    return (a->last_run > b->last_run) - (a->last_run < b->last_run);
}

static cldag_status evict_others(struct provision *provision)
{
    struct residence *const residence = provision->residence;
    DL_SORT(residence->tenants, by_last_run);
    for (struct tenant *tenant = residence->tenants, *next;
         tenant && tenant->last_run != provision->run && !has_room(provision); tenant = next) {
        next = tenant->next;
        TRY(evict_all_of(residence, tenant));
    }
    return CLDAG_OK;
}

/* Afterwards each of the plan's slabs has exactly its rows or none, unless there is room to spare.
 */
static cldag_status make_room(struct provision *provision)
{
    struct residence *const residence = provision->residence;
    const struct plan *const plan = provision->plan;
    for (size_t i = 0; i < residence->scratch.count; i++)
        free_scratch(residence, residence->scratch.items[i]);
    free_scratch(residence, &residence->table);
    for (struct tenant *tenant = residence->tenants, *next; tenant; tenant = next) {
        next = tenant->next;
        if (tenant->lodging)
            TRY(evict_all_of(residence, tenant));
    }
    for (size_t i = 0; i < plan->stores.count; i++)
        if (is_lacking(provision, i) && provision->bound[i].tenant)
            TRY(evict_all_of(residence, provision->bound[i].tenant));
    measure_growth(provision);
    TRY(evict_others(provision));
    for (size_t i = 0; i < plan->stores.count && !has_room(provision); i++) {
        struct tenant *const tenant =
            own_store(provision, i) ? provision->bound[i].tenant : nullptr;
        const size_t bytes = tenant ? plan_store_bytes(plan, own_store(provision, i)) : 0;
        if (!tenant || tenant->is_external || allocation_size(&tenant->slab.resident) <= bytes)
            continue;
        TRY(evict_all_of(residence, tenant));
        provision->growth += bytes;
    }
    return CLDAG_OK;
}

static struct slab_demand demand_of(const struct plan *plan, const struct store *slab)
{
    return (struct slab_demand){wanted_bytes(plan, slab), plan_whole_range(plan, slab->buffer).end};
}

static cldag_status grow(struct provision *provision, size_t index)
{
    struct residence *const residence = provision->residence;
    const struct store *const store = own_store(provision, index);
    const struct bound_store *const bound = &provision->bound[index];
    const size_t size = grown_size(provision, index);
    const int64_t spare =
        min_i64((int64_t)(provision->device->memory_bytes - residence->bytes - provision->growth),
                (int64_t)(provision->device->largest_allocation - size));
    provision->growth -= size;
    if (bound->tenant) {
        tenant_check_out(residence, bound->tenant);
        return tenant_check_in(residence, bound->tenant,
                               slab_cover(residence->driver, residence->device,
                                          &bound->tenant->slab, demand_of(provision->plan, store),
                                          (size_t)max_i64(spare, 0)));
    }
    free_scratch(residence, bound->allocation);
    TRY(allocation_on_device(residence->driver, residence->device,
                             wanted_bytes(provision->plan, store), bound->allocation));
    residence->bytes += allocation_size(bound->allocation);
    return CLDAG_OK;
}

static cldag_status provide(struct provision *provision)
{
    const struct plan *const plan = provision->plan;
    for (size_t i = 0; i < plan->stores.count; i++) {
        const struct store *const store = &plan->stores.items[i];
        if (is_lacking(provision, i) && store->is_paged)
            TRY(evict(provision->residence, provision->bound[i].tenant, demand_of(plan, store),
                      store->is_pinned));
    }
    measure_growth(provision);
    if (provision->is_too_large || !has_room(provision))
        TRY(make_room(provision));
    for (size_t i = 0; i < plan->stores.count; i++)
        if (is_lacking(provision, i) && !plan->stores.items[i].is_paged)
            TRY(grow(provision, i));
    return lodging_provide(provision);
}

cldag_status residence_provide(struct residence *residence, const struct plan *plan,
                               const struct bound_store *bound, uint64_t run)
{
    struct provision provision = {
        residence, &residence->driver->machine.devices[residence->device], plan, bound, run, 0,
        false};
    pthread_mutex_lock(&residence->lock);
    const cldag_status status = provide(&provision);
    pthread_mutex_unlock(&residence->lock);
    return status;
}
