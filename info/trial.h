/* The same work, timed on each device alone and then on all at once. */
#ifndef INFO_TRIAL_H
#define INFO_TRIAL_H

#include <cldag.h>
#include <math.h>

enum { MOST_DEVICES = 64 }; /* in a context */

struct trial {
    size_t devices;
    double alone[MOST_DEVICES], together; /* seconds */
    size_t devices_used;                  /* together */
};

static inline double trial_slowest(const struct trial *trial)
{
    double slowest = 0;
    for (size_t device = 0; device < trial->devices; device++)
        slowest = fmax(slowest, trial->alone[device]);
    return slowest;
}

/* These return false, having complained, if a run or a check fails. */

/* One long kernel on each device, which keeps its compute units busy and exchanges nothing. */
bool try_long_kernels(cldag_context *context, cldag_program *program, struct trial *trial);

enum { STENCIL_COLUMNS = 4096, STENCIL_SWEEPS = 16 };

/* One stencil, whole on each device and then split over all, with every cell checked. It chooses
 * the number of rows to suit the devices. */
bool try_stencil(cldag_context *context, cldag_program *program, struct trial *trial, size_t *rows);

#endif
