#include "compile/wait/clocks.h"

#include <string.h>

/* Older clocks are forgotten, which bounds the memory and can only leave a wait that others imply.
 */
enum { CLOCK_LIMIT = 4096 };

struct kept_clock {
    uint32_t first; /* lane */
    ARRAY(moment) span;
};

cldag_status clocks_init(struct clocks *clocks, uint32_t lane_count)
{
    return ALLOCATE(&clocks->in_hand, lane_count);
}

void clocks_free(struct clocks *clocks)
{
    ARRAY_EACH (struct kept_clock, kept, &clocks->kept)
        ARRAY_FREE(&kept->span);
    ARRAY_FREE(&clocks->kept);
    free(clocks->in_hand);
}

void clocks_begin(struct clocks *clocks)
{
    memset(clocks->in_hand + clocks->first, 0, (clocks->end - clocks->first) * sizeof(moment));
    clocks->first = clocks->end = 0;
}

static void widen(struct clocks *clocks, uint32_t first, uint32_t end)
{
    clocks->first = clocks->end == 0 || first < clocks->first ? first : clocks->first;
    clocks->end = end > clocks->end ? end : clocks->end;
}

void clocks_raise(struct clocks *clocks, uint32_t lane, moment then)
{
    widen(clocks, lane, lane + 1);
    clocks->in_hand[lane] = then > clocks->in_hand[lane] ? then : clocks->in_hand[lane];
}

void clocks_merge(struct clocks *clocks, uint32_t number)
{
    if (number == 0 || clocks->count - number >= CLOCK_LIMIT)
        return;
    const struct kept_clock kept = clocks->kept.items[(number - 1) % CLOCK_LIMIT];
    widen(clocks, kept.first, kept.first + (uint32_t)kept.span.count);
    moment *const own = clocks->in_hand + kept.first;
    for (size_t i = 0; i < kept.span.count; i++)
        own[i] = kept.span.items[i] > own[i] ? kept.span.items[i] : own[i];
}

cldag_status clocks_keep(struct clocks *clocks)
{
    if (clocks->count < CLOCK_LIMIT)
        TRY(ARRAY_PUSH(&clocks->kept, (struct kept_clock){}));
    struct kept_clock *const kept = &clocks->kept.items[clocks->count++ % CLOCK_LIMIT];
    const size_t lanes = clocks->end - clocks->first;
    TRY(ARRAY_RESERVE(&kept->span, lanes));
    kept->first = clocks->first;
    kept->span.count = lanes;
    if (lanes > 0)
        memcpy(kept->span.items, clocks->in_hand + clocks->first, lanes * sizeof(moment));
    return CLDAG_OK;
}
