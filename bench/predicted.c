/* Runs the tuned red-black solver on noise until its costs are known, and prints the time that
 * cldag predicts beside the measured one. Then it simulates 2, 4 and so on up to CARDS separate
 * copies of the first device. The tiles are laid out as the solver would for the largest of these
 * machines. */
#include "../examples/common/count.h"
#include "../examples/common/run.h"
#include "../examples/solver/relax.h"
#include "../examples/solver/solver.h"
#include "settle.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char program_name[] = "predicted";

enum { MOST_CARDS = 64, SHORTEST_SIDE = 128, LONGEST_SIDE = 1 << 20, MOST_ITERATIONS = 1000000 };

/* The serial loop would take minutes on a whole grid, so it checks a strip down the left edge,
 * which crosses every cut between rows. The strip's wrong right edge spreads by two columns an
 * iteration. */
enum { CHECKED_ITERATIONS = 40, CHECKED_COLUMNS = 32 };
enum { STRIP_WIDTH = CHECKED_COLUMNS + 2 * CHECKED_ITERATIONS + 1 };

struct trial {
    struct solver *solver;
    size_t iterations;
};

static bool iterate(void *user)
{
    const struct trial *trial = user;
    struct outcome outcome;
    return solver_iterate(trial->solver, trial->iterations, &outcome);
}

static bool check(struct solver *solver, struct options options, struct grid *grid)
{
    struct grid strip;
    options.columns = STRIP_WIDTH;
    if (!grid_init(&strip, &options))
        return false;
    for (size_t y = 0; y < grid->rows; y++)
        memcpy((float *)strip.cells + y * strip.pitch, (float *)grid->cells + y * grid->pitch,
               STRIP_WIDTH * sizeof(float));
    relax_grid(&strip, CHECKED_ITERATIONS, options.omega);

    struct grid left = *grid;
    left.columns = CHECKED_COLUMNS;
    const bool right = iterate(&(struct trial){solver, CHECKED_ITERATIONS}) &&
                       solver_fetch(solver, grid) && grid_matches(&left, &strip);
    grid_clear(&strip);
    return right;
}

static bool predict(const struct solver *solver, const size_t *like, size_t count, double *seconds)
{
    return cldag_predict(solver_graph(solver), like, count, seconds) == CLDAG_OK ||
           complain("%s", cldag_last_error());
}

static bool simulate(const struct solver *solver, size_t most_cards)
{
    static const size_t like[MOST_CARDS] = {0};
    double one = 0, many = 0;
    if (!predict(solver, like, 1, &one))
        return false;
    for (size_t cards = 2; cards <= most_cards; cards *= 2) {
        if (!predict(solver, like, cards, &many))
            return false;
        char name[32];
        snprintf(name, sizeof name, "cards%zu", cards);
        print_figure(name, one / many / (double)cards, "efficiency, simulated");
    }
    return true;
}

static bool measure(struct solver *solver, const struct options *options)
{
    struct trial trial = {solver, options->iterations};
    struct timing timing;
    double predicted = 0;
    if (!time_settled((struct job){.run = iterate, .user = &trial}, SETTLING_RUNS, &timing) ||
        !predict(solver, NULL, 0, &predicted))
        return false;
    solver_describe(solver);
    print_figure("measured", 1e3 * timing.seconds, "ms");
    print_figure("model", 1e3 * predicted, "ms");
    print_figure("error", 100 * (predicted / timing.seconds - 1), "%");
    return simulate(solver, options->machine_copies);
}

int main(int argc, char **argv)
{
    struct options options = {.omega = 1,
                              .precision = PRECISION_FLOAT,
                              .problem = PROBLEM_RANDOM,
                              .kernel = KERNEL_TUNED};
    if (argc != 4 || !parse_count("SIZE", argv[1], SHORTEST_SIDE, LONGEST_SIDE, &options.rows) ||
        !parse_count("ITERATIONS", argv[2], 1, MOST_ITERATIONS, &options.iterations) ||
        !parse_count("CARDS", argv[3], 1, MOST_CARDS, &options.machine_copies)) {
        fputs("Usage: predicted SIZE ITERATIONS CARDS\n", stderr);
        return EXIT_USAGE;
    }
    options.columns = options.rows;
    struct grid grid;
    if (!grid_init(&grid, &options))
        return EXIT_FAILURE;
    grid_pose(&grid, options.problem);
    struct solver *solver = solver_new(&options, &grid);
    const bool right =
        solver && solver_load(solver) && check(solver, options, &grid) && measure(solver, &options);
    solver_free(solver);
    grid_clear(&grid);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
