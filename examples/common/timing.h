#ifndef EXAMPLES_TIMING_H
#define EXAMPLES_TIMING_H

#include <stddef.h>

enum { MOST_REPEATS = 1000 };

double now(void);

/* Each step returns false, having complained, if it fails. */
struct job {
    bool (*prepare)(void *user); /* called before each run, and not timed; may be NULL */
    bool (*run)(void *user);
    void *user;
    /* Gives one time to all the processes of an MPI job, so that they make as many runs; or NULL.
     */
    double (*agree)(double seconds);
};

/* The median of 1 to MOST_REPEATS runs. The first run has to be planned, so it counts only if it is
 * long. A long job is thus done once, and a short one is timed on a ready plan. */
bool time_job(struct job job, size_t repeats, double *seconds);

#endif
