/* Poses a problem, times a solver on it, and checks the result. */
#include "../common/complain.h"
#include "../common/timing.h"
#include "job.h"
#include "output.h"
#include "relax.h"
#include "solver.h"
#include "theory.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

const char program_name[] = "redblack";

enum { EXIT_NOT_CONVERGED = 3 };

/* Enough to launch every kernel on every buffer, so that drivers compile and allocate. */
enum { WARM_UP_ITERATIONS = 32 };

struct trial {
    struct solver *solver;
    size_t iterations;
    struct outcome *outcome;
};

static bool load(void *user)
{
    const struct trial *trial = user;
    return solver_load(trial->solver);
}

static bool iterate(void *user)
{
    const struct trial *trial = user;
    return solver_iterate(trial->solver, trial->iterations, trial->outcome);
}

static bool time_solver(struct solver *solver, const struct options *options,
                        struct outcome *outcome, double *seconds)
{
    const size_t iterations = options->iterations;
    const size_t warm_up = iterations < WARM_UP_ITERATIONS ? iterations : WARM_UP_ITERATIONS;
    struct trial trial = {solver, iterations, outcome};
    return solver_load(solver) && solver_iterate(solver, warm_up, outcome) &&
           time_job(
               (struct job){.prepare = load, .run = iterate, .user = &trial, .agree = job_longest},
               options->repeats, seconds);
}

/* The loop stopped by the solver's own measure, which must agree with the host's. Far out, the
 * solver's squares overflow. */
static bool check_residual(const struct grid *grid, double measured, double residual)
{
    const double rounding = 1e-4 * residual + grid_epsilon(grid) * sqrt(grid_inner_cells(grid));
    return residual > 1e18 || isnan(residual) || fabs(measured - residual) <= rounding ||
           complain("the solver measured a residual of %g, but it is %g", measured, residual);
}

/* Replaces the grid by the result. */
static bool solve(const struct options *options, struct grid *grid, struct outcome *outcome)
{
    struct solver *solver = solver_new(options, grid);
    double seconds = 0;
    bool solved =
        solver && time_solver(solver, options, outcome, &seconds) && solver_fetch(solver, grid);
    if (solved && job_is_led_here()) {
        const double residual = grid_residual(grid);
        printf("grid: %zux%zu %s, %zu iterations, omega %g\n", grid->rows, grid->columns,
               precision_name(grid->precision), outcome->iterations, options->omega);
        solver_describe(solver);
        printf("residual: %.17g\n", residual);
        printf("seconds: %.6f\n", seconds);
        printf("updates/s: %.0f\n", grid_inner_cells(grid) * (double)outcome->iterations / seconds);
        fflush(stdout);
        solved = options->tolerance == 0 || check_residual(grid, outcome->residual, residual);
    }
    solver_free(solver);
    return solved;
}

static bool converged(const struct options *options, const struct outcome *outcome)
{
    return options->tolerance > 0 && outcome->residual <= options->tolerance;
}

static bool check_error(const struct options *options, const struct grid *grid,
                        const struct outcome *outcome)
{
    const double error = grid_error(grid);
    if (options->omega <= 0 || options->omega >= 2) {
        printf("error: %.3g rms, with no bound at this omega\n", error);
        return true;
    }
    const double bound = error_bound(grid, options->omega, outcome->iterations,
                                     converged(options, outcome) ? options->tolerance : INFINITY);
    printf("error: %.3g rms, where theory allows %.3g\n", error, bound);
    return error <= bound || complain("the result is too far from the known solution");
}

static bool verify(const struct options *options, const struct grid *result, size_t iterations)
{
    struct grid expected;
    if (!grid_init(&expected, options))
        return false;
    grid_pose(&expected, options->problem);
    relax_grid(&expected, iterations, options->omega);
    const bool same = grid_matches(result, &expected);
    if (same)
        puts("verified: every cell equals the serial loop's, bit for bit");
    grid_clear(&expected);
    return same;
}

static int solve_and_check(const struct options *options, struct grid *grid)
{
    struct outcome outcome;
    if (!job_is_led_here())
        return solve(options, grid, &outcome) ? EXIT_SUCCESS : EXIT_FAILURE;
    if ((options->output && !output_possible(options->output)) || !solve(options, grid, &outcome) ||
        (options->format == FORMAT_PNG && !output_png(grid, options->output)) ||
        (options->format == FORMAT_NPY && !output_npy(grid, options->output)) ||
        (options->problem == PROBLEM_POISSON && !check_error(options, grid, &outcome)) ||
        (options->verify && !verify(options, grid, outcome.iterations)))
        return EXIT_FAILURE;
    if (options->tolerance == 0 || converged(options, &outcome))
        return EXIT_SUCCESS;
    fflush(stdout);
    complain("the tolerance was not reached; %s",
             isfinite(outcome.residual)
                 ? "try more --iterations, --omega auto or --precision double"
                 : "the iteration diverges unless --omega is between 0 and 2");
    return EXIT_NOT_CONVERGED;
}

int main(int argc, char **argv)
{
    struct options options;
    /* Every rank would say the same. And a launcher ends them all once one fails, so only the one
     * that explains a bad command line does. */
    if (!job_is_led_here() && !freopen("/dev/null", "w", stdout))
        return EXIT_FAILURE;
    complaints_are_muted = !job_is_led_here();
    if (!options_parse(argc, argv, &options))
        return job_is_led_here() ? EXIT_USAGE : EXIT_SUCCESS;
    if (options.help) {
        options_print_help();
        return EXIT_SUCCESS;
    }

    struct grid grid;
    if (!grid_init(&grid, &options))
        return EXIT_FAILURE;
    grid_pose(&grid, options.problem);
    const int status = solve_and_check(&options, &grid);
    grid_clear(&grid);
    return status;
}
