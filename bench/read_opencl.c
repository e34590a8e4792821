/* How fast plain OpenCL can read floats: the best of several kernels and geometries. `stream` times
 * launches back to back, which gives the device's bandwidth, and `once` waits for each. */
#include "../examples/common/complain.h"
#include "../examples/common/count.h"
#include "../examples/common/rounding.h"
#include "../examples/common/timing.h"
#include "plain.h"
#include "summands.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char program_name[] = "read_opencl";

static const char source[] = {
#embed "bench/read.cl" suffix(, 0)
};

enum { MOST_LOADS = 16, STREAM_LAUNCHES = 10, TRIAL_RUNS = 3, THREADS_PER_UNIT = 2048 };

struct bench {
    struct plain plain;
    cl_uint count;
    cl_mem floats, total;
    size_t launches; /* before each wait */
};

struct reader {
    struct bench *bench;
    cl_kernel kernel;
    size_t loads, range, local;
};

static cl_kernel make_kernel(struct bench *bench, size_t loads, cl_int checks)
{
    char name[32];
    snprintf(name, sizeof name, "read%zu", loads);
    const struct plain_arg arguments[] = {{sizeof(cl_mem), &bench->floats},
                                          {sizeof(cl_uint), &bench->count},
                                          {sizeof(cl_mem), &bench->total},
                                          {sizeof(cl_int), &checks},
                                          {}};
    return plain_kernel(&bench->plain, name, arguments);
}

static bool run_reader(void *user)
{
    const struct reader *reader = user;
    for (size_t i = 0; i < reader->bench->launches; i++)
        plain_launch(&reader->bench->plain, reader->kernel, 1, &reader->range, &reader->local);
    return plain_finish(&reader->bench->plain);
}

/* Tries each kernel with a group for every chunk, and with just enough groups to fill the device.
 */
static bool find_best(struct bench *bench, struct reader *best)
{
    double least = INFINITY;
    for (size_t loads = 1; loads <= MOST_LOADS; loads *= 2) {
        cl_kernel kernel = make_kernel(bench, loads, 0);
        for (size_t local = 128; local <= 256; local *= 2) {
            const size_t ranges[] = {round_up(divide_up(bench->count, 4 * loads), local),
                                     THREADS_PER_UNIT * bench->plain.compute_units};
            for (size_t i = 0; i < 2; i++) {
                struct reader reader = {bench, kernel, loads, ranges[i], local};
                double seconds = 0;
                if (!time_job((struct job){.run = run_reader, .user = &reader}, TRIAL_RUNS,
                              &seconds))
                    return false;
                *best = seconds < least ? reader : *best;
                least = fmin(least, seconds);
            }
        }
    }
    return true;
}

static bool measure(struct bench *bench, const float *summands)
{
    struct plain *plain = &bench->plain;
    cl_int total = 0;
    bench->floats = plain_buffer(plain, bench->count * sizeof *summands);
    bench->total = plain_buffer(plain, sizeof total);
    plain_write(plain, bench->floats, bench->count * sizeof *summands, summands);
    plain_write(plain, bench->total, sizeof total, &total);

    struct reader best = {.bench = bench};
    double seconds = 0;
    if (!find_best(bench, &best) || !time_job((struct job){.run = run_reader, .user = &best},
                                              TIMED_RUNS / bench->launches, &seconds))
        return false;
    plain_describe(plain);
    printf("best: %zu loads an item, %zu groups of %zu\n", best.loads, best.range / best.local,
           best.local);

    plain_launch(plain, make_kernel(bench, best.loads, 1), 1, &best.range, &best.local);
    plain_read(plain, bench->total, sizeof total, &total);
    return plain_finish(plain) && summands_report(summands, nullptr, bench->count, total,
                                                  seconds / (double)bench->launches);
}

int main(int argc, char **argv)
{
    size_t count = 0;
    const char *mode = argc == 3 ? argv[1] : "";
    const bool streams = strcmp(mode, "stream") == 0;
    if ((!streams && strcmp(mode, "once") != 0) ||
        !parse_count("FLOATS", argv[2], 2, MOST_SUMMANDS, &count)) {
        fputs("Usage: read_opencl stream|once FLOATS\n", stderr);
        return EXIT_USAGE;
    }
    struct bench bench = {.count = (cl_uint)count, .launches = streams ? STREAM_LAUNCHES : 1};
    float *summands = summands_new(count);
    const bool right =
        summands && plain_open(&bench.plain, nullptr, (const char *[]){source, nullptr}, nullptr) &&
        measure(&bench, summands);
    plain_close(&bench.plain);
    free(summands);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
