/* Times a light in-place kernel on data that exceeds CLDAG_MEMORY_LIMIT, against the staged link.
 * `through` is an upload, the kernel and a download, and `resident` is the kernel alone on what the
 * buffer already holds. Every figure counts the bytes of one direction. */
#include "../examples/common/count.h"
#include "../examples/common/run.h"
#include "churn.h"
#include "link.h"
#include "settle.h"

#include <stdio.h>
#include <stdlib.h>

const char program_name[] = "stream";

enum { MOST_MIB = 16384, ROUNDS = 1 };

static void print_bandwidth(const char *name, size_t count, double seconds)
{
    print_figure(name, (double)(count * sizeof(uint32_t)) / seconds / 1e9, "GB/s");
}

static bool measure_cldag(uint32_t *values, size_t count)
{
    cldag_context *context = cldag_context_new(nullptr);
    cldag_program *program = cldag_program_from_source(context, churn_source, nullptr);
    cldag_buffer *buffer = cldag_buffer_new(context, CLDAG_UINT, CLDAG_SHAPE(count));
    cldag_graph *through = cldag_graph_new(context), *resident = cldag_graph_new(context),
                *fetch = cldag_graph_new(context);
    cldag_add_upload(through, buffer, values);
    churn_add(through, program, buffer, count, 0, ROUNDS);
    cldag_add_download(through, buffer, values);
    churn_add(resident, program, buffer, count, 0, ROUNDS);
    cldag_add_download(fetch, buffer, values);

    struct timing first, second;
    const bool right =
        time_settled((struct job){.run = run_graph, .user = through}, SETTLING_RUNS, &first) &&
        churn_check(values, count, map_repeated(churn_map(0, ROUNDS), first.runs)) &&
        time_settled((struct job){.run = run_graph, .user = resident}, SETTLING_RUNS, &second) &&
        run(fetch) &&
        churn_check(values, count, map_repeated(churn_map(0, ROUNDS), first.runs + second.runs));
    if (right) {
        print_bandwidth("through", count, first.seconds);
        print_bandwidth("resident", count, second.seconds);
    }
    cldag_context_free(context);
    return right;
}

int main(int argc, char **argv)
{
    size_t mib = 0;
    if (argc != 2 || !parse_count("MIB", argv[1], 1, MOST_MIB, &mib)) {
        fputs("Usage: stream MIB, the size of the data\n", stderr);
        return EXIT_USAGE;
    }
    const size_t count = (mib << 20) / sizeof(uint32_t);
    uint32_t *values = churn_values_new(count);
    struct link_times link;
    bool right = values && link_measure(values, count, &link);
    if (right) {
        print_bandwidth("upload", count, link.upload);
        print_bandwidth("duplex", count, link.duplex);
        right = measure_cldag(values, count);
    }
    free(values);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
