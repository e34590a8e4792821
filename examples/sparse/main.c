/* Poses a sparse system, times conjugate gradients on it, and checks the result. */
#include "../common/complain.h"
#include "../common/count.h"
#include "../common/timing.h"
#include "solver.h"

#include <stdio.h>
#include <stdlib.h>

const char program_name[] = "conjugate_gradients";

const char solver_source[] = {
#embed "kernels/conjugate_gradients.cl" suffix(, 0)
};

/* For the residual, as a share of b. */
static const double tolerance = 1e-8;

static bool load(void *solver)
{
    return solver_load(solver);
}

static bool iterate(void *solver)
{
    return solver_iterate(solver);
}

/* The method's own residual drifts a little from the true one. */
static bool check(const struct system *system, const double *x, double goal)
{
    const double residual = system_residual(system, x), most_residual = 1.01 * goal;
    const double error = system_error(system, x);
    const double most_error = most_residual / system_least_eigenvalue;
    printf("true residual: %.17g, where %.3g is allowed\n", residual, most_residual);
    printf("error: %.3g, where %.3g is allowed\n", error, most_error);
    return (residual <= most_residual && error <= most_error) || complain("the result is wrong");
}

static bool solve(const struct system *system, size_t repeats)
{
    double *x = malloc(system->rows * sizeof *x);
    if (!x)
        return complain("out of memory");
    const double goal = tolerance * system_b_norm(system);
    struct solver *solver = solver_new(system, goal);
    double seconds = 0;
    size_t iterations = 0;
    const bool right = solver &&
                       time_job((struct job){.prepare = load, .run = iterate, .user = solver},
                                repeats, &seconds) &&
                       solver_fetch(solver, x, &iterations) && check(system, x, goal);
    if (right)
        printf("solved: %zu unknowns, %zu entries, %zu iterations\nseconds: %.6f\n"
               "iterations/s: %.1f\n",
               system->rows, system->entries, iterations, seconds, (double)iterations / seconds);
    solver_free(solver);
    free(x);
    return right;
}

int main(int argc, char **argv)
{
    size_t rows = 100000, repeats = 1;
    if (argc > 3 || (argc > 1 && !parse_count("UNKNOWNS", argv[1], 1, MOST_ROWS, &rows)) ||
        (argc > 2 && !parse_count("REPEATS", argv[2], 1, MOST_REPEATS, &repeats))) {
        fputs("Usage: conjugate_gradients [UNKNOWNS [REPEATS]]\n", stderr);
        return EXIT_USAGE;
    }
    struct system system;
    const bool right = system_init(&system, rows) && solve(&system, repeats);
    system_clear(&system);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
