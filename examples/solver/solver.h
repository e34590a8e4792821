/* What main.c drives. solver.c does it with cldag, and the benchmark's baselines do it without.
 * Whatever fails has complained. */
#ifndef REDBLACK_SOLVER_H
#define REDBLACK_SOLVER_H

#include "grid.h"

struct solver;

struct outcome {
    size_t iterations;
    double residual; /* as the solver last measured it, if there is a tolerance */
};

/* The options and the starting grid must outlive the solver. */
struct solver *solver_new(const struct options *options, const struct grid *start);

/* Accepts NULL. */
void solver_free(struct solver *solver);

/* Puts the starting grid where the iterations will need it. */
bool solver_load(struct solver *solver);

/* Iterates on the grid just loaded, and waits. A tolerance may stop it sooner. */
bool solver_iterate(struct solver *solver, size_t iterations, struct outcome *outcome);

bool solver_fetch(struct solver *solver, struct grid *result);

/* The graph of the last iterations, and what it is built from. Only solver.c has these. */
struct cldag_graph *solver_graph(const struct solver *solver);
const struct passes *solver_passes(const struct solver *solver);

/* Prints how and where the last iterations ran. */
void solver_describe(const struct solver *solver);

#endif
