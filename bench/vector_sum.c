/* Times a vector sum from and to host arrays: two uploads, a kernel and a download. `malloc` and
 * `pinned` say where the arrays come from, and also time plain OpenCL on them. `alone` is `malloc`
 * without that baseline, on any devices. */
#include "../examples/common/count.h"
#include "../examples/common/run.h"
#include "plain.h"
#include "settle.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char program_name[] = "vector_sum";

static const char source[] = {
#embed "bench/vector_sum.cl" suffix(, 0)
};

enum { ARRAYS = 3, MOST_KIB = 1 << 24 };

struct sum {
    size_t count, bytes; /* of one array */
    float *arrays[ARRAYS];
    struct plain plain;
    cl_mem buffers[ARRAYS];
    cl_kernel kernel;
};

/* The result is wiped before a last run, so that it cannot be left from an earlier one. */
static bool measure(const struct sum *sum, const char *name, struct job job, size_t warm_ups)
{
    struct timing timing;
    if (!time_settled(job, warm_ups, &timing))
        return false;
    memset(sum->arrays[2], 0, sum->bytes);
    if (!job.run(job.user))
        return false;
    for (size_t i = 0; i < sum->count; i++)
        if (sum->arrays[2][i] != sum->arrays[0][i] + sum->arrays[1][i])
            return complain("element %zu of the result is wrong with %s", i, name);
    print_figure(name, ARRAYS * (double)sum->bytes / timing.seconds / 1e9, "GB/s");
    printf("seconds: %.7f\n", timing.seconds);
    return true;
}

static bool measure_cldag(const struct sum *sum, cldag_context *context)
{
    cldag_buffer *buffers[ARRAYS];
    for (size_t i = 0; i < ARRAYS; i++)
        buffers[i] = cldag_buffer_new(context, CLDAG_FLOAT, CLDAG_SHAPE(sum->count));
    cldag_graph *graph = cldag_graph_new(context);
    cldag_add_upload(graph, buffers[0], sum->arrays[0]);
    cldag_add_upload(graph, buffers[1], sum->arrays[1]);
    cldag_add_kernel(graph, cldag_program_from_source(context, source, nullptr), "sum",
                     CLDAG_RANGE(sum->count), cldag_in(buffers[0], "[x]"),
                     cldag_in(buffers[1], "[x]"), cldag_out(buffers[2], "[x]"));
    cldag_add_download(graph, buffers[2], sum->arrays[2]);
    return measure(sum, "cldag", (struct job){.run = run_graph, .user = graph}, SETTLING_RUNS);
}

static bool run_plain(void *user)
{
    struct sum *sum = user;
    plain_write(&sum->plain, sum->buffers[0], sum->bytes, sum->arrays[0]);
    plain_write(&sum->plain, sum->buffers[1], sum->bytes, sum->arrays[1]);
    plain_launch(&sum->plain, sum->kernel, 1, &sum->count, nullptr);
    plain_read(&sum->plain, sum->buffers[2], sum->bytes, sum->arrays[2]);
    return plain_finish(&sum->plain);
}

static bool measure_plain(struct sum *sum)
{
    bool right = plain_open(&sum->plain, nullptr, (const char *[]){source, nullptr}, nullptr);
    if (right) {
        struct plain_arg arguments[ARRAYS + 1] = {{}};
        for (size_t i = 0; i < ARRAYS; i++) {
            sum->buffers[i] = plain_buffer(&sum->plain, sum->bytes);
            arguments[i] = (struct plain_arg){sizeof(cl_mem), &sum->buffers[i]};
        }
        sum->kernel = plain_kernel(&sum->plain, "sum", arguments);
        right = measure(sum, "opencl", (struct job){.run = run_plain, .user = sum}, 1);
    }
    plain_close(&sum->plain);
    return right;
}

/* The periods are primes, so that a piece in the wrong place shows. */
static bool pose(struct sum *sum)
{
    if (!sum->arrays[0] || !sum->arrays[1] || !sum->arrays[2])
        return complain("out of memory");
    for (size_t i = 0; i < sum->count; i++) {
        sum->arrays[0][i] = (float)(uint32_t)(i % 1000003 + 1);
        sum->arrays[1][i] = (float)(uint32_t)(i % 4000037);
    }
    return true;
}

int main(int argc, char **argv)
{
    size_t kib = 0;
    const char *mode = argc == 3 ? argv[1] : "";
    const bool pins = strcmp(mode, "pinned") == 0, is_alone = strcmp(mode, "alone") == 0;
    if ((!pins && !is_alone && strcmp(mode, "malloc") != 0) ||
        !parse_count("KIB", argv[2], 1, MOST_KIB, &kib)) {
        fputs("Usage: vector_sum malloc|pinned|alone KIB, the size of one array\n", stderr);
        return EXIT_USAGE;
    }
    cldag_context *context = cldag_context_new(nullptr);
    if (!context) {
        complain("%s", cldag_last_error());
        return EXIT_FAILURE;
    }
    struct sum sum = {.count = kib * 1024 / sizeof(float), .bytes = kib * 1024};
    for (size_t i = 0; i < ARRAYS; i++)
        sum.arrays[i] = pins ? cldag_pinned_new(context, sum.bytes) : malloc(sum.bytes);
    const bool right =
        pose(&sum) && measure_cldag(&sum, context) && (is_alone || measure_plain(&sum));
    cldag_context_free(context);
    for (size_t i = 0; !pins && i < ARRAYS; i++)
        free(sum.arrays[i]);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
