#include "theory.h"

#include <math.h>

/* The share of the smoothest error that one Jacobi step removes. */
static double jacobi_gap(size_t rows, size_t columns)
{
    const double down = sin(M_PI_2 / (double)(rows - 1));
    const double across = sin(M_PI_2 / (double)(columns - 1));
    return down * down + across * across;
}

double best_omega(size_t rows, size_t columns)
{
    const double gap = jacobi_gap(rows, columns);
    return 2 / (1 + sqrt(gap * (2 - gap)));
}

static double spectral_radius(double gap, double omega)
{
    const double scaled = omega * (1 - gap), discriminant = scaled * scaled - 4 * (omega - 1);
    return discriminant > 0 ? pow((scaled + sqrt(discriminant)) / 2, 2) : omega - 1;
}

double error_bound(const struct grid *grid, double omega, size_t iterations, double residual)
{
    const double gap = jacobi_gap(grid->rows, grid->columns), radius = spectral_radius(gap, omega);

    /* The error starts at 1 or less. An iteration acts on it as orthogonal 2x2 blocks of norm below
     * 5, and Schur's form bounds their powers. */
    const double k = (double)iterations;
    const double by_count = iterations == 0 ? 1 : (radius + 5 * k) * pow(radius, k - 1);
    const double by_residual = residual / sqrt(grid_inner_cells(grid)) / gap;

    /* Each update rounds a few times, and that fades only as fast as the slowest error does. */
    const double rounding = 4 * grid_epsilon(grid) / fmin(omega * gap, 1 - radius);
    return fmin(by_count, by_residual) + rounding;
}
