/* The share of one core that the process uses while it waits for a long kernel, in cldag (the worse
 * of the first run and a replay) and in clFinish. On a CPU device the kernel itself counts. */
#include "../examples/common/count.h"
#include "../examples/common/run.h"
#include "churn.h"
#include "settle.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

const char program_name[] = "waiting";

enum { MOST_MILLISECONDS = 4000, RUNS = 2, BYTES = CHURN_GROUP * sizeof(uint32_t) };

static bool measure_share(bool (*wait)(void *user), void *user, double *share)
{
    const double start = now();
    const clock_t used = clock();
    const bool done = wait(user);
    *share = (double)(clock() - used) / CLOCKS_PER_SEC / (now() - start);
    return done;
}

static bool finish(void *plain)
{
    return plain_finish(plain);
}

/* Also finds the rounds, from those of a millisecond. */
static bool measure_plain(struct plain *plain, size_t milliseconds, uint32_t *values,
                          uint32_t *rounds)
{
    if (!plain_open(plain, nullptr, (const char *[]){churn_source, nullptr}, nullptr) ||
        !churn_calibrate(plain, CHURN_GROUP, 1e-3, rounds))
        return false;
    *rounds = (uint32_t)fmin((double)*rounds * (double)milliseconds, UINT32_MAX);
    const size_t group = CHURN_GROUP;
    cl_mem buffer = plain_buffer(plain, BYTES);
    plain_write(plain, buffer, BYTES, values);
    plain_launch(plain, churn_kernel(plain, buffer, 0, *rounds), 1, &group, &group);
    double share = 0;
    if (!measure_share(finish, plain, &share))
        return false;
    plain_read(plain, buffer, BYTES, values);
    print_figure("opencl", share, "cores");
    return plain_finish(plain);
}

static bool measure_cldag(uint32_t *values, uint32_t rounds)
{
    cldag_context *context = cldag_context_new(nullptr);
    cldag_program *program = cldag_program_from_source(context, churn_source, nullptr);
    cldag_buffer *buffer = cldag_buffer_new(context, CLDAG_UINT, CLDAG_SHAPE(CHURN_GROUP));
    cldag_graph *graph = cldag_graph_new(context);
    cldag_add_upload(graph, buffer, values);
    churn_add(graph, program, buffer, CHURN_GROUP, 0, rounds);
    cldag_add_download(graph, buffer, values);

    bool right = cldag_plan(graph) == CLDAG_OK || complain("%s", cldag_last_error());
    double worst = 0, share = 0;
    for (size_t i = 0; right && i < RUNS; i++) {
        right = measure_share(run_graph, graph, &share);
        worst = fmax(worst, share);
    }
    if (right)
        print_figure("cldag", worst, "cores");
    cldag_context_free(context);
    return right;
}

int main(int argc, char **argv)
{
    size_t milliseconds = 0;
    if (argc != 2 || !parse_count("MILLISECONDS", argv[1], 1, MOST_MILLISECONDS, &milliseconds)) {
        fputs("Usage: waiting MILLISECONDS, the length of the kernel\n", stderr);
        return EXIT_USAGE;
    }
    struct plain plain = {};
    uint32_t *values = churn_values_new(CHURN_GROUP), rounds = 0;
    bool right = values && measure_plain(&plain, milliseconds, values, &rounds);
    plain_close(&plain);
    right = right && measure_cldag(values, rounds) &&
            churn_check(values, CHURN_GROUP, map_repeated(churn_map(0, rounds), 1 + RUNS));
    free(values);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
