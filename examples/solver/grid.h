/* A grid in host memory: the problems, and measures of a result. */
#ifndef REDBLACK_GRID_H
#define REDBLACK_GRID_H

#include "options.h"

struct grid {
    size_t rows, columns;
    size_t pitch; /* elements from one row to the next; the padding lets kernels load vectors */
    enum precision precision;
    double strength; /* of the source, as kernels/redblack_cell.cl uses it; 0 for none */
    void *cells;
};

/* Makes a grid of zeros with the options' size, precision and source, or complains and returns
 * false. */
bool grid_init(struct grid *grid, const struct options *options);
void grid_clear(struct grid *grid);

size_t grid_cell_bytes(const struct grid *grid);
size_t grid_bytes(const struct grid *grid);
double grid_inner_cells(const struct grid *grid);
double grid_get(const struct grid *grid, size_t y, size_t x);

/* The gap between 1 and the next number of the grid's precision. */
double grid_epsilon(const struct grid *grid);

/* Sets up the problem on a grid of zeros. The noise is the same in every run. */
void grid_pose(struct grid *grid, enum problem problem);

/* The 2-norm of how far each inner cell is from the mean of its neighbours plus the source. */
double grid_residual(const struct grid *grid);

/* The root mean square of the inner cells' distance from the solution of the Poisson problem. */
double grid_error(const struct grid *grid);

/* Compares the cells' bits, and complains of the first that differs. Any NaN equals any other,
 * since processors differ in which one they make. */
bool grid_matches(const struct grid *grid, const struct grid *expected);

#endif
