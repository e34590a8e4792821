/* Times graphs of tiny tasks on the runtime that it is linked with.
 *
 * `overhead` gives the time of a node with no work, replayed and in the first run.
 *
 * `metg` gives the shortest task that keeps 50% of the peak rate (Task Bench's minimum effective
 * task granularity). For every runtime, the peak is the rate of work of plain OpenCL on a chain of
 * long tasks, which `peak` prints as the picoseconds of a round, and a task's length is its rounds
 * at that rate. So the peak is that of one task at a time, and overlapping tasks count in a
 * runtime's favour. Against a full GPU, a runtime with one queue would reach 50% at no length. */
#include "../../examples/common/complain.h"
#include "../../examples/common/count.h"
#include "runtime.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_NODES = 1000000,
    MOST_PICOSECONDS = 1000000,
    PRIMING_NODES = 32, /* enough to reach each kernel of a pattern */
    PEAK_NODES = 8,
    PEAK_WORK = 1 << 18,
    METG_PROBES = 3
};

/* Gives seconds a node. `replay` may be NULL, for the first run alone. */
static bool measure(const struct pattern *pattern, size_t nodes, uint32_t work, double *first,
                    double *replay)
{
    struct workload workload;
    struct timing timing = {};
    bool right = workload_init(&workload, pattern, nodes, work);
    if (right) {
        const struct job job = {.run = runtime_run, .user = &workload};
        const double start = now();
        right = runtime_load(&workload) && runtime_run(&workload);
        *first = (now() - start) / (double)nodes;
        right = right && (!replay || time_briefly(job, runtime_warm_up(), &timing));
        right = runtime_unload(&workload) && right && workload_check(&workload, 1 + timing.runs);
    }
    if (replay)
        *replay = timing.seconds / (double)nodes;
    workload_clear(&workload);
    return right || complain("the %s pattern failed", pattern->name);
}

/* A driver may compile a kernel at its first launch, so a small graph goes ahead. */
static bool report_overhead(const struct pattern *pattern, size_t nodes)
{
    double first = 0, replay = 0;
    if (!measure(pattern, PRIMING_NODES, 0, &first, nullptr) ||
        !measure(pattern, nodes, 0, &first, &replay))
        return false;
    char name[32];
    snprintf(name, sizeof name, "%s_first", pattern->name);
    print_figure(pattern->name, replay * 1e6, "us/node");
    print_figure(name, first * 1e6, "us/node");
    return true;
}

static bool report_peak(void)
{
    double first = 0, replay = 0;
    const bool right = measure(&patterns[0], PEAK_NODES, PEAK_WORK, &first, &replay);
    if (right)
        printf("picoseconds: %.0f\n", replay / PEAK_WORK * 1e12);
    return right;
}

/* Solves time(length) = 2 * length by chords from length 0. Each probe needs a warm-up, so a sweep
 * would be slow. A longer task adds between none and all of its length, which bounds the slope. */
static bool report_metg(const struct pattern *pattern, size_t nodes, double round_seconds)
{
    double length = 0, overhead = 0;
    for (size_t probe = 0; probe < METG_PROBES; probe++) {
        const double work = ceil(length / round_seconds), probed = work * round_seconds;
        double first = 0, replay = 0;
        if (!measure(pattern, nodes, (uint32_t)work, &first, &replay))
            return false;
        overhead = probe == 0 ? replay : overhead;
        const double slope = probe == 0 ? 0 : fmin(fmax((replay - overhead) / probed, 0), 1);
        length = (replay - slope * probed) / (2 - slope);
    }
    print_figure(pattern->name, length * 1e6, "us");
    return true;
}

/* With no picoseconds, it reports the overheads. */
static bool report_patterns(size_t nodes, size_t picoseconds)
{
    bool right = true;
    for (const struct pattern *pattern = patterns; right && pattern < patterns + PATTERNS;
         pattern++) {
        if (picoseconds == 0)
            right = report_overhead(pattern, nodes);
        else if (pattern->has_metg)
            right = report_metg(pattern, nodes, 1e-12 * (double)picoseconds);
    }
    return right;
}

int main(int argc, char **argv)
{
    size_t nodes = 0, picoseconds = 0;
    const bool is_peak = argc == 2 && strcmp(argv[1], "peak") == 0;
    const bool takes_nodes =
        (argc == 3 && strcmp(argv[1], "overhead") == 0) ||
        (argc == 4 && strcmp(argv[1], "metg") == 0 &&
         parse_count("PICOSECONDS", argv[3], 1, MOST_PICOSECONDS, &picoseconds));
    if (!is_peak && !(takes_nodes && parse_count("NODES", argv[2], 1, MOST_NODES, &nodes))) {
        fprintf(stderr, "Usage: %s overhead NODES | peak | metg NODES PICOSECONDS\n", program_name);
        return EXIT_USAGE;
    }
    if (!runtime_open())
        return EXIT_FAILURE;
    const bool right = is_peak ? report_peak() : report_patterns(nodes, picoseconds);
    runtime_close();
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
