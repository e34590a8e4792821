/* The storage of a region map: sorted, disjoint bands along one dimension, each of which holds a
 * map of the dimensions after it.
 *
 * The spare capacity is a gap that follows insertions and removals, so those of a sweep move no
 * more than the bands that it passes. Reach bands only through band_at. */
#ifndef CLDAG_GEOMETRY_BAND_H
#define CLDAG_GEOMETRY_BAND_H

#include "geometry/region_map.h"

/* A band with no inner bands is flat: it has `value` where all later indices are 0, and zeros
 * elsewhere. So unused dimensions cost nothing. Any other band has a `value` of 0. */
struct band {
    int64_t begin, end;
    uint64_t value;
    struct region_map inner;
};

/* The allocation that a map's `items` point into. */
struct band_block {
    size_t gap; /* the number of bands before the spare slots */
    struct band slots[];
};

static inline struct band_block *band_block_of(const struct region_map *map)
{
    return (void *)((char *)map->bands.items - offsetof(struct band_block, slots));
}

/* A full map has no gap, so one that is only read may point at a lone band. */
static inline struct band *band_at(const struct region_map *map, size_t index)
{
    const size_t spare = map->bands.capacity - map->bands.count;
    return &map->bands.items[spare > 0 && index >= band_block_of(map)->gap ? index + spare : index];
}

static inline bool band_is_flat(const struct band *band)
{
    return band->inner.bands.count == 0;
}

static inline bool band_is_zeros(const struct band *band)
{
    return band_is_flat(band) && band->value == 0;
}

/* Whether a flat band's value is all there is to `box` from `dimension` on. */
static inline bool box_is_flat_from(const struct box *box, int dimension)
{
    for (int d = dimension; d < DIMENSIONS; d++)
        if (box->begin[d] != 0 || box->end[d] != 1)
            return false;
    return true;
}

/* The index of the first band that ends after `position`, or the count. */
size_t band_search(const struct region_map *map, int64_t position);

/* Whether two bands hold the same numbers, wherever they stand. */
bool band_alike(const struct band *a, const struct band *b);

/* Inserts a deep copy of `band`, which may be one of the map's own. Pointers to bands go stale. */
cldag_status band_insert(struct region_map *map, size_t index, const struct band *band);

void band_remove(struct region_map *map, size_t index);

#endif
