/* What the threads of one run tell each other, and how they wait.
 *
 * A command's serial is its place, from 1, in the plan's serial order with the loops unrolled. */
#ifndef CLDAG_RUN_PROGRESS_H
#define CLDAG_RUN_PROGRESS_H

#include "plan/plan.h"

#include <pthread.h>
#include <stdatomic.h>

/* The thread of host functions, numbered after the domains. */
enum { HOST_THREAD = DEVICE_LIMIT };

struct progress {
    _Atomic uint64_t *done; /* the serial up to which each lane has finished */
    /* The tests' results from number `first_kept` on, under the lock. They pile up only while some
     * thread lags, as in a slow host function, which must not hold up an unrelated loop. */
    ARRAY(bool) decisions;
    uint64_t first_kept;
    _Atomic uint64_t decided;
    uint64_t taken[OWN_DEVICE_LIMIT + 1];   /* for each thread's slot */
    uint32_t readers[OWN_DEVICE_LIMIT + 1]; /* the slots of the threads that walk the plan */
    uint32_t reader_count;
    _Atomic uint64_t commands_done;
    atomic_uint running;    /* domains */
    atomic_uint allocating; /* those that do not have their memory yet */
    _Atomic uint64_t changes;
    atomic_uint sleepers;
    atomic_bool has_failed;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

cldag_status progress_init(struct progress *progress, uint32_t device_count,
                           const device_set *domains, bool has_calls);
void progress_destroy(struct progress *progress);

/* Wakes the threads that pause. The next three do so too. */
void progress_announce(struct progress *progress);
void progress_advance(struct progress *progress, uint32_t lane, uint64_t serial, uint64_t commands);
void progress_fail(struct progress *progress);
void progress_leave(struct progress *progress);

/* Tests come one after another, and each thread takes each result in turn, once it is there. */
cldag_status progress_decide(struct progress *progress, bool holds);
bool progress_take_decision(struct progress *progress, uint32_t thread, bool *holds);

/* Lets a little time pass, or less if `changes` is no longer `seen`. Drivers are polled, because
 * their own waits spin a core and cannot watch several events. The pause grows with the time since
 * `*idle_since`, which the caller zeroes whenever it gets on, so it adds only a few percent. An
 * eager caller spins for longer before it sleeps. */
void progress_pause(struct progress *progress, uint64_t seen, bool is_eager, int64_t *idle_since);

/* The same for a thread that no other can wake. */
void pause_alone(int64_t *idle_since);

#endif
