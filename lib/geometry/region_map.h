/* Gives every point of space a number, at first 0. A struct of zeros is such a map.
 *
 * The form is canonical: maps with the same numbers are stored and listed alike, whatever their
 * history. An operation costs the logarithm of the map's size plus the regions that it meets. One
 * that changes the number of regions also moves those between it and the last such change, so a
 * sweep in either direction is linear. */
#ifndef CLDAG_GEOMETRY_REGION_MAP_H
#define CLDAG_GEOMETRY_REGION_MAP_H

#include "base/array.h"
#include "geometry/box.h"

struct region_map {
    ARRAY(struct band) bands;
};

struct region {
    struct box box;
    uint64_t value;
};
typedef ARRAY(struct region) region_list;

/* After a failure the map is still well formed, but the numbers within `box` are unspecified. */
cldag_status region_map_set(struct region_map *map, const struct box *box, uint64_t value);

/* The largest number within `box`; 0 for an empty box. */
uint64_t region_map_max(const struct region_map *map, const struct box *box);

/* Replaces the contents of `list` by disjoint regions that cover `box`, zeros included. Neighbours
 * that are alike within `box` are joined, even where the map differs outside it. */
cldag_status region_map_list(const struct region_map *map, const struct box *box,
                             region_list *list);

bool region_map_equal(const struct region_map *a, const struct region_map *b);

/* Replaces `copy`, which is left as it was on failure. */
cldag_status region_map_copy(struct region_map *copy, const struct region_map *original);

/* Gives `map` the numbers that `source` has within `box`. Failure is as for region_map_set. */
cldag_status region_map_paste(struct region_map *map, const struct region_map *source,
                              const struct box *box);

/* Leaves a map of zeros. */
void region_map_free(struct region_map *map);

/* Frees an array of maps. Accepts NULL. */
void region_maps_free(struct region_map *maps, size_t count);

#endif
