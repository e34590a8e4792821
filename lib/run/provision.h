/* What the halves of residence_provide share. The caller holds the residence's lock. */
#ifndef CLDAG_RUN_PROVISION_H
#define CLDAG_RUN_PROVISION_H

#include "run/residence.h"

struct provision {
    struct residence *residence;
    const struct device *device;
    const struct plan *plan;
    const struct bound_store *bound;
    uint64_t run;
    uint64_t growth; /* what is to be allocated, before what that replaces is freed */
    bool is_too_large;
};

/* NULL for a store of another device. */
static inline const struct store *own_store(const struct provision *provision, size_t index)
{
    const struct store *const store = &provision->plan->stores.items[index];
    return store->kind != STORE_HOST && store->device == provision->residence->device ? store
                                                                                      : nullptr;
}

/* Every change to a tenant's slab stands between these two. A lodging counts as a whole. The second
 * gives `status` back. */
void tenant_check_out(struct residence *residence, struct tenant *tenant);
cldag_status tenant_check_in(struct residence *residence, struct tenant *tenant,
                             cldag_status status);

/* Frees the lodging, which may be NULL, once its last tenant has left. */
void lodging_leave(struct residence *residence, struct lodging *lodging);

/* The bytes of a new lodging for the plan's lodged slabs, or 0 if they have one together. */
size_t lodging_lacking(const struct provision *provision);
cldag_status lodging_provide(struct provision *provision);

#endif
