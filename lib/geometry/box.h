/* Half-open boxes of three dimensions. Unused dimensions come last and span [0, 1).
 *
 * A box of elements is in C order, so dimension 0 is the outermost ("rows"). A box of work-items is
 * in OpenCL's order, so dimension 0 is x. */
#ifndef CLDAG_GEOMETRY_BOX_H
#define CLDAG_GEOMETRY_BOX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { DIMENSIONS = 3 };

/* No buffer has more bytes, and no range more work-items, so products of sizes cannot overflow. */
#define BOX_VOLUME_LIMIT (INT64_C(1) << 48)

struct box {
    int64_t begin[DIMENSIONS], end[DIMENSIONS];
};

static inline int64_t box_size(const struct box *box, int dimension)
{
    return box->end[dimension] - box->begin[dimension];
}

bool box_is_empty(const struct box *box);
int64_t box_volume(const struct box *box); /* 0 if empty */
bool box_equal(const struct box *a, const struct box *b);
bool box_overlaps(const struct box *a, const struct box *b);
struct box box_intersection(const struct box *a, const struct box *b);

/* `box` with one dimension replaced. */
struct box box_slice(const struct box *box, int dimension, int64_t begin, int64_t end);

/* The place of `point` among the elements of `extent`, counted in C order. */
int64_t box_offset(const struct box *extent, const int64_t point[DIMENSIONS]);

#endif
