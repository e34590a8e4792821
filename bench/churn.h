/* A kernel of any length whose result the host can check at once: each launch is an affine map of
 * 32-bit integers, and so is any series of them. */
#ifndef BENCH_CHURN_H
#define BENCH_CHURN_H

#include "plain.h"

#include <cldag.h>

enum { CHURN_FACTOR = 1664525, CHURN_GROUP = 64 };

extern const char churn_source[];

/* value * scale + offset */
struct map {
    uint32_t scale, offset;
};

#define MAP_IDENTITY ((struct map){1, 0})
struct map map_then(struct map first, struct map second);
struct map map_repeated(struct map map, size_t times);

/* What one launch does. */
struct map churn_map(uint32_t step, uint32_t rounds);

/* Starting values that all differ, for the caller to free; or NULL, with a complaint. */
uint32_t *churn_values_new(size_t count);

/* Complains unless these are the starting values after the map. */
bool churn_check(const uint32_t *values, size_t count, struct map map);

cldag_node *churn_add(cldag_graph *graph, cldag_program *program, cldag_buffer *buffer,
                      size_t count, uint32_t step, uint32_t rounds);

/* The kernel in plain OpenCL, whose program must be churn_source. */
cl_kernel churn_kernel(struct plain *plain, cl_mem buffer, uint32_t step, uint32_t rounds);

/* The seconds that a launch on `count` values takes in plain OpenCL, checked. */
bool churn_time(struct plain *plain, size_t count, uint32_t rounds, double *seconds);

/* Finds the rounds for which that is about `seconds`. */
bool churn_calibrate(struct plain *plain, size_t count, double seconds, uint32_t *rounds);

#endif
