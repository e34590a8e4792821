#include "reach.h"

#include <inttypes.h>
#include <stdio.h>

/* How far some indices fall short of where they were expected, and how far they go beyond. */
struct margins {
    int64_t before, after;
};

static void widen(struct margins *margins, int64_t index, int64_t expected)
{
    if (expected - index > margins->before)
        margins->before = expected - index;
    if (index - expected > margins->after)
        margins->after = index - expected;
}

struct reach reach_of(const struct system *system)
{
    const int64_t rows = (int64_t)system->rows, entries = (int64_t)system->entries;
    struct margins envelope = {}, band = {};
    for (int64_t i = 0; i < rows; i++) {
        widen(&envelope, system->offsets[i], entries * i / rows);
        for (size_t entry = system->offsets[i]; entry < system->offsets[i + 1]; entry++)
            widen(&band, system->columns[entry], i);
    }

    struct reach reach;
    snprintf(reach.entries, sizeof reach.entries,
             "[%zu*x/%zu-%" PRId64 "..%zu*(x+1)/%zu+%" PRId64 "-1]", system->entries, system->rows,
             envelope.before, system->entries, system->rows, envelope.after);
    snprintf(reach.vector, sizeof reach.vector, "[x-%" PRId64 "..x+%" PRId64 "]", band.before,
             band.after);
    return reach;
}
