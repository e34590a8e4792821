/* Times the graph of the edge finder, transfers included, on a square picture of noise. */
#include "../examples/picture/edges.h"
#include "../examples/common/count.h"
#include "../examples/common/noise.h"
#include "../examples/common/run.h"
#include "settle.h"

#include <stdio.h>
#include <stdlib.h>

const char program_name[] = "edges";

enum { LONGEST_SIDE = 16384 };

static bool measure(size_t side, uint16_t *pixels, struct edges *edges)
{
    for (size_t i = 0; i < 2 * side * side; i++)
        pixels[i] = (uint16_t)(noise(i) * LEVELS);
    const struct picture picture = {side, side, pixels};
    cldag_context *context = cldag_context_new(nullptr);
    cldag_graph *graph = cldag_graph_new(context);
    add_edge_finder(context, graph, &picture, edges);

    struct timing timing;
    const bool right =
        time_settled((struct job){.run = run_graph, .user = graph}, SETTLING_RUNS, &timing) &&
        check_edges(&picture, edges);
    if (right)
        printf("seconds: %.7f\n", timing.seconds);
    cldag_context_free(context);
    return right;
}

int main(int argc, char **argv)
{
    size_t side = 0;
    if (argc != 2 || !parse_count("SIDE", argv[1], 1, LONGEST_SIDE, &side)) {
        fputs("Usage: edges SIDE\n", stderr);
        return EXIT_USAGE;
    }
    static struct edges edges;
    edges.pixels = calloc(side, side);
    uint16_t *pixels = calloc(side * side, 2 * sizeof *pixels);
    const bool right =
        pixels && edges.pixels ? measure(side, pixels, &edges) : complain("out of memory");
    free(pixels);
    free(edges.pixels);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
