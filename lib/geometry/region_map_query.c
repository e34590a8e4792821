/* Reads the numbers that a region map has within a box. */
#include "geometry/band.h"

static bool holds_origin_from(const struct box *box, int dimension)
{
    for (int d = dimension; d < DIMENSIONS; d++)
        if (box->begin[d] > 0 || box->end[d] <= 0)
            return false;
    return true;
}

static uint64_t max_of_bands(const struct region_map *map, const struct box *box, int dimension)
{
    const bool meets_flat_values = holds_origin_from(box, dimension + 1);
    uint64_t largest = 0;
    for (size_t i = band_search(map, box->begin[dimension]); i < map->bands.count; i++) {
        const struct band *const band = band_at(map, i);
        if (band->begin >= box->end[dimension])
            break;
        uint64_t value = meets_flat_values ? band->value : 0;
        if (dimension + 1 < DIMENSIONS && !band_is_flat(band))
            value = max_of_bands(&band->inner, box, dimension + 1);
        if (value > largest)
            largest = value;
    }
    return largest;
}

uint64_t region_map_max(const struct region_map *map, const struct box *box)
{
    return box_is_empty(box) ? 0 : max_of_bands(map, box, 0);
}

static cldag_status list_bands(const struct region_map *map, const struct box *box, int dimension,
                               region_list *list);

/* `box` lies within `band`, whose own dimension is the one before `dimension`. */
static cldag_status list_inside(const struct band *band, const struct box *box, int dimension,
                                region_list *list)
{
    if (dimension == DIMENSIONS || band_is_zeros(band) ||
        (band_is_flat(band) && box_is_flat_from(box, dimension)))
        return ARRAY_PUSH(list, (struct region){*box, band->value});
    struct band origin = {.end = 1, .value = band->value};
    const struct region_map unflattened = {{&origin, 1, 1}};
    return list_bands(band_is_flat(band) ? &unflattened : &band->inner, box, dimension, list);
}

/* The list ends in two neighbouring layers along `dimension`, which start at `earlier` and `later`.
 * If they are alike, stretches the first over the second. */
static bool join_layers(region_list *list, size_t earlier, size_t later, int dimension)
{
    const size_t count = later - earlier;
    if (count != list->count - later)
        return false;
    struct region *const first = &list->items[earlier];
    const struct region *const second = &list->items[later];
    for (size_t i = 0; i < count; i++) {
        const struct box moved = box_slice(&first[i].box, dimension, second->box.begin[dimension],
                                           second->box.end[dimension]);
        if (first[i].value != second[i].value || !box_equal(&moved, &second[i].box))
            return false;
    }
    for (size_t i = 0; i < count; i++)
        first[i].box.end[dimension] = second->box.end[dimension];
    list->count = later;
    return true;
}

static cldag_status list_bands(const struct region_map *map, const struct box *box, int dimension,
                               region_list *list)
{
    const int64_t end = box->end[dimension];
    size_t index = band_search(map, box->begin[dimension]);
    size_t earlier = list->count;
    for (int64_t position = box->begin[dimension]; position < end;) {
        const int64_t next = index < map->bands.count ? band_at(map, index)->begin : end;
        const struct band zeros = {.begin = position, .end = next};
        const struct band *const band = next > position ? &zeros : band_at(map, index++);
        const struct box layer = box_slice(box, dimension, position, min_i64(band->end, end));
        const size_t later = list->count;
        TRY(list_inside(band, &layer, dimension + 1, list));
        if (!join_layers(list, earlier, later, dimension))
            earlier = later;
        position = band->end;
    }
    return CLDAG_OK;
}

cldag_status region_map_list(const struct region_map *map, const struct box *box, region_list *list)
{
    list->count = 0;
    return box_is_empty(box) ? CLDAG_OK : list_bands(map, box, 0, list);
}
