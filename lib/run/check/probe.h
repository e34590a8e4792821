/* Chooses the sets of a launch's work-items that are tried apart from the rest. */
#ifndef CLDAG_RUN_CHECK_PROBE_H
#define CLDAG_RUN_CHECK_PROBE_H

#include "geometry/box.h"

/* The first few are small, and the likeliest to show a slip. */
enum { PROBE_MIDDLE, PROBE_FIRST_CORNER, PROBE_LAST_CORNER, QUICK_PROBES, THOROUGH_PROBES = 18 };

/* A bit for each probe's number. */
typedef uint32_t probe_set;

static inline probe_set all_probes(int count)
{
    return ((probe_set)1 << count) - 1;
}

/* A box within `items` of whole units, which are work-groups or single work-items. */
struct box probe_at(const struct box *items, const int64_t unit[DIMENSIONS], int number);

#endif
