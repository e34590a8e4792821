#include "plan/plan.h"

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
    ARRAY_FREE(&plan->arguments);
    ARRAY_FREE(&plan->instructions);
    ARRAY_FREE(&plan->waits);
    for (size_t i = 0; i < plan->owned.count; i++)
        free(plan->owned.items[i]);
    ARRAY_FREE(&plan->owned);
}

void plan_maps_free(const struct plan *plan, struct region_map *maps)
{
    for (size_t i = 0; maps && i < plan->buffers.count; i++)
        region_map_free(&maps[i]);
    free(maps);
}

struct array_view plan_view(const struct plan *plan, uint32_t store, uint32_t buffer,
                            const struct box *box)
{
    const enum store_kind kind = plan->stores.items[store].kind;
    const struct plan_buffer *const whole = &plan->buffers.items[buffer];
    if (kind == STORE_HOST)
        return plan->stores.items[store].view;
    return array_view_of(kind == STORE_SLAB || kind == STORE_MIRROR ? &whole->extent : box,
                         whole->element_size);
}
