/* Nodes that touch the same elements take effect in the order they were added. */
#include "field/rig.h"

#include <pthread.h>

static const char source[] =
    "#define X get_global_id(0)\n"
    "kernel void in_out(global const int *in, global int *out) { out[X] = 2 * in[X]; }\n"
    "kernel void out_in(global int *out, global const int *in) { out[X] = in[X] + 1; }\n"
    "kernel void reverse(global const int *in, global int *out) { out[X] = in[119 - X]; }\n"
    "kernel void set(global int *out, int first, int value) { out[first + X] = value; }\n"
    "kernel void increase(global int *n, int step) { n[X] += step; }\n";

enum { SIZE = 120, HALF = SIZE / 2 };

struct bench {
    struct rig rig;
    cldag_program *program;
};

static struct bench open_bench(int arrangement)
{
    const struct rig rig = rig_open(arrangement);
    return (struct bench){rig, cldag_program_from_source(rig.context, source, nullptr)};
}

static cldag_buffer *new_buffer(struct bench bench)
{
    return cldag_buffer_new(bench.rig.context, CLDAG_INT, CLDAG_SHAPE(SIZE));
}

/* When split, each device reads what others hold. */
static cldag_node *add_reversed_download(struct bench bench, cldag_buffer *buffer, int *host)
{
    cldag_buffer *const reversed = new_buffer(bench);
    cldag_node *const node =
        cldag_add_kernel(bench.rig.graph, bench.program, "reverse", CLDAG_RANGE(SIZE),
                         cldag_in(buffer, "[119-x]"), cldag_out(reversed, "[x]"));
    cldag_add_download(bench.rig.graph, reversed, host);
    return node;
}

static void add_set_half(struct bench bench, size_t device, cldag_buffer *buffer, int first,
                         int value)
{
    cldag_node_pin(cldag_add_kernel(bench.rig.graph, bench.program, "set", CLDAG_RANGE(HALF),
                                    cldag_out(buffer, "[x+$first]"), cldag_int(first),
                                    cldag_int(value)),
                   device);
}

START_TEST(buffer_bound_as_input_and_output_is_seen_written)
{
    int start[SIZE], seen[3][SIZE];
    for (int i = 0; i < SIZE; i++)
        start[i] = i;
    const struct bench bench = open_bench(_i);
    cldag_buffer *const buffer = new_buffer(bench);
    const cldag_arg in = cldag_in(buffer, "[x]"), out = cldag_out(buffer, "[x]");

    /* The first reader leaves copies on other devices, which each write must make stale. */
    cldag_add_upload(bench.rig.graph, buffer, start);
    add_reversed_download(bench, buffer, seen[0]);
    cldag_add_kernel(bench.rig.graph, bench.program, "in_out", CLDAG_RANGE(SIZE), in, out);
    add_reversed_download(bench, buffer, seen[1]);
    cldag_add_kernel(bench.rig.graph, bench.program, "out_in", CLDAG_RANGE(SIZE), out, in);
    add_reversed_download(bench, buffer, seen[2]);
    ASSERT_OK(cldag_run(bench.rig.graph));

    for (int i = 0; i < SIZE; i++) {
        ck_assert_int_eq(seen[0][SIZE - 1 - i], i);
        ck_assert_int_eq(seen[1][SIZE - 1 - i], 2L * i);
        ck_assert_int_eq(seen[2][SIZE - 1 - i], 2L * i + 1);
    }
    rig_close(bench.rig);
}
END_TEST

START_TEST(slow_copy_is_not_overtaken_by_a_write)
{
    enum { OLD = 7, NEW = 8 };
    int seen[SIZE];
    const struct bench bench = open_bench(_i);
    cldag_buffer *const buffer = new_buffer(bench);
    add_set_half(bench, 0, buffer, 0, OLD);
    cldag_node_pin(add_reversed_download(bench, buffer, seen), 1);
    add_set_half(bench, 0, buffer, 0, NEW);

    /* In the first run, a driver that compiles late can be slower than the copy. */
    layer_set_faults((struct layer_faults){.slow_reads = true});
    for (int run = 0; run < 2; run++) {
        ASSERT_OK(cldag_run(bench.rig.graph));
        for (int i = 0; i < HALF; i++)
            ck_assert_int_eq(seen[SIZE - 1 - i], OLD);
    }
    rig_close(bench.rig);
}
END_TEST

START_TEST(later_write_wins_an_overlap)
{
    static const int firsts[] = {0, 50, 25, 59, 1, 30, 30};
    int expected[SIZE] = {}, downloaded[SIZE], reversed[SIZE];
    const struct bench bench = open_bench(_i);
    cldag_buffer *const buffer = new_buffer(bench);
    for (size_t turn = 0; turn < sizeof firsts / sizeof *firsts; turn++) {
        const int value = (int)turn + 1;
        add_set_half(bench, turn % bench.rig.devices, buffer, firsts[turn], value);
        for (int i = 0; i < HALF; i++)
            expected[firsts[turn] + i] = value;
    }
    cldag_add_download(bench.rig.graph, buffer, downloaded);
    add_reversed_download(bench, buffer, reversed);
    ASSERT_OK(cldag_run(bench.rig.graph));

    ASSERT_SAME_WORDS(downloaded, expected, SIZE);
    for (int i = 0; i < SIZE; i++)
        ck_assert_int_eq(reversed[SIZE - 1 - i], expected[i]);
    rig_close(bench.rig);
}
END_TEST

enum { RUNS = 1000 };

struct worker {
    struct bench bench;
    int step;
    int right_runs;
};

static void *increase_repeatedly(void *argument)
{
    struct worker *const worker = argument;
    int values[SIZE];
    cldag_buffer *const buffer = new_buffer(worker->bench);
    cldag_graph *const graph = cldag_graph_new(worker->bench.rig.context);
    cldag_add_kernel(graph, worker->bench.program, "increase", CLDAG_RANGE(SIZE),
                     cldag_inout(buffer, "[x]", "[x]"), cldag_int(worker->step));
    cldag_add_download(graph, buffer, values);
    for (int run = 1; run <= RUNS; run++) {
        bool right = cldag_run(graph) == CLDAG_OK;
        for (int i = 0; i < SIZE && right; i++)
            right = values[i] == run * worker->step;
        worker->right_runs += right;
    }
    return nullptr;
}

START_TEST(threads_that_share_a_kernel_keep_their_arguments)
{
    const struct bench bench = open_bench(_i);
    struct worker workers[2] = {{bench, 3, 0}, {bench, 1001, 0}};
    pthread_t threads[2];
    for (size_t i = 0; i < 2; i++)
        ck_assert_int_eq(pthread_create(&threads[i], nullptr, increase_repeatedly, &workers[i]), 0);
    for (size_t i = 0; i < 2; i++) {
        ck_assert_int_eq(pthread_join(threads[i], nullptr), 0);
        ck_assert_int_eq(workers[i].right_runs, RUNS);
    }
    rig_close(bench.rig);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("ordering");
    rig_add_test(suite, buffer_bound_as_input_and_output_is_seen_written, RIG_ANY);
    rig_add_test(suite, slow_copy_is_not_overtaken_by_a_write, RIG_SEVERAL | RIG_USER_EVENTS);
    rig_add_test(suite, later_write_wins_an_overlap, RIG_SEVERAL);
    rig_add_test(suite, threads_that_share_a_kernel_keep_their_arguments, RIG_SAMPLE);
    return suite;
}
