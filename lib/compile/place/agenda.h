/* When one compute lane is free: after its last task, and in the latest gaps between the others. */
#ifndef CLDAG_COMPILE_PLACE_AGENDA_H
#define CLDAG_COMPILE_PLACE_AGENDA_H

#include "base/integer.h"

#include <stddef.h>

enum { GAP_LIMIT = 32 };

/* In nanoseconds. All zeros is a free lane. */
struct agenda {
    int64_t end;
    size_t gap_count;
    struct gap {
        int64_t begin, end;
    } gaps[GAP_LIMIT]; /* in order */
};

/* The earliest start from `ready` on that has room for `duration`. */
int64_t agenda_find(const struct agenda *agenda, int64_t ready, int64_t duration);

/* Takes a time that agenda_find gave. */
void agenda_book(struct agenda *agenda, int64_t begin, int64_t end);

/* At least 1. Sums of these cannot overflow if they are added by time_after. */
static inline int64_t nanoseconds_of(double seconds)
{
    return seconds < 1e4 ? (int64_t)(seconds * 1e9) + 1 : (int64_t)1e13;
}

/* Later than `time`, even in a schedule that lasts for years. */
static inline int64_t time_after(int64_t time, int64_t duration)
{
    return time + (time < INT64_C(1) << 58 ? duration : 1);
}

#endif
