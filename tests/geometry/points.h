/* Visits and draws boxes point by point, for brute-force models. */
#ifndef CLDAG_TESTS_GEOMETRY_POINTS_H
#define CLDAG_TESTS_GEOMETRY_POINTS_H

#include "geometry/box.h"
#include "support/random.h"

/* The point at an offset below the volume of `box`, as a box of its own. */
static inline struct box point_at(const struct box *box, int64_t offset)
{
    struct box point;
    for (int d = DIMENSIONS - 1; d >= 0; d--) {
        point.begin[d] = box->begin[d] + offset % box_size(box, d);
        point.end[d] = point.begin[d] + 1;
        offset /= box_size(box, d);
    }
    return point;
}

/* A box that is not empty. */
static inline struct box random_box(uint64_t *seed, const struct box *within)
{
    struct box box;
    for (int d = 0; d < DIMENSIONS; d++) {
        box.begin[d] = random_between(seed, (int)within->begin[d], (int)within->end[d] - 1);
        box.end[d] = random_between(seed, (int)box.begin[d] + 1, (int)within->end[d]);
    }
    return box;
}

#endif
