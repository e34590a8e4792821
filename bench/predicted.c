/* Runs the tuned red-black solver on noise until its costs are known, and prints the time that
 * cldag predicts beside the measured one. Then it simulates 2, 4 and so on up to CARDS separate
 * copies of the first device. The tiles are laid out as the solver would for the largest of these
 * machines.
 *
 * With "weak" it simulates 4, 16 and so on, on a grid that is as many times taller, so that each
 * card has the tiles that the real one had. That grid is never allocated or run. Its kernel is the
 * same, so cldag gives each of its work-groups the time that it measured for a real one. */
#include "../examples/common/count.h"
#include "../examples/common/run.h"
#include "../examples/solver/passes.h"
#include "../examples/solver/relax.h"
#include "../examples/solver/solver.h"
#include "settle.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char program_name[] = "predicted";

enum { MOST_CARDS = 1024, SHORTEST_SIDE = 128, LONGEST_SIDE = 1 << 20, MOST_ITERATIONS = 1000000 };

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

/* With 0 cards, on the real machine. */
static bool predict(cldag_graph *graph, size_t cards, double *seconds)
{
    static const size_t like[MOST_CARDS] = {};
    return cldag_predict(graph, cards > 0 ? like : nullptr, cards, seconds) == CLDAG_OK ||
           complain("%s", cldag_last_error());
}

static void print_for_cards(const char *prefix, size_t cards, double value, const char *unit)
{
    char name[32];
    snprintf(name, sizeof name, "%s%zu", prefix, cards);
    print_figure(name, value, unit);
}

static bool simulate(const struct solver *solver, size_t most_cards)
{
    double one = 0, many = 0;
    if (!predict(solver_graph(solver), 1, &one))
        return false;
    for (size_t cards = 2; cards <= most_cards; cards *= 2) {
        if (!predict(solver_graph(solver), cards, &many))
            return false;
        print_for_cards("cards", cards, one / many / (double)cards, "efficiency, simulated");
    }
    return true;
}

struct forecast {
    double seconds;
    double planning_seconds; /* for a first run and a repeated one, and the prediction itself */
};

static bool predict_taller(const struct solver *solver, size_t factor, size_t cards,
                           struct forecast *forecast)
{
    struct passes passes = *solver_passes(solver);
    struct grid grid = *passes.grid;
    grid.rows += (factor - 1) * passes.launch.range[1] * passes.launch.tile_rows;
    passes.grid = &grid;
    passes.launch.range[1] *= factor;
    for (size_t i = 0; i < 2; i++)
        passes.buffers[i] =
            cldag_buffer_new(passes.context, cell_type(&grid), CLDAG_SHAPE(grid.rows, grid.pitch));
    cldag_graph *graph = cldag_graph_new(passes.context);
    passes_add_iterations(&passes, graph, passes.options->iterations);
    const double began = now();
    const bool predicted = predict(graph, cards, &forecast->seconds);
    forecast->planning_seconds = now() - began;
    cldag_graph_free(graph);
    for (size_t i = 0; i < 2; i++)
        cldag_buffer_free(passes.buffers[i]);
    return predicted;
}

/* One card's time is half of that for a grid twice as tall, so that it rests on the same costs as
 * the others. Beside the measured time, it shows how well those carry over. */
static bool simulate_weakly(const struct solver *solver, size_t most_cards)
{
    struct forecast twice, many;
    if (!predict_taller(solver, 2, 1, &twice))
        return false;
    const double one = twice.seconds / 2;
    print_figure("carried", 1e3 * one, "ms");
    for (size_t cards = 4; cards <= most_cards; cards *= 4) {
        if (!predict_taller(solver, cards, cards, &many))
            return false;
        print_for_cards("cards", cards, one / many.seconds, "weak efficiency, simulated");
        print_for_cards("planning", cards, many.planning_seconds, "s for two plans");
    }
    return true;
}

static bool measure(struct solver *solver, const struct options *options)
{
    struct trial trial = {solver, options->iterations};
    struct timing timing;
    double predicted = 0;
    if (!time_settled((struct job){.run = iterate, .user = &trial}, SETTLING_RUNS, &timing) ||
        !predict(solver_graph(solver), 0, &predicted))
        return false;
    solver_describe(solver);
    print_figure("measured", 1e3 * timing.seconds, "ms");
    print_figure("model", 1e3 * predicted, "ms");
    print_figure("error", 100 * (predicted / timing.seconds - 1), "%");
    return true;
}

int main(int argc, char **argv)
{
    struct options options = {.omega = 1,
                              .precision = PRECISION_FLOAT,
                              .problem = PROBLEM_RANDOM,
                              .kernel = KERNEL_TUNED};
    const bool is_weak = argc == 5 && strcmp(argv[4], "weak") == 0;
    size_t cards;
    if (argc != 4 + is_weak ||
        !parse_count("SIZE", argv[1], SHORTEST_SIDE, LONGEST_SIDE, &options.rows) ||
        !parse_count("ITERATIONS", argv[2], 1, MOST_ITERATIONS, &options.iterations) ||
        !parse_count("CARDS", argv[3], 1, MOST_CARDS, &cards)) {
        fputs("Usage: predicted SIZE ITERATIONS CARDS [weak]\n", stderr);
        return EXIT_USAGE;
    }
    options.columns = options.rows;
    options.machine_copies = is_weak ? 1 : cards;
    struct grid grid;
    if (!grid_init(&grid, &options))
        return EXIT_FAILURE;
    grid_pose(&grid, options.problem);
    struct solver *solver = solver_new(&options, &grid);
    const bool right = solver && solver_load(solver) && check(solver, options, &grid) &&
                       measure(solver, &options) &&
                       (is_weak ? simulate_weakly(solver, cards) : simulate(solver, cards));
    solver_free(solver);
    grid_clear(&grid);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
