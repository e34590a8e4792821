/* The textbook OpenMP loop, as a baseline for the red-black example. */
#include "../examples/common/complain.h"
#include "../examples/solver/relax.h"
#include "../examples/solver/solver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct solver {
    const struct grid *start;
    struct grid grid;
    double omega;
};

struct solver *solver_new(const struct options *options, const struct grid *start)
{
    if (options->kernel != KERNEL_TEXTBOOK || options->tolerance > 0) {
        complain("this baseline needs --kernel textbook, and no --tolerance");
        return nullptr;
    }
    struct solver *solver = malloc(sizeof *solver);
    if (!solver) {
        complain("out of memory");
        return nullptr;
    }
    *solver = (struct solver){.start = start, .omega = options->omega};
    if (grid_init(&solver->grid, options))
        return solver;
    free(solver);
    return nullptr;
}

void solver_free(struct solver *solver)
{
    if (solver)
        grid_clear(&solver->grid);
    free(solver);
}

/* Each thread is the first to touch its rows, which puts them in memory near it. */
bool solver_load(struct solver *solver)
{
    const size_t rows = solver->grid.rows, row_bytes = grid_bytes(&solver->grid) / rows;
#pragma omp parallel for schedule(static)
    for (size_t y = 0; y < rows; y++)
        memcpy((char *)solver->grid.cells + y * row_bytes,
               (const char *)solver->start->cells + y * row_bytes, row_bytes);
    return true;
}

bool solver_iterate(struct solver *solver, size_t iterations, struct outcome *outcome)
{
    *outcome = (struct outcome){.iterations = iterations};
    const size_t end = solver->grid.rows - 1;
#pragma omp parallel
    for (size_t sweep = 0; sweep < 2 * iterations; sweep++) {
#pragma omp for schedule(static)
        for (size_t y = 1; y < end; y++)
            relax_row(&solver->grid, y, sweep % 2, solver->omega);
    }
    return true;
}

bool solver_fetch(struct solver *solver, struct grid *result)
{
    memcpy(result->cells, solver->grid.cells, grid_bytes(result));
    return true;
}

void solver_describe(const struct solver *)
{
    size_t threads = 0;
#pragma omp parallel reduction(+ : threads)
    threads++;
    printf("kernel: textbook, in OpenMP on %zu threads\n", threads);
}
