#include "timing.h"

#include <stdlib.h>
#include <time.h>

/* A run that is at least this long hides the time that it takes to plan. */
static const double long_run_seconds = 1;

double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool time_run(struct job job, double *seconds)
{
    if (job.prepare && !job.prepare(job.user))
        return false;
    const double start = now();
    const bool done = job.run(job.user);
    *seconds = done && job.agree ? job.agree(now() - start) : now() - start;
    return done;
}

static int compare_doubles(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

bool time_job(struct job job, size_t repeats, double *seconds)
{
    double times[MOST_REPEATS];
    if (!time_run(job, &times[0]))
        return false;
    for (size_t i = times[0] < long_run_seconds ? 0 : 1; i < repeats; i++)
        if (!time_run(job, &times[i]))
            return false;
    qsort(times, repeats, sizeof times[0], compare_doubles);
    *seconds = (times[(repeats - 1) / 2] + times[repeats / 2]) / 2;
    return true;
}
