/* The arguments that describe the grid to each red-black kernel, for plain OpenCL. */
#ifndef BENCH_GRID_ARGUMENTS_H
#define BENCH_GRID_ARGUMENTS_H

#include "../examples/solver/grid.h"
#include "plain.h"

struct grid_arguments {
    cl_int sizes[3];
    size_t real_bytes;
    union {
        cl_float as_float;
        cl_double as_double;
    } reals[2];
};

static inline struct grid_arguments grid_arguments_of(const struct grid *grid, double omega)
{
    struct grid_arguments made = {{(cl_int)grid->rows, (cl_int)grid->columns, (cl_int)grid->pitch},
                                  grid_cell_bytes(grid),
                                  {{.as_double = omega}, {.as_double = grid->strength}}};
    for (size_t i = 0; grid->precision == PRECISION_FLOAT && i < 2; i++)
        made.reals[i].as_float = (cl_float)made.reals[i].as_double;
    return made;
}

/* Lists those five from `next` on, and gives the place after them. */
static inline struct plain_arg *grid_arguments_list(const struct grid_arguments *values,
                                                    struct plain_arg *next)
{
    for (size_t i = 0; i < 3; i++)
        *next++ = (struct plain_arg){sizeof(cl_int), &values->sizes[i]};
    for (size_t i = 0; i < 2; i++)
        *next++ = (struct plain_arg){values->real_bytes, &values->reals[i]};
    return next;
}

#endif
