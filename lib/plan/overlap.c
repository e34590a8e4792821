/* Finds which of the user's host arrays share memory. */
#include "plan/plan.h"

#include <string.h>

struct host_array {
    uintptr_t begin, end;
    uint32_t store;
};

static int by_address(const void *a, const void *b)
{
    const struct host_array *const first = a;
    const struct host_array *const second = b;
    if (first->begin != second->begin)
        return first->begin > second->begin ? 1 : -1;
    return (first->store > second->store) - (first->store < second->store);
}

/* Describes the arrays that overlap the first, or one that does, and gives their number. */
static size_t describe_group(struct plan *plan, const struct host_array *arrays, size_t count,
                             bool *has_changed)
{
    struct store *const stores = plan->stores.items;
    const struct store *const first = &stores[arrays->store];
    bool is_exact = true;
    size_t size = 1;
    for (uintptr_t end = arrays->end; size < count && arrays[size].begin < end; size++) {
        is_exact &= arrays[size].begin == arrays->begin &&
                    memcmp(&stores[arrays[size].store].view, &first->view, sizeof first->view) == 0;
        end = arrays[size].end > end ? arrays[size].end : end;
    }
    for (size_t i = 0; i < size; i++) {
        struct overlap *const known = &stores[arrays[i].store].overlap;
        const struct overlap found = {arrays->store, is_exact, arrays[i].begin - arrays->begin};
        *has_changed |= known->first != found.first || known->is_exact != found.is_exact ||
                        known->offset != found.offset;
        *known = found;
    }
    return size;
}

cldag_status plan_find_overlaps(struct plan *plan, bool *has_changed)
{
    struct host_array *arrays;
    TRY(ALLOCATE(&arrays, plan->stores.count));
    size_t count = 0;
    for (uint32_t i = 0; i < plan->stores.count; i++) {
        struct store *const store = &plan->stores.items[i];
        /* Only other ranks have such an array. */
        if (store->kind == STORE_HOST && !store->host)
            store->overlap = (struct overlap){i, true, 0};
        const uintptr_t begin = (uintptr_t)store->host;
        if (store->kind == STORE_HOST && store->bytes > 0 && store->host)
            arrays[count++] = (struct host_array){begin, begin + store->bytes, i};
    }
    qsort(arrays, count, sizeof *arrays, by_address);
    *has_changed = false;
    for (size_t i = 0; i < count;)
        i += describe_group(plan, arrays + i, count - i, has_changed);
    free(arrays);
    return CLDAG_OK;
}
