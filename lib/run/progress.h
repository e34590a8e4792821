/* What the threads of one run tell each other, and how they wait.
 *
 * A command's serial is its place, from 1, in the plan's serial order with the loops unrolled. */
#ifndef CLDAG_RUN_PROGRESS_H
#define CLDAG_RUN_PROGRESS_H

#include "plan/plan.h"

#include <pthread.h>
#include <stdatomic.h>

struct progress {
    _Atomic uint64_t done[LANE_LIMIT]; /* the serial up to which each lane has finished */
    _Atomic uint64_t changes;
    atomic_uint sleepers;
    atomic_bool has_failed;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

cldag_status progress_init(struct progress *progress);
void progress_destroy(struct progress *progress);

void progress_advance(struct progress *progress, uint32_t lane, uint64_t serial);
void progress_fail(struct progress *progress);

/* Lets a little time pass, or less if `changes` is no longer `seen`. Drivers are polled, because
 * their own waits spin a core and cannot watch several events. The pause grows with the time since
 * `*idle_since`, which the caller zeroes whenever it gets on, so it adds only a few percent. */
void progress_pause(struct progress *progress, uint64_t seen, int64_t *idle_since);

#endif
