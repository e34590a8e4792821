/* Timing once a runtime has learnt its costs, and the lines that run.sh reads. */
#ifndef BENCH_SETTLE_H
#define BENCH_SETTLE_H

#include "../examples/common/timing.h"

/* A runtime that measures its costs has settled on a plan after this many runs. */
enum { SETTLING_RUNS = 12 };

struct timing {
    double seconds; /* the median */
    size_t runs;    /* timed or not */
};

/* Runs a job `warm_ups` times, and then times as many runs as fit in a fraction of a second. */
bool time_settled(struct job job, size_t warm_ups, struct timing *timing);

/* For programs that time many jobs. The warm-up lasts for its runs, and then for its seconds. */
struct warm_up {
    size_t runs;
    double seconds;
};

/* cldag merges launches once that would have saved the time of a build. This is long enough. */
#define MERGING_WARM_UP ((struct warm_up){SETTLING_RUNS, 0.6})

bool time_briefly(struct job job, struct warm_up warm_up, struct timing *timing);

void print_figure(const char *name, double value, const char *unit);

#endif
