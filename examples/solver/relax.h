/* The method in plain C, which every kernel must match bit for bit. Compile it with
 * -ffp-contract=off. It is inline so that each program can compile it with its own flags. */
#ifndef REDBLACK_RELAX_H
#define REDBLACK_RELAX_H

#include "grid.h"

#define DEFINE_RELAX_ROW(name, type)                                                               \
    static inline void name(struct grid *grid, size_t y, size_t colour, double omega)              \
    {                                                                                              \
        typedef type real;                                                                         \
        real *restrict row = (real *)grid->cells + y * grid->pitch;                                \
        const real *above = row - grid->pitch, *below = row + grid->pitch;                         \
        const size_t end = grid->columns - 1;                                                      \
        const real strength = (real)grid->strength;                                                \
        const real row_term = strength * ((real)y * (real)(grid->rows - 1 - y));                   \
        for (size_t x = 2 - (y + colour) % 2; x < end; x += 2) {                                   \
            real mean = (real)0.25 * ((row[x - 1] + row[x + 1]) + (above[x] + below[x]));          \
            if (strength != 0)                                                                     \
                mean = (mean + strength * ((real)x * (real)(end - x))) + row_term;                 \
            row[x] = omega == 1 ? mean : row[x] + (real)omega * (mean - row[x]);                   \
        }                                                                                          \
    }

DEFINE_RELAX_ROW(relax_float_row, float)
DEFINE_RELAX_ROW(relax_double_row, double)

/* Relaxes the cells of inner row y where x + y has the parity `colour`. */
static inline void relax_row(struct grid *grid, size_t y, size_t colour, double omega)
{
    if (grid->precision == PRECISION_FLOAT)
        relax_float_row(grid, y, colour, omega);
    else
        relax_double_row(grid, y, colour, omega);
}

static inline void relax_grid(struct grid *grid, size_t iterations, double omega)
{
    for (size_t sweep = 0; sweep < 2 * iterations; sweep++)
        for (size_t y = 1; y < grid->rows - 1; y++)
            relax_row(grid, y, sweep % 2, omega);
}

#endif
