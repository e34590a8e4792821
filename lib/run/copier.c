#include "run/copier.h"

#include "base/clock.h"

#include <sched.h>
#include <string.h>

/* The next block is seldom further off, and waking from a sleep takes about as long. */
enum { SPIN_NANOSECONDS = 200000 };

/* So little is copied sooner than it is handed over. */
enum { TRIVIAL_BYTES = 32 << 10 };

struct copier {
    struct driver *driver;
    uint32_t domain;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    _Atomic uint64_t submitted, done; /* changed under the lock */
    uint64_t uncounted; /* the jobs of earlier runs, less those of this one that needed no thread */
    bool is_closing;
    struct progress *progress;
    double bytes, seconds;
    struct endpoint jobs[COPIER_JOBS][2];
    struct time_span *spans[COPIER_JOBS];
};

static char *run_start(const struct endpoint *endpoint, size_t plane, size_t run)
{
    const struct stride_pattern *const pattern = &endpoint->pattern;
    return endpoint->host + pattern->offset + plane * pattern->plane_pitch +
           run * pattern->run_pitch;
}

void copy_on_host(const struct endpoint *from, const struct endpoint *to)
{
    for (size_t plane = 0; plane < to->pattern.planes; plane++) {
        for (size_t run = 0; run < to->pattern.runs; run++) {
            if (from)
                memcpy(run_start(to, plane, run), run_start(from, plane, run),
                       to->pattern.run_bytes);
            else
                memset(run_start(to, plane, run), 0, to->pattern.run_bytes);
        }
    }
}

static void do_job(const struct endpoint *from, const struct endpoint *to, struct time_span *span)
{
    if (span)
        span->begin = clock_nanoseconds();
    copy_on_host(from, to);
    if (span)
        span->end = clock_nanoseconds();
}

static size_t job_bytes(const struct endpoint *end)
{
    return end->pattern.run_bytes * end->pattern.runs * end->pattern.planes;
}

static bool await_job(struct copier *copier)
{
    const int64_t since = clock_nanoseconds();
    while (copier->done == copier->submitted && clock_nanoseconds() - since < SPIN_NANOSECONDS)
        sched_yield();
    pthread_mutex_lock(&copier->lock);
    while (copier->done == copier->submitted && !copier->is_closing)
        pthread_cond_wait(&copier->changed, &copier->lock);
    pthread_mutex_unlock(&copier->lock);
    return copier->done != copier->submitted;
}

static void *serve(void *user)
{
    struct copier *const copier = user;
    driver_move_near(copier->driver, copier->domain);
    while (await_job(copier)) {
        const struct endpoint *const job = copier->jobs[copier->done % COPIER_JOBS];
        const int64_t began = clock_nanoseconds();
        do_job(&job[0], &job[1], copier->spans[copier->done % COPIER_JOBS]);
        pthread_mutex_lock(&copier->lock);
        copier->seconds += (double)(clock_nanoseconds() - began) / NANOSECONDS_PER_SECOND;
        copier->bytes += (double)job_bytes(job);
        copier->done++;
        progress_announce(copier->progress);
        pthread_cond_broadcast(&copier->changed);
        pthread_mutex_unlock(&copier->lock);
    }
    return nullptr;
}

cldag_status copier_new(struct driver *driver, uint32_t domain, struct copier **copier)
{
    struct copier *made;
    TRY(ALLOCATE(&made, 1));
    *made = (struct copier){.driver = driver,
                            .domain = domain,
                            .lock = PTHREAD_MUTEX_INITIALIZER,
                            .changed = PTHREAD_COND_INITIALIZER};
    const int code = pthread_create(&made->thread, nullptr, serve, made);
    if (code != 0) {
        free(made);
        return FAIL(CLDAG_ERROR_MEMORY, "cannot start a thread for copies: %s", strerror(code));
    }
    *copier = made;
    return CLDAG_OK;
}

void copier_free(struct copier *copier)
{
    if (!copier)
        return;
    pthread_mutex_lock(&copier->lock);
    copier->is_closing = true;
    pthread_cond_broadcast(&copier->changed);
    pthread_mutex_unlock(&copier->lock);
    pthread_join(copier->thread, nullptr);
    pthread_cond_destroy(&copier->changed);
    pthread_mutex_destroy(&copier->lock);
    free(copier);
}

void copier_begin(struct copier *copier, struct progress *progress)
{
    copier->progress = progress;
    copier->uncounted = copier->done;
    copier->bytes = copier->seconds = 0;
}

void copier_end(struct copier *copier, double *bytes, double *seconds)
{
    pthread_mutex_lock(&copier->lock);
    while (copier->done != copier->submitted)
        pthread_cond_wait(&copier->changed, &copier->lock);
    *bytes = copier->bytes;
    *seconds = copier->seconds;
    pthread_mutex_unlock(&copier->lock);
}

void copier_submit(struct copier *copier, const struct endpoint *from, const struct endpoint *to,
                   struct time_span *span)
{
    if (copier->done == copier->submitted && job_bytes(to) <= TRIVIAL_BYTES) {
        do_job(from, to, span);
        copier->uncounted--;
        return;
    }
    pthread_mutex_lock(&copier->lock);
    struct endpoint *const job = copier->jobs[copier->submitted % COPIER_JOBS];
    job[0] = *from;
    job[1] = *to;
    copier->spans[copier->submitted % COPIER_JOBS] = span;
    copier->submitted++;
    pthread_cond_broadcast(&copier->changed);
    pthread_mutex_unlock(&copier->lock);
}

uint64_t copier_done(const struct copier *copier)
{
    return copier->done - copier->uncounted;
}
