/* What the reduction benchmark and its baseline have in common. */
#ifndef BENCH_SUMMANDS_H
#define BENCH_SUMMANDS_H

#include <stddef.h>

enum { MOST_SUMMANDS = 1 << 30, TIMED_RUNS = 101 };

/* Floats that are -3, -1, 1 or 3 at random, so their sums are exact in any order, and miss no
 * element unnoticed. The caller frees them. NULL comes with a complaint. */
float *summands_new(size_t count);

/* Prints the speed if the result is the sum of a[i], or of a[i] * b[i] unless `b` is NULL. */
bool summands_report(const float *a, const float *b, size_t count, double result, double seconds);

#endif
