/* What main.c drives. solver.c does it with cldag, and the benchmark's baseline does it without.
 * Whatever fails has complained. */
#ifndef SPARSE_SOLVER_H
#define SPARSE_SOLVER_H

#include "system.h"

enum { MOST_ITERATIONS = 10000, GROUP_ROWS = 256 };

extern const char solver_source[];

struct solver;

/* It will iterate until the residual's norm is at most `goal`. The system must outlive it. */
struct solver *solver_new(const struct system *system, double goal);

/* Accepts NULL. */
void solver_free(struct solver *solver);

/* Uploads the system and starts from x = 0. */
bool solver_load(struct solver *solver);

bool solver_iterate(struct solver *solver);

/* Also prints how and where the last iterations ran. */
bool solver_fetch(struct solver *solver, double *x, size_t *iterations);

#endif
