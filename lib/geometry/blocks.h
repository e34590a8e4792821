/* Cuts a box into blocks of a bounded volume, in C order. */
#ifndef CLDAG_GEOMETRY_BLOCKS_H
#define CLDAG_GEOMETRY_BLOCKS_H

#include "geometry/box.h"

/* Each block has `step` indices of `dimension`, one of each outer dimension and all of the inner.
 */
struct blocks {
    struct box whole;
    int dimension;
    int64_t step, count;
};

/* `whole` is not empty. A block has at least one point, whatever the limit. */
static inline struct blocks blocks_of(const struct box *whole, int64_t limit)
{
    int d = 0;
    int64_t lines = 1;
    int64_t inner = box_volume(whole) / box_size(whole, 0);
    for (; inner > limit && d + 1 < DIMENSIONS; inner /= box_size(whole, ++d))
        lines *= box_size(whole, d);
    const int64_t step = max_i64(limit / max_i64(inner, 1), 1);
    return (struct blocks){*whole, d, step, lines * divide_up(box_size(whole, d), step)};
}

static inline struct box blocks_at(const struct blocks *blocks, int64_t index)
{
    struct box block = blocks->whole;
    for (int d = blocks->dimension; d >= 0; d--) {
        const int64_t step = d == blocks->dimension ? blocks->step : 1;
        const int64_t along = divide_up(box_size(&block, d), step);
        block.begin[d] += index % along * step;
        block.end[d] = min_i64(block.begin[d] + step, block.end[d]);
        index /= along;
    }
    return block;
}

#endif
