#include "geometry/band.h"

#include <string.h>

size_t band_search(const struct region_map *map, int64_t position)
{
    size_t low = 0;
    size_t high = map->bands.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (band_at(map, middle)->end > position)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

bool band_alike(const struct band *a, const struct band *b)
{
    return a->value == b->value && region_map_equal(&a->inner, &b->inner);
}

static void move_gap(struct region_map *map, size_t index)
{
    struct band_block *const block = band_block_of(map);
    struct band *const slots = block->slots;
    const size_t spare = map->bands.capacity - map->bands.count;
    const size_t gap = block->gap;
    if (spare > 0 && index < gap)
        memmove(slots + index + spare, slots + index, (gap - index) * sizeof *slots);
    if (spare > 0 && index > gap)
        memmove(slots + gap, slots + gap + spare, (index - gap) * sizeof *slots);
    block->gap = index;
}

/* The map must be full, so that the new slots are the whole gap. */
static cldag_status grow(struct region_map *map, size_t capacity)
{
    struct band_block *const block = realloc(map->bands.items ? band_block_of(map) : nullptr,
                                             sizeof *block + capacity * sizeof *block->slots);
    if (!block)
        return FAIL_NO_MEMORY();
    block->gap = map->bands.count;
    map->bands.items = block->slots;
    map->bands.capacity = capacity;
    return CLDAG_OK;
}

cldag_status band_insert(struct region_map *map, size_t index, const struct band *band)
{
    const size_t count = map->bands.count;
    struct band copy = {.begin = band->begin, .end = band->end, .value = band->value};
    TRY(region_map_copy(&copy.inner, &band->inner));
    if (count == map->bands.capacity && grow(map, count > 0 ? 2 * count : 1) != CLDAG_OK) {
        region_map_free(&copy.inner);
        return CLDAG_ERROR_MEMORY;
    }
    move_gap(map, index);
    map->bands.items[index] = copy;
    band_block_of(map)->gap++;
    map->bands.count++;
    return CLDAG_OK;
}

void band_remove(struct region_map *map, size_t index)
{
    region_map_free(&band_at(map, index)->inner);
    move_gap(map, index);
    if (--map->bands.count == 0)
        region_map_free(map);
}

bool region_map_equal(const struct region_map *a, const struct region_map *b)
{
    if (a->bands.count != b->bands.count)
        return false;
    for (size_t i = 0; i < a->bands.count; i++) {
        const struct band *const first = band_at(a, i);
        const struct band *const second = band_at(b, i);
        if (first->begin != second->begin || first->end != second->end ||
            !band_alike(first, second))
            return false;
    }
    return true;
}

cldag_status region_map_copy(struct region_map *copy, const struct region_map *original)
{
    const size_t count = original->bands.count;
    struct region_map fresh = {};
    cldag_status status = count > 0 ? grow(&fresh, count) : CLDAG_OK;
    for (size_t i = 0; i < count && status == CLDAG_OK; i++)
        status = band_insert(&fresh, i, band_at(original, i));
    if (status != CLDAG_OK) {
        region_map_free(&fresh);
        return status;
    }
    region_map_free(copy);
    *copy = fresh;
    return CLDAG_OK;
}

void region_map_free(struct region_map *map)
{
    if (!map->bands.items)
        return;
    for (size_t i = 0; i < map->bands.count; i++)
        region_map_free(&band_at(map, i)->inner);
    free(band_block_of(map));
    *map = (struct region_map){};
}

void region_maps_free(struct region_map *maps, size_t count)
{
    for (size_t i = 0; maps && i < count; i++)
        region_map_free(&maps[i]);
    free(maps);
}
