/* The processes that solve one problem together: the ranks that an MPI launcher has started, or
 * else this one alone. */
#ifndef REDBLACK_JOB_H
#define REDBLACK_JOB_H

#include <cldag.h>

/* Whether this process is the one that reports. */
bool job_is_led_here(void);

/* A context with the devices of all of them. */
cldag_context *job_context_new(const char *devices);

/* The longest of their times. Each calls it, after the context is made. */
double job_longest(double seconds);

#endif
