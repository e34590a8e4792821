/* The staged link in plain OpenCL: malloc'ed memory goes through pinned blocks, which several
 * threads fill or empty. */
#ifndef BENCH_LINK_H
#define BENCH_LINK_H

#include <stddef.h>
#include <stdint.h>

struct link_times {
    double upload;
    double duplex; /* an upload and a download at once, each of all the values */
};

/* Times moving churn's starting values, a whole number of MiB, and checks that they arrive. */
bool link_measure(uint32_t *values, size_t count, struct link_times *times);

#endif
