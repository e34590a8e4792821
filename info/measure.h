#ifndef INFO_MEASURE_H
#define INFO_MEASURE_H

#include <cldag.h>

/* The median of `repeats` runs, after one that plans, builds and moves the data into place. Adds
 * the number of runs made to *runs, if that is not NULL. Returns false, having complained, if one
 * fails. */
bool measure(cldag_graph *graph, size_t repeats, double *seconds, size_t *runs);

#endif
