/* What was seen of one run. It grows with the plan, but not with the number of commands. */
#ifndef CLDAG_REPORT_RECORDING_H
#define CLDAG_REPORT_RECORDING_H

#include "report/occupancy.h"

#include <pthread.h>

/* A list of commands that fills up loses its third quarter, and so keeps the first and the last. */
enum { KEPT_LIMIT = 40000, FIRST_DROPPED = KEPT_LIMIT / 2, DROPPED = KEPT_LIMIT / 4 };

/* The commands that were lost that way, and a time that holds them all. */
struct omission {
    uint64_t commands;
    int64_t begin, end;
};

void omission_add(struct omission *omission, struct omission added);

static inline bool omission_meets(const struct omission *omission, int64_t begin, int64_t end)
{
    return omission->commands > 0 && begin < omission->end && end > omission->begin;
}

struct usage {
    uint64_t count;
    int64_t nanoseconds;
};

struct recording {
    struct observer observer;
    const struct plan *plan;
    bool keeps_spans;

    pthread_mutex_t lock; /* of these, while the run lasts */
    bool lacks_memory;
    uint64_t commands;
    struct usage *usages; /* for each instruction */
    struct occupancy occupancy;
    ARRAY(struct time_span) spans;
    struct omission omission;

    /* The caller sets these. */
    uint64_t graph;      /* its number */
    int64_t prepared_at; /* when planning and building began */
    bool is_replay;      /* its graph has run before */
    cldag_status outcome;
    uint64_t memory[OWN_DEVICE_LIMIT]; /* the bytes that each device held, by own_slot */
};

/* On failure too, the caller calls recording_free. */
cldag_status recording_init(struct recording *recording, const struct plan *plan, bool keeps_spans);
void recording_free(struct recording *recording);

/* Once the run has ended. */
cldag_status recording_finish(struct recording *recording);

#endif
