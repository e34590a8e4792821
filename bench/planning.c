/* The time and the memory that it takes to build and plan a graph, for each node. The graph is then
 * run, untimed, to check it. */
#include "../examples/common/count.h"
#include "../examples/common/run.h"
#include "settle.h"
#include "shapes.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

const char program_name[] = "planning";

enum { MOST_NODES = 100000000, WARM_UP_NODES = 32, REPEATS = 5, BALLAST_BYTES = 1024 };

/* From here on, one graph takes long enough to time. */
enum { MANY_NODES = 1000000 };

struct trial {
    const struct shape *shape;
    cldag_context *context;
    cldag_program *program;
    cldag_buffer *buffers[MOST_SHAPE_BUFFERS];
    cldag_graph *graph;
    size_t nodes;
};

static double peak_bytes(void)
{
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return 1024 * (double)usage.ru_maxrss;
}

/* Takes memory until the peak rises, so that neither an earlier peak nor what a compiler freed can
 * hide the graph's. Returns a list, each block of which starts with the address of the next. */
static void *take_ballast(void)
{
    void *list = nullptr;
    for (const double peak = peak_bytes(); peak_bytes() == peak;) {
        void **block = malloc(BALLAST_BYTES);
        if (!block)
            break;
        *block = list;
        list = block;
    }
    return list;
}

static void drop_ballast(void *list)
{
    while (list) {
        void *next = *(void **)list;
        free(list);
        list = next;
    }
}

static bool drop_graph(void *user)
{
    struct trial *trial = user;
    cldag_graph_free(trial->graph);
    trial->graph = nullptr;
    return true;
}

static bool build_and_plan(void *user)
{
    struct trial *trial = user;
    trial->graph = cldag_graph_new(trial->context);
    for (uint32_t i = 0; i < trial->nodes; i++)
        trial->shape->add_node(trial->graph, trial->program, trial->buffers, i);
    return cldag_plan(trial->graph) == CLDAG_OK || complain("%s", cldag_last_error());
}

static bool check(const struct trial *trial)
{
    static uint32_t found[MOST_SHAPE_VALUES], expected[MOST_SHAPE_VALUES];
    const struct shape *shape = trial->shape;
    const size_t count = shape->buffer_shape.size[0] * shape->buffer_shape.size[1];
    for (uint32_t i = 0; i < MOST_SHAPE_VALUES; i++)
        found[i] = expected[i] = i;
    cldag_graph *load = cldag_graph_new(trial->context), *fetch = cldag_graph_new(trial->context);
    for (size_t i = 0; i < shape->buffers; i++) {
        cldag_add_upload(load, trial->buffers[i], found + i * count);
        cldag_add_download(fetch, trial->buffers[i], found + i * count);
    }
    for (uint32_t i = 0; i < trial->nodes; i++)
        shape->apply_node(expected, i);
    return run(load) && run(trial->graph) && run(fetch) &&
           (memcmp(found, expected, sizeof found) == 0 || complain("the result is wrong"));
}

static bool measure(struct trial *trial, size_t nodes)
{
    /* What is paid once for a kernel or a buffer is no cost of a node. */
    trial->nodes = WARM_UP_NODES;
    if (!build_and_plan(trial) || !check(trial))
        return false;
    drop_graph(trial);

    trial->nodes = nodes;
    void *ballast = take_ballast();
    const double peak = peak_bytes(), start = now();
    const bool planned = build_and_plan(trial);
    double seconds = now() - start;
    const double bytes = peak_bytes() - peak;
    const bool timed =
        planned &&
        (nodes >= MANY_NODES ||
         time_job((struct job){.prepare = drop_graph, .run = build_and_plan, .user = trial},
                  REPEATS, &seconds));
    drop_ballast(ballast);
    if (!timed || !check(trial))
        return false;
    print_figure("time", 1e6 * seconds / (double)nodes, "us/node");
    print_figure("memory", bytes / (double)nodes, "bytes/node");
    return true;
}

int main(int argc, char **argv)
{
    struct trial trial = {.shape = argc == 3 ? shape_find(argv[1]) : nullptr};
    size_t nodes = 0;
    if (!trial.shape || !parse_count("NODES", argv[2], 1, MOST_NODES, &nodes)) {
        fputs("Usage: planning chain|stencil|tiles NODES\n", stderr);
        return EXIT_USAGE;
    }
    trial.context = cldag_context_new(nullptr);
    trial.program = shapes_program(trial.context);
    for (size_t i = 0; i < trial.shape->buffers; i++)
        trial.buffers[i] = cldag_buffer_new(trial.context, CLDAG_UINT, trial.shape->buffer_shape);
    const bool right = measure(&trial, nodes);
    cldag_context_free(trial.context);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
