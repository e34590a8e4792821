/* Times one compute-bound kernel on CPU sub-devices of unequal sizes, against the sum of the rates
 * that plain OpenCL reaches on each alone. */
#include "../examples/common/count.h"
#include "../examples/common/run.h"
#include "churn.h"
#include "settle.h"

#include <cldag_opencl.h>
#include <stdio.h>
#include <stdlib.h>

const char program_name[] = "unequal";

enum { MOST_DEVICES = 16, MOST_CORES = 1024, VALUES_PER_CORE = 256 * CHURN_GROUP };
static const double run_seconds = 0.05;

struct team {
    cl_uint count;
    size_t cores[MOST_DEVICES], values;
    cl_device_id devices[MOST_DEVICES];
    uint32_t rounds;
    double rates[MOST_DEVICES], total_rate; /* alone, in values a second */
};

static bool partition(struct team *team)
{
    cl_device_partition_property counts[MOST_DEVICES + 3] = {CL_DEVICE_PARTITION_BY_COUNTS};
    for (size_t i = 0; i < team->count; i++)
        counts[i + 1] = (cl_device_partition_property)team->cores[i];
    cl_device_id cpu = nullptr;
    return plain_find("cpu", &cpu) &&
           (clCreateSubDevices(cpu, counts, team->count, team->devices, nullptr) == CL_SUCCESS ||
            complain("the CPU cannot be divided so; ask for fewer cores"));
}

/* Each device does the share that its cores suggest. The first also fixes the rounds. */
static bool measure_alone(struct team *team, size_t device)
{
    const size_t count = team->cores[device] * VALUES_PER_CORE;
    struct plain plain;
    double seconds = 0;
    const bool right = plain_open_device(&plain, team->devices[device],
                                         (const char *[]){churn_source, nullptr}, nullptr) &&
                       (device > 0 || churn_calibrate(&plain, count, run_seconds, &team->rounds)) &&
                       churn_time(&plain, count, team->rounds, &seconds);
    plain_close(&plain);
    if (right) {
        team->rates[device] = (double)count / seconds;
        team->total_rate += team->rates[device];
    }
    return right;
}

struct by_hand {
    const struct team *team;
    struct plain plains[MOST_DEVICES];
    cl_kernel kernels[MOST_DEVICES];
    size_t counts[MOST_DEVICES];
};

static bool run_by_hand(void *user)
{
    struct by_hand *hand = user;
    for (size_t i = 0; i < hand->team->count; i++) {
        plain_launch(&hand->plains[i], hand->kernels[i], 1, &hand->counts[i],
                     &(size_t){CHURN_GROUP});
        plain_note(&hand->plains[i], clFlush(hand->plains[i].queue), "flush");
    }
    bool right = true;
    for (size_t i = 0; i < hand->team->count; i++)
        right &= plain_finish(&hand->plains[i]);
    return right;
}

/* All at once in plain OpenCL, with ideal shares, shows what the cores cost each other. */
static bool measure_by_hand(const struct team *team)
{
    struct by_hand hand = {.team = team};
    size_t opened = 0, total = 0;
    bool right = true;
    for (; right && opened < team->count; opened++) {
        struct plain *plain = &hand.plains[opened];
        char salt[32];
        snprintf(salt, sizeof salt, "-DDEVICE=%zu", opened);
        right = plain_open_device(plain, team->devices[opened],
                                  (const char *[]){churn_source, nullptr}, salt);
        const double share = (double)team->values * team->rates[opened] / team->total_rate;
        total += hand.counts[opened] = (size_t)(share / CHURN_GROUP + 0.5) * CHURN_GROUP;
        if (right)
            hand.kernels[opened] =
                churn_kernel(plain, plain_buffer(plain, hand.counts[opened] * sizeof(uint32_t)), 0,
                             team->rounds);
    }
    struct timing timing;
    right = right && time_settled((struct job){.run = run_by_hand, .user = &hand}, 2, &timing);
    if (right)
        print_figure("opencl", (double)total / timing.seconds * team->rounds / 1e9, "G rounds/s");
    while (opened > 0)
        plain_close(&hand.plains[--opened]);
    return right;
}

static void report(const struct team *team, const cldag_node *node, double seconds)
{
    printf("shares:");
    for (size_t i = 0; i < team->count; i++)
        printf("%s %.1f%% on %zu cores (ideally %.1f%%)", i > 0 ? "," : "",
               100 * cldag_node_device_share(node, i), team->cores[i],
               100 * team->rates[i] / team->total_rate);
    printf("\nseconds: %.6f\n", seconds);
    print_figure("cldag", (double)team->values / seconds * team->rounds / 1e9, "G rounds/s");
    print_figure("alone", team->total_rate * team->rounds / 1e9, "G rounds/s");
}

static bool measure_together(const struct team *team, uint32_t *values)
{
    cl_context shared =
        clCreateContext(nullptr, team->count, team->devices, nullptr, nullptr, nullptr);
    cldag_context *context = cldag_context_wrap(shared, team->devices, team->count);
    cldag_buffer *buffer = cldag_buffer_new(context, CLDAG_UINT, CLDAG_SHAPE(team->values));
    cldag_graph *load = cldag_graph_new(context), *timed = cldag_graph_new(context),
                *fetch = cldag_graph_new(context);
    cldag_add_upload(load, buffer, values);
    cldag_node *node = churn_add(timed, cldag_program_from_source(context, churn_source, nullptr),
                                 buffer, team->values, 0, team->rounds);
    cldag_node_set_local(node, CLDAG_RANGE(CHURN_GROUP));
    cldag_add_download(fetch, buffer, values);

    struct timing timing;
    const bool right =
        run(load) &&
        time_settled((struct job){.run = run_graph, .user = timed}, SETTLING_RUNS, &timing) &&
        run(fetch) &&
        churn_check(values, team->values, map_repeated(churn_map(0, team->rounds), timing.runs));
    if (right)
        report(team, node, timing.seconds);
    cldag_context_free(context);
    clReleaseContext(shared);
    return right;
}

static bool parse_team(int argc, char **argv, struct team *team)
{
    *team = (struct team){.count = (cl_uint)argc - 1};
    if (argc < 2 || team->count > MOST_DEVICES)
        return false;
    for (size_t i = 0; i < team->count; i++) {
        if (!parse_count("CORES", argv[i + 1], 1, MOST_CORES, &team->cores[i]))
            return false;
        team->values += team->cores[i] * VALUES_PER_CORE;
    }
    return true;
}

int main(int argc, char **argv)
{
    struct team team;
    if (!parse_team(argc, argv, &team)) {
        fprintf(stderr, "Usage: unequal CORES..., for each of up to %d sub-devices\n",
                MOST_DEVICES);
        return EXIT_USAGE;
    }
    uint32_t *values = churn_values_new(team.values);
    bool right = values && partition(&team);
    for (size_t i = 0; right && i < team.count; i++)
        right = measure_alone(&team, i);
    right = right && measure_together(&team, values) && measure_by_hand(&team);
    free(values);
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
