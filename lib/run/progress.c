#include "run/progress.h"

#include "base/integer.h"

#include <sched.h>
#include <time.h>

enum {
    SECOND = 1000000000,
    SPIN_NANOSECONDS = 300000, /* a sleep overshoots by about 60 µs, so short waits do without */
    LONGEST_PAUSE = 1000000,
    PAUSE_DIVISOR = 64
};

cldag_status progress_init(struct progress *progress)
{
    *progress = (struct progress){.lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_condattr_t attributes;
    if (pthread_condattr_init(&attributes) != 0)
        return FAIL_NO_MEMORY();
    const bool is_made = pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC) == 0 &&
                         pthread_cond_init(&progress->changed, &attributes) == 0;
    pthread_condattr_destroy(&attributes);
    return is_made ? CLDAG_OK : FAIL_NO_MEMORY();
}

void progress_destroy(struct progress *progress)
{
    pthread_cond_destroy(&progress->changed);
    pthread_mutex_destroy(&progress->lock);
}

/* A sleeper counts itself before it looks at `changes`, so one of the two sees the other. */
static void announce(struct progress *progress)
{
    progress->changes++;
    if (progress->sleepers == 0)
        return;
    pthread_mutex_lock(&progress->lock);
    pthread_cond_broadcast(&progress->changed);
    pthread_mutex_unlock(&progress->lock);
}

void progress_advance(struct progress *progress, uint32_t lane, uint64_t serial)
{
    progress->done[lane] = serial;
    announce(progress);
}

void progress_fail(struct progress *progress)
{
    progress->has_failed = true;
    announce(progress);
}

void progress_pause(struct progress *progress, uint64_t seen, int64_t *idle_since)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    const int64_t now = (int64_t)time.tv_sec * SECOND + time.tv_nsec;
    if (*idle_since == 0)
        *idle_since = now;
    if (now - *idle_since < SPIN_NANOSECONDS) {
        sched_yield();
        return;
    }
    const int64_t end = now + min_i64((now - *idle_since) / PAUSE_DIVISOR, LONGEST_PAUSE);
    time = (struct timespec){.tv_sec = (time_t)(end / SECOND), .tv_nsec = (long)(end % SECOND)};
    pthread_mutex_lock(&progress->lock);
    progress->sleepers++;
    if (progress->changes == seen) /* NOLINT(bugprone-spuriously-wake-up-functions): callers loop */
        (void)pthread_cond_timedwait(&progress->changed, &progress->lock, &time);
    progress->sleepers--;
    pthread_mutex_unlock(&progress->lock);
}
