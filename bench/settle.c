#include "settle.h"

#include <math.h>
#include <stdio.h>

struct sample {
    double seconds, fewest_runs;
};

static const struct sample full_sample = {0.2, 5}, brief_sample = {0.05, 3};

struct counted {
    struct job job;
    size_t runs;
};

static bool prepare(void *user)
{
    const struct counted *counted = user;
    return !counted->job.prepare || counted->job.prepare(counted->job.user);
}

static bool run_and_count(void *user)
{
    struct counted *counted = user;
    counted->runs++;
    return counted->job.run(counted->job.user);
}

static bool time_sample(struct job job, struct warm_up warm_up, struct sample sample,
                        struct timing *timing)
{
    struct counted counted = {.job = job};
    const struct job counting = {.prepare = prepare, .run = run_and_count, .user = &counted};
    double seconds = sample.seconds;
    for (double warm_at = 0; counted.runs < warm_up.runs || now() < warm_at;) {
        if (!time_job(counting, 1, &seconds))
            return false;
        if (counted.runs == warm_up.runs)
            warm_at = now() + warm_up.seconds;
    }
    const double repeats = fmin(fmax(sample.seconds / seconds, sample.fewest_runs), MOST_REPEATS);
    const bool timed = time_job(counting, (size_t)repeats, &timing->seconds);
    timing->runs = counted.runs;
    return timed;
}

bool time_settled(struct job job, size_t warm_ups, struct timing *timing)
{
    return time_sample(job, (struct warm_up){.runs = warm_ups}, full_sample, timing);
}

bool time_briefly(struct job job, struct warm_up warm_up, struct timing *timing)
{
    return time_sample(job, warm_up, brief_sample, timing);
}

void print_figure(const char *name, double value, const char *unit)
{
    printf("%s: %.6g %s\n", name, value, unit);
    fflush(stdout);
}
