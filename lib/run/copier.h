/* A thread that copies host memory, one job after another. */
#ifndef CLDAG_RUN_COPIER_H
#define CLDAG_RUN_COPIER_H

#include "opencl/queue.h"
#include "plan/span.h"
#include "run/progress.h"

enum { COPIER_JOBS = 4 }; /* unfinished at a time, at most */

struct copier;

/* Its thread stays near the domain's device. */
cldag_status copier_new(struct driver *driver, uint32_t domain, struct copier **copier);
void copier_free(struct copier *copier);

/* Between these two it serves one run, whose `progress` hears of each job's end. The second waits
 * for the jobs, and gives their bytes and seconds. */
void copier_begin(struct copier *copier, struct progress *progress);
void copier_end(struct copier *copier, double *bytes, double *seconds);

/* Both ends are on the host. Unless `span` is NULL, it has the job's times once that has ended. */
void copier_submit(struct copier *copier, const struct endpoint *from, const struct endpoint *to,
                   struct time_span *span);

/* The jobs of this run that have ended. */
uint64_t copier_done(const struct copier *copier);

/* With NULL for `from`, it writes zeros. */
void copy_on_host(const struct endpoint *from, const struct endpoint *to);

#endif
