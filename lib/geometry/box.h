/* Half-open boxes of three dimensions. Unused dimensions come last and span [0, 1).
 *
 * A box of elements is in C order, so dimension 0 is the outermost ("rows"). A box of work-items is
 * in OpenCL's order, so dimension 0 is x. */
#ifndef CLDAG_GEOMETRY_BOX_H
#define CLDAG_GEOMETRY_BOX_H

#include "base/integer.h"

#include <stddef.h>
#include <stdint.h>

enum { DIMENSIONS = 3 };

/* No buffer has more bytes, and no range more work-items, so products of sizes cannot overflow. */
constexpr int64_t BOX_VOLUME_LIMIT = INT64_C(1) << 48;

struct box {
    int64_t begin[DIMENSIONS], end[DIMENSIONS];
};

static inline int64_t box_size(const struct box *box, int dimension)
{
    return box->end[dimension] - box->begin[dimension];
}

static inline bool box_is_empty(const struct box *box)
{
    for (int d = 0; d < DIMENSIONS; d++)
        if (box->end[d] <= box->begin[d])
            return true;
    return false;
}

/* 0 if empty. */
static inline int64_t box_volume(const struct box *box)
{
    return box_is_empty(box) ? 0 : box_size(box, 0) * box_size(box, 1) * box_size(box, 2);
}

/* Compares corners, so two empty boxes may differ. */
static inline bool box_equal(const struct box *a, const struct box *b)
{
    for (int d = 0; d < DIMENSIONS; d++)
        if (a->begin[d] != b->begin[d] || a->end[d] != b->end[d])
            return false;
    return true;
}

/* No size of the result is negative. */
static inline struct box box_intersection(const struct box *a, const struct box *b)
{
    struct box both;
    for (int d = 0; d < DIMENSIONS; d++) {
        both.begin[d] = max_i64(a->begin[d], b->begin[d]);
        both.end[d] = max_i64(both.begin[d], min_i64(a->end[d], b->end[d]));
    }
    return both;
}

static inline bool box_overlaps(const struct box *a, const struct box *b)
{
    for (int d = 0; d < DIMENSIONS; d++)
        if (min_i64(a->end[d], b->end[d]) <= max_i64(a->begin[d], b->begin[d]))
            return false;
    return true;
}

/* `box` with one dimension replaced. Without a variable subscript, it can stay in registers. */
static inline struct box box_slice(const struct box *box, int dimension, int64_t begin, int64_t end)
{
    struct box slice;
#pragma GCC unroll 3
    for (int d = 0; d < DIMENSIONS; d++) {
        slice.begin[d] = d == dimension ? begin : box->begin[d];
        slice.end[d] = d == dimension ? end : box->end[d];
    }
    return slice;
}

/* The smallest box that holds both, either of which may be empty. */
static inline struct box box_hull(const struct box *a, const struct box *b)
{
    if (box_is_empty(a) || box_is_empty(b))
        return box_is_empty(a) ? *b : *a;
    struct box hull;
    for (int d = 0; d < DIMENSIONS; d++) {
        hull.begin[d] = min_i64(a->begin[d], b->begin[d]);
        hull.end[d] = max_i64(a->end[d], b->end[d]);
    }
    return hull;
}

static inline bool box_contains(const struct box *outer, const struct box *inner)
{
    for (int d = 0; d < DIMENSIONS; d++)
        if (inner->begin[d] < outer->begin[d] || inner->end[d] > outer->end[d])
            return false;
    return true;
}

/* The place of `point` among the elements of `extent`, counted in C order. */
static inline int64_t box_offset(const struct box *extent, const int64_t point[DIMENSIONS])
{
    int64_t offset = 0;
    for (int d = 0; d < DIMENSIONS; d++)
        offset = offset * box_size(extent, d) + (point[d] - extent->begin[d]);
    return offset;
}

#endif
