/* Times independent chains of narrow kernels, added chain by chain, and the same in plain OpenCL
 * with a queue for each chain. It prints the rounds that give the kernels their length, for
 * chains_starpu. */
#include "../examples/common/count.h"
#include "../examples/common/run.h"
#include "chain_set.h"

#include <stdio.h>
#include <stdlib.h>

const char program_name[] = "chains";

enum { CHAIN_BYTES = CHURN_GROUP * sizeof(uint32_t), MOST_MICROSECONDS = 10000 };

struct by_hand {
    struct plain plain;
    cl_command_queue queues[CHAINS];
    cl_kernel kernels[CHAINS];
};

/* Step by step, so that every queue has work from the start. */
static bool run_by_hand(void *user)
{
    struct by_hand *hand = user;
    const size_t group = CHURN_GROUP;
    for (uint32_t step = 0; step < CHAIN_LENGTH; step++) {
        for (size_t chain = 0; chain < CHAINS; chain++) {
            hand->plain.queue = hand->queues[chain];
            plain_note(&hand->plain, clSetKernelArg(hand->kernels[chain], 1, sizeof step, &step),
                       "set the step");
            plain_launch(&hand->plain, hand->kernels[chain], 1, &group, &group);
        }
    }
    for (size_t chain = 0; chain < CHAINS; chain++)
        plain_note(&hand->plain, clFlush(hand->queues[chain]), "flush");
    return plain_finish(&hand->plain);
}

static bool measure_by_hand(struct by_hand *hand, uint32_t *values, uint32_t rounds)
{
    struct plain *plain = &hand->plain;
    cl_mem buffers[CHAINS];
    for (size_t chain = 0; chain < CHAINS; chain++) {
        hand->queues[chain] = plain_queue(plain);
        buffers[chain] = plain_buffer(plain, CHAIN_BYTES);
        hand->kernels[chain] = churn_kernel(plain, buffers[chain], 0, rounds);
        plain_write(plain, buffers[chain], CHAIN_BYTES, values + chain * CHURN_GROUP);
    }
    struct timing timing;
    if (!time_settled((struct job){.run = run_by_hand, .user = hand}, 1, &timing))
        return false;
    for (size_t chain = 0; chain < CHAINS; chain++)
        plain_read(plain, buffers[chain], CHAIN_BYTES, values + chain * CHURN_GROUP);
    return plain_finish(plain) && chain_set_report("opencl", values, rounds, timing);
}

static bool measure_plain(double kernel_seconds, uint32_t *rounds)
{
    struct by_hand hand = {};
    uint32_t *values = churn_values_new(CHAIN_VALUES);
    double seconds = 0;
    bool right =
        values &&
        plain_open(&hand.plain, nullptr, (const char *[]){churn_source, nullptr}, nullptr) &&
        churn_calibrate(&hand.plain, CHURN_GROUP, kernel_seconds, rounds) &&
        churn_time(&hand.plain, CHURN_GROUP, *rounds, &seconds);
    if (right) {
        printf("rounds: %u\n", *rounds);
        print_figure("kernel", seconds * 1e6, "us");
        right = measure_by_hand(&hand, values, *rounds);
    }
    plain_close(&hand.plain);
    free(values);
    return right;
}

static bool measure_cldag(uint32_t rounds)
{
    uint32_t *values = churn_values_new(CHAIN_VALUES);
    if (!values)
        return false;
    cldag_context *context = cldag_context_new(nullptr);
    cldag_program *program = cldag_program_from_source(context, churn_source, nullptr);
    cldag_graph *load = cldag_graph_new(context), *timed = cldag_graph_new(context),
                *fetch = cldag_graph_new(context);
    for (size_t chain = 0; chain < CHAINS; chain++) {
        cldag_buffer *buffer = cldag_buffer_new(context, CLDAG_UINT, CLDAG_SHAPE(CHURN_GROUP));
        cldag_add_upload(load, buffer, values + chain * CHURN_GROUP);
        for (uint32_t step = 0; step < CHAIN_LENGTH; step++)
            cldag_node_set_local(churn_add(timed, program, buffer, CHURN_GROUP, step, rounds),
                                 CLDAG_RANGE(CHURN_GROUP));
        cldag_add_download(fetch, buffer, values + chain * CHURN_GROUP);
    }
    struct timing timing;
    const bool right =
        run(load) &&
        time_settled((struct job){.run = run_graph, .user = timed}, SETTLING_RUNS, &timing) &&
        run(fetch) && chain_set_report("cldag", values, rounds, timing);
    cldag_context_free(context);
    free(values);
    return right;
}

int main(int argc, char **argv)
{
    size_t microseconds = 0;
    if (argc != 2 || !parse_count("MICROSECONDS", argv[1], 1, MOST_MICROSECONDS, &microseconds)) {
        fputs("Usage: chains MICROSECONDS, the length of a kernel\n", stderr);
        return EXIT_USAGE;
    }
    uint32_t rounds = 0;
    return measure_plain(1e-6 * (double)microseconds, &rounds) && measure_cldag(rounds)
               ? EXIT_SUCCESS
               : EXIT_FAILURE;
}
