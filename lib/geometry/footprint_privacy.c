#include "geometry/footprint_form.h"

#include <stdlib.h>

/* Whether each id has a stretch of indices to itself, which holds all that both brackets give it.
 */
static bool separates_ids(const struct bracket *a, const struct bracket *b, int dimension)
{
    const struct bound *const bounds[] = {&a->low, &a->high, &b->low, &b->high};
    int64_t least = INT64_MAX;
    int64_t most = INT64_MIN;
    for (size_t i = 0; i < sizeof bounds / sizeof(void *); i++) {
        if (bound_divides(bounds[i]) || bounds[i]->scale != a->low.scale)
            return false;
        least = min_i64(least, bounds[i]->offset);
        most = max_i64(most, bounds[i]->offset);
    }
    return a->edge == EDGE_DROP && b->edge == EDGE_DROP && a->id.dimension == dimension &&
           b->id.dimension == dimension && a->id.of_group == b->id.of_group &&
           most - least < llabs(a->low.scale);
}

enum privacy footprints_privacy(const struct footprint *a, const struct footprint *b, unsigned lone,
                                unsigned one_group)
{
    const bool have_one_term =
        a->bracket_count == a->dimensions && b->bracket_count == b->dimensions;
    enum privacy privacy = PRIVATE_TO_ITEMS;
    for (int along = 0; along < DIMENSIONS; along++) {
        enum privacy best = lone >> along & 1        ? PRIVATE_TO_ITEMS
                            : one_group >> along & 1 ? PRIVATE_TO_GROUPS
                                                     : PRIVATE_TO_NONE;
        for (int d = 0; have_one_term && d < a->dimensions && best != PRIVATE_TO_ITEMS; d++)
            if (separates_ids(&a->brackets[d], &b->brackets[d], along))
                best = a->brackets[d].id.of_group ? PRIVATE_TO_GROUPS : PRIVATE_TO_ITEMS;
        privacy = best < privacy ? best : privacy;
    }
    return privacy;
}
