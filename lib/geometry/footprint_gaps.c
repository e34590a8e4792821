#include "base/integer.h"
#include "geometry/footprint_form.h"

#include <string.h>

enum { LONGEST_PERIOD = 1 << 16 };

static bool joins_next(const struct bracket *bracket, int64_t id)
{
    const int64_t low = bound_at(&bracket->low, id);
    const int64_t high = bound_at(&bracket->high, id);
    const int64_t next_low = bound_at(&bracket->low, id + 1);
    const int64_t next_high = bound_at(&bracket->high, id + 1);
    return low <= high && next_low <= next_high && next_low <= high + 1 && low <= next_high + 1;
}

/* The distance between neighbours is a line plus something periodic, so it is widest within one
 * period of either end. */
static bool is_seamless(const struct bracket *bracket, int64_t ids)
{
    const struct bound *const low = &bracket->low;
    const struct bound *const high = &bracket->high;
    if (memcmp(low, high, sizeof *low) == 0)
        return max_i64(low->scale, -low->scale) <= low->divisor;
    if (low->divisor > LONGEST_PERIOD / (low->divisor == high->divisor ? 1 : high->divisor))
        return false;
    const int64_t period = low->divisor * (low->divisor == high->divisor ? 1 : high->divisor);
    const int64_t first = max_i64(bracket->live.begin, 0);
    const int64_t last = min_i64(bracket->live.end, ids) - 1;
    for (int64_t i = 0; i < period && first + i < last; i++)
        if (!joins_next(bracket, first + i) || !joins_next(bracket, last - 1 - i))
            return false;
    return true;
}

/* An id that moves along two dimensions draws a diagonal. */
static bool term_has_gaps(const struct footprint *footprint, const struct bracket *term)
{
    bool is_used[DIMENSIONS] = {false};
    for (int d = 0; d < footprint->dimensions; d++) {
        const int along = term[d].id.dimension;
        const int64_t ids = footprint->range_size[along];
        if ((term[d].low.scale == 0 && term[d].high.scale == 0) || ids <= 1)
            continue;
        if (is_used[along] || !is_seamless(&term[d], ids))
            return true;
        is_used[along] = true;
    }
    return false;
}

bool footprint_has_gaps(const struct footprint *footprint)
{
    for (int i = 0; i < footprint->bracket_count; i += footprint->dimensions)
        if (term_has_gaps(footprint, &footprint->brackets[i]))
            return true;
    return false;
}
