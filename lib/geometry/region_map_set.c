/* Changes a region map and keeps it canonical: no band is all zeros, no two that touch are alike,
 * and a band that can be flat is. */
#include "geometry/band.h"

static cldag_status set_bands(struct region_map *map, const struct box *box, int dimension,
                              uint64_t value);

static cldag_status unflatten(struct band *band)
{
    if (band->value != 0)
        TRY(band_insert(&band->inner, 0, &(struct band){.end = 1, .value = band->value}));
    band->value = 0;
    return CLDAG_OK;
}

static void flatten(struct band *band)
{
    if (band->inner.bands.count != 1)
        return;
    const struct band *const only = band_at(&band->inner, 0);
    if (only->begin == 0 && only->end == 1 && band_is_flat(only)) {
        band->value = only->value;
        region_map_free(&band->inner);
    }
}

/* Sets the part of `box` that lies in a band, whose own dimension is the one before `dimension`. */
static cldag_status set_inside(struct band *band, const struct box *box, int dimension,
                               uint64_t value)
{
    if (dimension == DIMENSIONS || (band_is_flat(band) && box_is_flat_from(box, dimension))) {
        band->value = value;
        return CLDAG_OK;
    }
    TRY(unflatten(band));
    const cldag_status status = set_bands(&band->inner, box, dimension, value);
    flatten(band);
    return status;
}

static cldag_status split(struct region_map *map, size_t index, int64_t position)
{
    TRY(band_insert(map, index + 1, band_at(map, index)));
    band_at(map, index)->end = position;
    band_at(map, index + 1)->begin = position;
    return CLDAG_OK;
}

/* Given the first band that ends after `begin`, makes `*index` a band that starts at `begin` and
 * stops at or before `end`. */
static cldag_status isolate(struct region_map *map, size_t *index, int64_t begin, int64_t end)
{
    const int64_t next = *index < map->bands.count ? band_at(map, *index)->begin : end;
    if (next > begin)
        return band_insert(map, *index, &(struct band){.begin = begin, .end = min_i64(next, end)});
    if (next < begin) {
        TRY(split(map, *index, begin));
        ++*index;
    }
    return band_at(map, *index)->end > end ? split(map, *index, end) : CLDAG_OK;
}

/* Drops a band of zeros, and joins any other to the one before it if they are alike. */
static bool absorb(struct region_map *map, size_t index)
{
    const struct band *const band = band_at(map, index);
    if (!band_is_zeros(band)) {
        struct band *const before = index > 0 ? band_at(map, index - 1) : nullptr;
        if (!before || before->end != band->begin || !band_alike(before, band))
            return false;
        before->end = band->end;
    }
    band_remove(map, index);
    return true;
}

static cldag_status set_bands(struct region_map *map, const struct box *box, int dimension,
                              uint64_t value)
{
    if (value == 0 && map->bands.count == 0)
        return CLDAG_OK;
    const int64_t end = box->end[dimension];
    int64_t position = box->begin[dimension];
    size_t index = band_search(map, position);
    cldag_status status = CLDAG_OK;
    while (position < end && status == CLDAG_OK) {
        status = isolate(map, &index, position, end);
        if (status != CLDAG_OK)
            break;
        struct band *const band = band_at(map, index);
        position = band->end;
        status = set_inside(band, box, dimension + 1, value);
        if (!absorb(map, index))
            index++;
    }
    if (index < map->bands.count)
        (void)absorb(map, index);
    return status;
}

cldag_status region_map_set(struct region_map *map, const struct box *box, uint64_t value)
{
    return box_is_empty(box) ? CLDAG_OK : set_bands(map, box, 0, value);
}

cldag_status region_map_paste(struct region_map *map, const struct region_map *source,
                              const struct box *box)
{
    region_list regions = {};
    cldag_status status = region_map_list(source, box, &regions);
    for (size_t i = 0; status == CLDAG_OK && i < regions.count; i++)
        status = region_map_set(map, &regions.items[i].box, regions.items[i].value);
    ARRAY_FREE(&regions);
    return status;
}
