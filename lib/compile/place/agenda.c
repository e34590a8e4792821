#include "compile/place/agenda.h"

#include <string.h>

/* A shorter gap would take the place of a useful one. */
enum { SHORTEST_GAP = 1000 };

/* The first gap that ends after `time`, or their count. */
static size_t gap_after(const struct agenda *agenda, int64_t time)
{
    size_t index = agenda->gap_count;
    while (index > 0 && agenda->gaps[index - 1].end > time)
        index--;
    return index;
}

int64_t agenda_find(const struct agenda *agenda, int64_t ready, int64_t duration)
{
    for (size_t i = gap_after(agenda, ready); i < agenda->gap_count; i++) {
        const int64_t start = max_i64(ready, agenda->gaps[i].begin);
        if (start + duration <= agenda->gaps[i].end)
            return start;
    }
    return max_i64(ready, agenda->end);
}

static void remove_gap(struct agenda *agenda, size_t index)
{
    struct gap *const gap = &agenda->gaps[index];
    memmove(gap, gap + 1, (--agenda->gap_count - index) * sizeof *gap);
}

static void add_gap(struct agenda *agenda, struct gap added)
{
    if (added.end - added.begin < SHORTEST_GAP)
        return;
    if (agenda->gap_count == GAP_LIMIT)
        remove_gap(agenda, 0);
    const size_t index = gap_after(agenda, added.begin);
    struct gap *const gap = &agenda->gaps[index];
    memmove(gap + 1, gap, (agenda->gap_count++ - index) * sizeof *gap);
    *gap = added;
}

void agenda_book(struct agenda *agenda, int64_t begin, int64_t end)
{
    const size_t index = gap_after(agenda, begin);
    struct gap taken = {agenda->end, end};
    if (index < agenda->gap_count) {
        taken = agenda->gaps[index];
        remove_gap(agenda, index);
    }
    add_gap(agenda, (struct gap){taken.begin, begin});
    add_gap(agenda, (struct gap){end, taken.end});
    agenda->end = max_i64(agenda->end, end);
}
