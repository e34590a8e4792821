/* What Young's theory of over-relaxation says about the five-point stencil on a rectangle. */
#ifndef REDBLACK_THEORY_H
#define REDBLACK_THEORY_H

#include "grid.h"

double best_omega(size_t rows, size_t columns);

/* The most that grid_error() can be after that many iterations of the Poisson problem, if they are
 * known to have brought the residual down to `residual`, which may be infinite. Omega lies between
 * 0 and 2. */
double error_bound(const struct grid *grid, double omega, size_t iterations, double residual);

#endif
