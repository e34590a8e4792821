/* Times whole runs of a graph that reduces floats which are already on the device. `fetch` is a sum
 * whose result is also downloaded, and `dot` multiplies one half of the floats by the other. */
#include "../examples/common/count.h"
#include "../examples/common/run.h"
#include "../examples/common/timing.h"
#include "summands.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char program_name[] = "reduce";

static cldag_buffer *add_input(cldag_context *context, cldag_graph *load, const float *host,
                               size_t count)
{
    cldag_buffer *buffer = cldag_buffer_new(context, CLDAG_FLOAT, CLDAG_SHAPE(count));
    cldag_add_upload(load, buffer, host);
    return buffer;
}

static bool measure(const float *a, const float *b, size_t count, bool fetches)
{
    cldag_context *context = cldag_context_new(nullptr);
    cldag_buffer *total = cldag_buffer_new(context, CLDAG_FLOAT, CLDAG_SHAPE(1));
    cldag_graph *load = cldag_graph_new(context), *timed = cldag_graph_new(context);
    cldag_buffer *input = add_input(context, load, a, count);
    if (b)
        cldag_add_dot(timed, total, input, add_input(context, load, b, count));
    else
        cldag_add_reduce(timed, total, CLDAG_SUM, input);

    float result = 0;
    cldag_graph *fetch = fetches ? timed : cldag_graph_new(context);
    cldag_add_download(fetch, total, &result);

    double seconds = 0;
    const bool done =
        run(load) && run(timed) &&
        time_job((struct job){.run = run_graph, .user = timed}, TIMED_RUNS, &seconds) && run(fetch);
    cldag_context_free(context);
    return done && summands_report(a, b, count, result, seconds);
}

int main(int argc, char **argv)
{
    size_t count = 0;
    const char *mode = argc == 3 ? argv[1] : "";
    const bool is_dot = strcmp(mode, "dot") == 0, fetches = strcmp(mode, "fetch") == 0;
    if ((!is_dot && !fetches && strcmp(mode, "sum") != 0) ||
        !parse_count("FLOATS", argv[2], 2, MOST_SUMMANDS, &count)) {
        fputs("Usage: reduce sum|fetch|dot FLOATS\n", stderr);
        return EXIT_USAGE;
    }
    float *summands = summands_new(count);
    const bool right =
        summands && (is_dot ? measure(summands, summands + count / 2, count / 2, false)
                            : measure(summands, nullptr, count, fetches));
    free(summands);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
