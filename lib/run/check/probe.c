#include "run/check/probe.h"

#include "base/hash.h"

enum {
    WHOLE = QUICK_PROBES,
    FIRST_HALF, /* two for each dimension */
    FIRST_SCATTERED = FIRST_HALF + 2 * DIMENSIONS
};

struct span {
    int64_t first, count;
};

/* A small probe has both parities each way, yet leaves neighbours outside. Its sizes and its place
 * differ between the dimensions, so that it is not its own mirror image. */
static struct span span_at(int64_t units, int64_t unit, int dimension, int number)
{
    static const int64_t small_items[DIMENSIONS] = {16, 4, 2};
    static const int64_t middle_eighths[DIMENSIONS] = {4, 3, 5};
    const int64_t small = max_i64(min_i64(small_items[dimension] / unit, units / 2), 1);
    if (number == PROBE_MIDDLE)
        return (struct span){(units - small) * middle_eighths[dimension] / 8, small};
    if (number < WHOLE)
        return (struct span){number == PROBE_FIRST_CORNER ? 0 : units - small, small};
    if (number >= FIRST_SCATTERED) {
        const int64_t count = number % 2 ? 1 : small;
        const uint64_t random = hash_number((uint64_t)number, (uint64_t)dimension);
        return (struct span){(int64_t)(random % (uint64_t)(units - count + 1)), count};
    }
    if (number == WHOLE || (number - FIRST_HALF) / 2 != dimension || units == 1)
        return (struct span){0, units};
    return (number - FIRST_HALF) % 2 ? (struct span){units / 2, units - units / 2}
                                     : (struct span){0, units / 2};
}

struct box probe_at(const struct box *items, const int64_t unit[DIMENSIONS], int number)
{
    struct box probe;
    for (int d = 0; d < DIMENSIONS; d++) {
        const struct span span = span_at(box_size(items, d) / unit[d], unit[d], d, number);
        probe.begin[d] = items->begin[d] + span.first * unit[d];
        probe.end[d] = probe.begin[d] + span.count * unit[d];
    }
    return probe;
}
