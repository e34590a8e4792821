#include "compile/conflict.h"

static struct box byte_box(size_t begin, size_t bytes)
{
    return (struct box){{(int64_t)begin}, {(int64_t)(begin + bytes), 1, 1}};
}

void locate_access(const struct plan *plan, struct access *access)
{
    const struct store *const store = &plan->stores.items[access->store];
    if (store->kind == STORE_SCRATCH || store->kind == STORE_STAGING)
        access->box = byte_box(0, 1);
    if (store->kind == STORE_WINDOW) {
        access->box = byte_box(store->offset, store->bytes);
        access->store = store->arena;
    }
    if (store->kind != STORE_HOST)
        return;
    access->store = store->overlap.first;
    if (!store->overlap.is_exact) {
        const struct stride_pattern pattern =
            stride_pattern_of(&store->view, &store->view, &access->box);
        access->box =
            byte_box(store->overlap.offset + pattern.offset, stride_pattern_span(&pattern));
    }
}
