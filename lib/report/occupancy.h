/* Works out from a run's spans how long each device was busy, and how long devices were busy
 * together. It keeps only the latest spans, so its memory does not depend on the run's length. */
#ifndef CLDAG_REPORT_OCCUPANCY_H
#define CLDAG_REPORT_OCCUPANCY_H

#include "report/label.h"

/* In nanoseconds. Time in which several lanes of a device work counts once. Here and below, a
 * device is known by its own_slot. */
struct times {
    int64_t whole;
    int64_t computing[OWN_DEVICE_LIMIT], copying[OWN_DEVICE_LIMIT];
    int64_t together[OWN_DEVICE_LIMIT + 1]; /* by the number of devices that compute */
    int64_t instead[ACTIVITIES];            /* while none does, by the first kind that goes on */
    /* Of commands that outlasted so many others that their start had been forgotten. It counts in
     * `computing` and `copying` alone. */
    int64_t late;
};

void times_add(struct times *sum, const struct times *added);

/* The time in which at least `count` devices compute. */
int64_t times_together(const struct times *times, uint32_t count);

enum { BIN_COUNT = 256 };

/* How much of each stretch of the run each device computed. The stretches grow with the run. */
struct profile {
    int64_t bin_width;
    int64_t (*bins)[BIN_COUNT]; /* for each device */
};

struct occupancy {
    struct times times;
    struct profile profile;
    uint32_t device_count;

    ARRAY(struct change) changes; /* that are not swept yet */
    int64_t swept;                /* up to when, from the start of the run */
    uint32_t open[ACTIVITIES][OWN_DEVICE_LIMIT];
    device_set busy[ACTIVITIES];
};

/* On failure too, the caller calls occupancy_free. */
cldag_status occupancy_init(struct occupancy *occupancy, uint32_t device_count);
void occupancy_free(struct occupancy *occupancy);

/* Times count from the start of the run. */
cldag_status occupancy_add(struct occupancy *occupancy, enum activity activity, uint32_t device,
                           int64_t begin, int64_t end);
void occupancy_finish(struct occupancy *occupancy, int64_t end);

#endif
