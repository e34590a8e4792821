/* One run as a picture: the latest of the graph that computed longest in a run. */
#ifndef CLDAG_REPORT_PICTURE_H
#define CLDAG_REPORT_PICTURE_H

#include "report/slices.h"

#include <stdio.h>

/* All zeros is that of no runs. */
struct picture {
    uint64_t runs;
    uint64_t run, graph, commands; /* of the one that is shown */
    cldag_status outcome;
    int64_t began;
    struct times times;
    struct profile profile;

    /* A run with too many commands to tell apart is shown in outline, and this time in detail. */
    int64_t begin, end;
    struct slice_list list;
};

cldag_status picture_add(struct picture *picture, struct recording *recording);
void picture_free(struct picture *picture);

static inline bool picture_is_excerpt(const struct picture *picture)
{
    return picture->end - picture->begin < picture->times.whole;
}

/* Arrows within a device would only crowd it. */
bool picture_has_arrow(const struct picture *picture, struct stint from, struct stint to);

/* As SVG. */
void picture_write(const struct picture *picture, const struct machine *machine, FILE *file);

#endif
