/* Poses a problem, times a solver on it, and checks the result. */
#include "relax.h"
#include "solver.h"

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { EXIT_USAGE = 2 };

/* Enough to launch every kernel on every buffer, so that drivers compile and allocate. */
enum { WARM_UP_ITERATIONS = 32 };

/* A run that is at least this long hides the time that it takes to plan. */
static const double long_run_seconds = 1;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static bool time_run(struct solver *solver, size_t iterations, double *seconds)
{
    if (!solver_load(solver))
        return false;
    const double start = now();
    const bool done = solver_iterate(solver, iterations);
    *seconds = now() - start;
    return done;
}

static int compare_doubles(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* The first whole run has to be planned, so it counts only if it is long. A long job is thus
 * solved once, and a short one is timed on a ready plan. */
static bool time_runs(struct solver *solver, const struct options *options, double *median)
{
    const size_t iterations = options->iterations, repeats = options->repeats;
    const size_t warm_up = iterations < WARM_UP_ITERATIONS ? iterations : WARM_UP_ITERATIONS;
    double seconds[MOST_REPEATS];
    if (!time_run(solver, warm_up, &seconds[0]) || !time_run(solver, iterations, &seconds[0]))
        return false;
    for (size_t i = seconds[0] < long_run_seconds ? 0 : 1; i < repeats; i++)
        if (!time_run(solver, iterations, &seconds[i]))
            return false;
    qsort(seconds, repeats, sizeof seconds[0], compare_doubles);
    *median = (seconds[(repeats - 1) / 2] + seconds[repeats / 2]) / 2;
    return true;
}

/* Replaces the grid by the result. */
static bool solve(const struct options *options, struct grid *grid)
{
    struct solver *solver = solver_new(options, grid);
    double seconds = 0;
    const bool solved =
        solver && time_runs(solver, options, &seconds) && solver_fetch(solver, grid);
    if (solved) {
        const double inner_cells = (double)(grid->rows - 2) * (double)(grid->columns - 2);
        printf("grid: %zux%zu %s, %zu iterations, omega %g\n", grid->rows, grid->columns,
               precision_name(grid->precision), options->iterations, options->omega);
        solver_describe(solver);
        printf("residual: %.17g\n", grid_residual(grid));
        printf("seconds: %.6f\n", seconds);
        printf("updates/s: %.0f\n", inner_cells * (double)options->iterations / seconds);
        fflush(stdout);
    }
    solver_free(solver);
    return solved;
}

static bool verify(const struct options *options, const struct grid *result)
{
    struct grid expected;
    if (!grid_init(&expected, options))
        return false;
    grid_pose(&expected, options->problem);
    for (size_t sweep = 0; sweep < 2 * options->iterations; sweep++)
        for (size_t y = 1; y < expected.rows - 1; y++)
            relax_row(&expected, y, sweep % 2, options->omega);
    const bool same = grid_matches(result, &expected);
    if (same)
        puts("verified: every cell equals the serial loop's, bit for bit");
    grid_clear(&expected);
    return same;
}

int main(int argc, char **argv)
{
    struct options options;
    if (!options_parse(argc, argv, &options))
        return EXIT_USAGE;
    if (options.help) {
        options_print_help();
        return EXIT_SUCCESS;
    }

    struct grid grid;
    if (!grid_init(&grid, &options))
        return EXIT_FAILURE;
    grid_pose(&grid, options.problem);
    const bool right = solve(&options, &grid) && (!options.verify || verify(&options, &grid));
    grid_clear(&grid);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
