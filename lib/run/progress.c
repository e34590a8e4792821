#include "run/progress.h"

#include "base/clock.h"
#include "base/integer.h"

#include <sched.h>
#include <string.h>

enum {
    /* A sleep overshoots by about 60 µs, so short waits do without. */
    SPIN_NANOSECONDS = 300000,
    EAGER_SPIN_NANOSECONDS = 2500000,
    LONGEST_PAUSE = 1000000,
    PAUSE_DIVISOR = 64
};

static uint32_t thread_slot(uint32_t thread)
{
    return thread == HOST_THREAD ? OWN_DEVICE_LIMIT : own_slot(thread);
}

cldag_status progress_init(struct progress *progress, uint32_t device_count,
                           const device_set *domains, bool has_calls)
{
    *progress = (struct progress){.running = device_set_count(domains),
                                  .allocating = device_set_count(domains),
                                  .lock = PTHREAD_MUTEX_INITIALIZER};
    DEVICE_SET_EACH (domain, domains)
        progress->readers[progress->reader_count++] = thread_slot(domain);
    if (has_calls)
        progress->readers[progress->reader_count++] = thread_slot(HOST_THREAD);
    pthread_condattr_t attributes;
    if (pthread_condattr_init(&attributes) != 0)
        return FAIL_NO_MEMORY();
    const bool is_made = pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC) == 0 &&
                         pthread_cond_init(&progress->changed, &attributes) == 0;
    pthread_condattr_destroy(&attributes);
    if (!is_made)
        return FAIL_NO_MEMORY();
    const cldag_status status = ALLOCATE(&progress->done, (size_t)device_count * LANES_PER_DEVICE);
    if (status != CLDAG_OK)
        progress_destroy(progress);
    return status;
}

void progress_destroy(struct progress *progress)
{
    free(progress->done);
    ARRAY_FREE(&progress->decisions);
    pthread_cond_destroy(&progress->changed);
    pthread_mutex_destroy(&progress->lock);
}

/* A sleeper counts itself before it looks at `changes`, so one of the two sees the other. */
void progress_announce(struct progress *progress)
{
    progress->changes++;
    if (progress->sleepers == 0)
        return;
    pthread_mutex_lock(&progress->lock);
    pthread_cond_broadcast(&progress->changed);
    pthread_mutex_unlock(&progress->lock);
}

void progress_advance(struct progress *progress, uint32_t lane, uint64_t serial, uint64_t commands)
{
    progress->commands_done += commands;
    progress->done[lane] = serial;
    progress_announce(progress);
}

void progress_fail(struct progress *progress)
{
    progress->has_failed = true;
    progress_announce(progress);
}

void progress_leave(struct progress *progress)
{
    progress->running--;
    progress_announce(progress);
}

static void drop_taken_decisions(struct progress *progress)
{
    uint64_t oldest = progress->decided;
    for (uint32_t i = 0; i < progress->reader_count; i++)
        if (progress->taken[progress->readers[i]] < oldest)
            oldest = progress->taken[progress->readers[i]];
    const size_t kept = (size_t)(progress->decided - oldest);
    const size_t dropped = progress->decisions.count - kept;
    if (dropped <= kept)
        return;
    memcpy(progress->decisions.items, progress->decisions.items + dropped, kept * sizeof(bool));
    progress->decisions.count = kept;
    progress->first_kept = oldest;
}

cldag_status progress_decide(struct progress *progress, bool holds)
{
    pthread_mutex_lock(&progress->lock);
    drop_taken_decisions(progress);
    const cldag_status status = ARRAY_PUSH(&progress->decisions, holds);
    progress->decided += status == CLDAG_OK;
    pthread_mutex_unlock(&progress->lock);
    return status;
}

bool progress_take_decision(struct progress *progress, uint32_t thread, bool *holds)
{
    if (progress->taken[thread_slot(thread)] == progress->decided)
        return false;
    pthread_mutex_lock(&progress->lock);
    *holds =
        progress->decisions.items[progress->taken[thread_slot(thread)]++ - progress->first_kept];
    pthread_mutex_unlock(&progress->lock);
    return true;
}

/* Gives false if it has only yielded, and else the time until which to sleep. */
static bool find_pause(bool is_eager, int64_t *idle_since, struct timespec *time)
{
    const int64_t now = clock_nanoseconds();
    if (*idle_since == 0)
        *idle_since = now;
    if (now - *idle_since < (is_eager ? EAGER_SPIN_NANOSECONDS : SPIN_NANOSECONDS)) {
        sched_yield();
        return false;
    }
    const int64_t end = now + min_i64((now - *idle_since) / PAUSE_DIVISOR, LONGEST_PAUSE);
    *time = (struct timespec){.tv_sec = (time_t)(end / NANOSECONDS_PER_SECOND),
                              .tv_nsec = (long)(end % NANOSECONDS_PER_SECOND)};
    return true;
}

void pause_alone(int64_t *idle_since)
{
    struct timespec time;
    if (find_pause(true, idle_since, &time))
        (void)clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &time, nullptr);
}

void progress_pause(struct progress *progress, uint64_t seen, bool is_eager, int64_t *idle_since)
{
    struct timespec time;
    if (!find_pause(is_eager, idle_since, &time))
        return;
    pthread_mutex_lock(&progress->lock);
    progress->sleepers++;
    if (progress->changes == seen) /* NOLINT(bugprone-spuriously-wake-up-functions): callers loop */
        (void)pthread_cond_timedwait(&progress->changed, &progress->lock, &time);
    progress->sleepers--;
    pthread_mutex_unlock(&progress->lock);
}
