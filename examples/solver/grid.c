#include "grid.h"

#include "../common/complain.h"
#include "../common/rounding.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>

/* The CPU kernel's BLOCK, which also suits the GPU kernel's loads. */
enum { PITCH_MULTIPLE = 32 };

/* 0 at both ends of a row or column. */
static double parabola(size_t index, size_t size)
{
    return (double)index * (double)(size - 1 - index);
}

/* The Poisson problem's solution is 2 * strength times the parabolas of the row and the column, on
 * which the five-point stencil is exact. This strength puts its peak at 1. */
static double poisson_strength(size_t rows, size_t columns)
{
    const double area = (double)(rows - 1) * (double)(columns - 1);
    return 8 / (area * area);
}

bool grid_init(struct grid *grid, const struct options *options)
{
    *grid = (struct grid){.rows = options->rows,
                          .columns = options->columns,
                          .pitch = round_up(options->columns, PITCH_MULTIPLE),
                          .precision = options->precision};
    if (options->problem == PROBLEM_POISSON)
        grid->strength = poisson_strength(grid->rows, grid->columns);
    grid->cells = calloc(grid->rows, grid->pitch * grid_cell_bytes(grid));
    if (!grid->cells)
        return complain("the host lacks the memory for a %zux%zu grid; choose a smaller --size",
                        grid->rows, grid->columns);
    return true;
}

void grid_clear(struct grid *grid)
{
    free(grid->cells);
    grid->cells = nullptr;
}

size_t grid_cell_bytes(const struct grid *grid)
{
    return grid->precision == PRECISION_FLOAT ? sizeof(float) : sizeof(double);
}

size_t grid_bytes(const struct grid *grid)
{
    return grid->rows * grid->pitch * grid_cell_bytes(grid);
}

double grid_inner_cells(const struct grid *grid)
{
    return (double)(grid->rows - 2) * (double)(grid->columns - 2);
}

double grid_get(const struct grid *grid, size_t y, size_t x)
{
    const size_t i = y * grid->pitch + x;
    return grid->precision == PRECISION_FLOAT ? ((const float *)grid->cells)[i]
                                              : ((const double *)grid->cells)[i];
}

double grid_epsilon(const struct grid *grid)
{
    return grid->precision == PRECISION_FLOAT ? FLT_EPSILON : DBL_EPSILON;
}

static void set(struct grid *grid, size_t y, size_t x, double value)
{
    const size_t i = y * grid->pitch + x;
    if (grid->precision == PRECISION_FLOAT)
        ((float *)grid->cells)[i] = (float)value;
    else
        ((double *)grid->cells)[i] = value;
}

/* x^2 - y^2 on the edges, with the longer side as the unit of length. */
static void pose_laplace(struct grid *grid)
{
    const double side = (double)((grid->rows > grid->columns ? grid->rows : grid->columns) - 1);
    for (size_t y = 0; y < grid->rows; y++) {
        const size_t step = y == 0 || y == grid->rows - 1 ? 1 : grid->columns - 1;
        for (size_t x = 0; x < grid->columns; x += step)
            set(grid, y, x, ((double)x * (double)x - (double)y * (double)y) / (side * side));
    }
}

/* The top bits of Knuth's 64-bit linear congruential generator, as numbers from 0 to 1. */
static void pose_random(struct grid *grid)
{
    uint64_t state = 1;
    for (size_t y = 0; y < grid->rows; y++) {
        for (size_t x = 0; x < grid->columns; x++) {
            state = state * 6364136223846793005U + 1442695040888963407U;
            set(grid, y, x, (double)(state >> 11) * 0x1p-53);
        }
    }
}

void grid_pose(struct grid *grid, enum problem problem)
{
    if (problem == PROBLEM_LAPLACE)
        pose_laplace(grid);
    else if (problem == PROBLEM_RANDOM)
        pose_random(grid);
}

double grid_residual(const struct grid *grid)
{
    double sum = 0;
    for (size_t y = 1; y < grid->rows - 1; y++) {
        for (size_t x = 1; x < grid->columns - 1; x++) {
            const double beside = grid_get(grid, y, x - 1) + grid_get(grid, y, x + 1);
            const double upright = grid_get(grid, y - 1, x) + grid_get(grid, y + 1, x);
            const double source =
                grid->strength * (parabola(x, grid->columns) + parabola(y, grid->rows));
            const double error = 0.25 * (beside + upright) + source - grid_get(grid, y, x);
            sum += error * error;
        }
    }
    return sqrt(sum);
}

double grid_error(const struct grid *grid)
{
    double sum = 0;
    for (size_t y = 1; y < grid->rows - 1; y++) {
        const double height = 2 * grid->strength * parabola(y, grid->rows);
        for (size_t x = 1; x < grid->columns - 1; x++) {
            const double error = grid_get(grid, y, x) - height * parabola(x, grid->columns);
            sum += error * error;
        }
    }
    return sqrt(sum / grid_inner_cells(grid));
}

static bool same_bits(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

bool grid_matches(const struct grid *grid, const struct grid *expected)
{
    for (size_t y = 0; y < grid->rows; y++)
        for (size_t x = 0; x < grid->columns; x++)
            if (!same_bits(grid_get(grid, y, x), grid_get(expected, y, x)))
                return complain("row %zu, column %zu is %.17g, but the serial loop gives %.17g", y,
                                x, grid_get(grid, y, x), grid_get(expected, y, x));
    return true;
}
