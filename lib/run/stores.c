#include "run/stores.h"

#include "run/merged.h"
#include "run/view.h"

static bool is_in_domain(const struct runner *runner, const struct store *store, uint32_t domain)
{
    return store->kind != STORE_HOST && runner_domain(runner, store->device) == domain;
}

static cldag_status take_from_pool(allocation_pool *pool, size_t *taken,
                                   struct allocation **allocation)
{
    if (*taken == pool->count) {
        TRY(ARRAY_RESERVE(pool, pool->count + 1));
        TRY(ALLOCATE(&pool->items[pool->count], 1));
        pool->count++;
    }
    *allocation = pool->items[(*taken)++];
    return CLDAG_OK;
}

/* It only grows, and keeps what it has on failure, since other bindings rely on that. */
static cldag_status grow_on_host(const struct driver *driver, const struct store *store,
                                 struct allocation *allocation)
{
    if (store->bytes <= allocation_size(allocation))
        return CLDAG_OK;
    struct allocation grown;
    TRY(allocation_on_host(driver, store->device, (struct byte_range){0, store->bytes},
                           store->is_pinned, &grown));
    allocation_free(driver, store->device, allocation);
    *allocation = grown;
    return CLDAG_OK;
}

cldag_status bind_stores(struct runner *runner, struct binding *binding, uint32_t domain)
{
    const struct plan *const plan = binding->plan;
    size_t taken[OWN_DEVICE_LIMIT][3] = {{}}; /* from each pool */
    size_t windows = 0;
    for (size_t i = 0; i < plan->stores.count; i++) {
        const struct store *const store = &plan->stores.items[i];
        struct bound_store *const bound = &binding->stores[i];
        windows += store->kind == STORE_WINDOW;
        if (!is_in_domain(runner, store, domain))
            continue;
        struct residence *const residence = &runner->residences[store->device];
        if (store->kind == STORE_SLAB) {
            bound->tenant =
                &runner->tenants_of(plan->buffers.items[store->buffer].handle)[store->device];
            bound->allocation =
                store->is_paged ? &bound->tenant->slab.backing : &bound->tenant->slab.resident;
        } else if (store->kind == STORE_TABLE) {
            bound->allocation = &residence->table;
        } else if (store->kind == STORE_WINDOW) {
            bound->allocation = &binding->windows[windows - 1];
        } else if (store_is_on_host(store)) {
            TRY(take_from_pool(&residence->staging[store->is_pinned],
                               &taken[own_slot(store->device)][1 + store->is_pinned],
                               &bound->allocation));
            TRY(grow_on_host(&runner->driver, store, bound->allocation));
        } else {
            TRY(take_from_pool(&residence->scratch, &taken[own_slot(store->device)][0],
                               &bound->allocation));
        }
    }
    return CLDAG_OK;
}

cldag_status binding_allocate(struct runner *runner, const struct binding *binding, uint32_t domain)
{
    const struct plan *const plan = binding->plan;
    binding->last_batches[domain].kernel = nullptr;
    const struct lodging *lodgings[OWN_DEVICE_LIMIT] = {nullptr};
    device_set lacking = {};
    device_set batching = {};
    device_set lodging = {};
    for (size_t i = 0; i < plan->stores.count; i++) {
        const struct store *const store = &plan->stores.items[i];
        struct tenant *const tenant = binding->stores[i].tenant;
        if (!is_in_domain(runner, store, domain))
            continue;
        if (store->is_lodged && !lodgings[own_slot(store->device)])
            lodgings[own_slot(store->device)] = tenant->lodging;
        if (!store_is_provided(plan, store, &binding->stores[i]) ||
            (store->is_lodged && tenant->lodging != lodgings[own_slot(store->device)]))
            device_set_add(&lacking, store->device);
        if (tenant)
            tenant->last_run = runner->runs;
        if (tenant && (tenant->lodging || store->is_lodged))
            device_set_add(&lodging, store->device);
        if (store->kind == STORE_TABLE)
            device_set_add(&batching, store->device);
    }
    DEVICE_SET_EACH (device, &lacking)
        TRY(residence_provide(&runner->residences[device], plan, binding->stores, runner->runs));
    DEVICE_SET_EACH (device, &lodging) {
        struct residence *const residence = &runner->residences[device];
        if (residence->views_owner == binding->number)
            continue;
        residence->views_owner = 0;
        TRY(residence_open_views(residence, plan, binding->stores,
                                 device_set_has(&batching, device)));
        residence->views_owner = binding->number;
    }
    DEVICE_SET_EACH (device, &batching)
        TRY(merged_write_table(&runner->residences[device], binding));
    for (uint32_t i = 0; binding->windows && i < plan->stores.count; i++)
        if (plan->stores.items[i].kind == STORE_WINDOW &&
            is_in_domain(runner, &plan->stores.items[i], domain))
            window_aim(binding, i);
    return CLDAG_OK;
}
