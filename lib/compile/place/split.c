#include "compile/place/split.h"

#include "compile/group.h"

struct splitter {
    struct cutter *cutter;
    const struct shares *shares;
    part_list *parts;
};

/* Appends slices of `items` along one dimension, for the first of `devices`. */
static cldag_status slice(const struct splitter *splitter, const struct box *items, int dimension,
                          const device_set *devices)
{
    const int64_t unit = cut_unit(splitter->cutter->task, items, dimension);
    const int64_t begin = items->begin[dimension];
    const int64_t units = box_size(items, dimension) / unit;
    const double *const weights = splitter->shares->weights;
    int64_t later = 0;
    double later_weight = 0;
    DEVICE_SET_EACH (device, devices) {
        if (later == units)
            break;
        later++;
        later_weight += weights[device];
    }

    const double units_per_weight = (double)units / later_weight;
    struct cut_search search = {items, dimension, begin};
    for (uint32_t device = device_set_next(devices, 0); later-- > 0;
         device = device_set_next(devices, device + 1)) {
        later_weight -= weights[device];
        int64_t cut = items->end[dimension];
        if (later > 0) {
            const int64_t left = (int64_t)(later_weight * units_per_weight + 0.5);
            cut = begin +
                  unit * clamp_i64(units - left, (search.floor - begin) / unit + 1, units - later);
            TRY(find_cut(splitter->cutter, &search, &cut));
        }
        if (cut == NO_CUT)
            continue;
        TRY(ARRAY_PUSH(splitter->parts,
                       (struct part){device, box_slice(items, dimension, search.floor, cut)}));
        search.floor = cut;
    }
    return CLDAG_OK;
}

/* Cuts each part again along another dimension, to give the idle devices work. */
static cldag_status subdivide(const struct splitter *splitter, int dimension)
{
    part_list *const parts = splitter->parts;
    device_set idle = splitter->shares->devices;
    ARRAY_EACH (const struct part, part, parts)
        device_set_remove(&idle, part->device);
    for (size_t remaining = parts->count; remaining > 0 && !device_set_is_empty(&idle);
         remaining--) {
        const struct part whole = parts->items[remaining - 1];
        device_set helpers = device_set_of(whole.device);
        uint32_t helper = device_set_next(&idle, 0);
        for (size_t n = (device_set_count(&idle) + remaining - 1) / remaining; n > 0; n--) {
            device_set_add(&helpers, helper);
            helper = device_set_next(&idle, helper + 1);
        }
        const size_t first = parts->count;
        TRY(slice(splitter, &whole.items, dimension, &helpers));
        device_set_add(&idle, whole.device);
        for (size_t i = first; i < parts->count; i++)
            device_set_remove(&idle, parts->items[i].device);
        parts->items[remaining - 1] = parts->items[--parts->count];
    }
    return CLDAG_OK;
}

cldag_status split_task(struct cutter *cutter, const struct dimension_order *order,
                        const struct shares *shares, part_list *parts)
{
    const struct splitter splitter = {cutter, shares, parts};
    const struct box *const range = cutter->task->range;
    for (int i = 0; i < order->count; i++) {
        parts->count = 0;
        TRY(slice(&splitter, range, order->dimensions[i], &shares->devices));
        if (parts->count == device_set_count(&shares->devices))
            return CLDAG_OK;
    }
    parts->count = 0;
    TRY(ARRAY_PUSH(parts, (struct part){device_set_next(&shares->devices, 0), *range}));
    for (int i = 0; i < order->count; i++)
        TRY(subdivide(&splitter, order->dimensions[i]));
    return CLDAG_OK;
}
