/* Runs end: on drivers that are lazy or that block, after a failure, and in a forked child. */
#include "field/rig.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char source[] =
    "#define X get_global_id(0)\n"
    "kernel void count(global int *n) { n[X]++; }\n"
    "kernel void first(global int *n) { n[X] += 10; }\n"
    "kernel void second(global int *n) { n[X] += 20; }\n"
    "kernel void third(global int *n) { n[X] += 30; }\n"
    "kernel void add(global const int *a, global const int *b, global int *sum) {\n"
    "    sum[X] = a[X] + b[X];\n"
    "}\n";

enum { SIZE = 60 };

struct counter {
    struct rig rig;
    cldag_program *program;
    cldag_buffer *buffer;
};

static cldag_buffer *new_buffer(struct rig rig)
{
    return cldag_buffer_new(rig.context, CLDAG_INT, CLDAG_SHAPE(SIZE));
}

static struct counter open_counter(int arrangement)
{
    const struct rig rig = rig_open(arrangement);
    return (struct counter){rig, cldag_program_from_source(rig.context, source, nullptr),
                            new_buffer(rig)};
}

static cldag_node *add_step(struct counter counter, cldag_graph *graph, const char *kernel)
{
    return cldag_add_kernel(graph, counter.program, kernel, CLDAG_RANGE(SIZE),
                            cldag_inout(counter.buffer, "[x]", "[x]"));
}

static void finish_with_count(struct counter counter, int expected)
{
    int values[SIZE];
    cldag_add_download(counter.rig.graph, counter.buffer, values);
    ASSERT_OK(cldag_run(counter.rig.graph));
    for (size_t i = 0; i < SIZE; i++)
        ck_assert_int_eq(values[i], expected);
    rig_close(counter.rig);
}

START_TEST(chain_crosses_devices_that_need_flushes)
{
    const struct counter counter = open_counter(_i);
    layer_set_faults((struct layer_faults){.idle_until_flushed = true});
    for (size_t i = 0; i < 100; i++)
        cldag_node_pin(add_step(counter, counter.rig.graph, "count"), i % 2);
    finish_with_count(counter, 100);
}
END_TEST

START_TEST(loop_crosses_devices_that_need_flushes)
{
    const struct counter counter = open_counter(_i);
    layer_set_faults((struct layer_faults){.idle_until_flushed = true});
    cldag_graph *const body = cldag_graph_new(counter.rig.context);
    for (size_t device = 0; device < 2; device++)
        cldag_node_pin(add_step(counter, body, "count"), device);
    cldag_add_repeat(counter.rig.graph, body, 50);
    finish_with_count(counter, 100);
}
END_TEST

static cldag_buffer *add_sum(struct counter counter, cldag_graph *graph, size_t device,
                             cldag_buffer *a, cldag_buffer *b, cldag_buffer *sum)
{
    cldag_node_pin(cldag_add_kernel(graph, counter.program, "add", CLDAG_RANGE(SIZE),
                                    cldag_in(a, "[x]"), cldag_in(b, "[x]"), cldag_out(sum, "[x]")),
                   device);
    return sum;
}

/* Each arm of the diamond changes device half way, so the two devices wait for each other. */
START_TEST(diamond_with_edges_both_ways_finishes)
{
    const struct counter counter = open_counter(_i);
    cldag_buffer *const top = counter.buffer;
    cldag_graph *const body = cldag_graph_new(counter.rig.context);
    cldag_buffer *arms[2];
    for (size_t arm = 0; arm < 2; arm++)
        arms[arm] = add_sum(counter, body, arm, top, top, new_buffer(counter.rig));
    for (size_t arm = 0; arm < 2; arm++)
        arms[arm] = add_sum(counter, body, 1 - arm, arms[arm], top, new_buffer(counter.rig));
    add_sum(counter, body, 0, arms[0], arms[1], top);

    add_step(counter, counter.rig.graph, "count");
    cldag_add_repeat(counter.rig.graph, body, 5);
    finish_with_count(counter, 6 * 6 * 6 * 6 * 6);
}
END_TEST

static void run_chain_whose_middle_fails(int arrangement, bool pinned)
{
    static const char *const kernels[] = {"first", "second", "third"};
    const struct counter counter = open_counter(arrangement);
    for (size_t i = 0; i < 3; i++) {
        cldag_node *const node = add_step(counter, counter.rig.graph, kernels[i]);
        if (pinned)
            cldag_node_pin(node, i % counter.rig.devices);
    }
    layer_set_faults((struct layer_faults){.failing_kernel = "second"});
    ck_assert_int_ne(cldag_run(counter.rig.graph), CLDAG_OK);
    ASSERT_ERROR_SAYS("second");
    rig_close(counter.rig);
    ck_assert_uint_gt(layer_launches("first"), 0);
    ck_assert_uint_eq(layer_launches("third"), 0);
}

START_TEST(failed_enqueue_stops_a_chain_across_devices)
{
    run_chain_whose_middle_fails(_i, true);
}
END_TEST

START_TEST(failed_enqueue_stops_a_split_chain)
{
    run_chain_whose_middle_fails(_i, false);
}
END_TEST

static void assert_child_succeeds(pid_t child)
{
    int status = 0;
    ck_assert_int_gt(child, 0);
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
}

START_TEST(fork_before_first_context_is_harmless)
{
    const pid_t child = check_fork();
    if (child != 0)
        assert_child_succeeds(child);
    const struct counter counter = open_counter(_i);
    add_step(counter, counter.rig.graph, "count");
    finish_with_count(counter, 1);
    if (child == 0)
        _exit(EXIT_SUCCESS);
}
END_TEST

START_TEST(fork_after_a_run_is_refused_in_the_child)
{
    const struct counter counter = open_counter(_i);
    add_step(counter, counter.rig.graph, "count");
    ASSERT_OK(cldag_run(counter.rig.graph));

    const pid_t child = check_fork();
    if (child == 0) {
        ck_assert_int_ne(cldag_run(counter.rig.graph), CLDAG_OK);
        ASSERT_ERROR_SAYS("fork");
        ck_assert_ptr_null(cldag_context_new("cpu"));
        ASSERT_ERROR_SAYS("fork");
        cldag_context_free(counter.rig.context);
        _exit(EXIT_SUCCESS);
    }
    assert_child_succeeds(child);
    finish_with_count(counter, 2);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("progress");
    rig_add_test(suite, chain_crosses_devices_that_need_flushes, RIG_POCL | RIG_USER_EVENTS);
    rig_add_test(suite, loop_crosses_devices_that_need_flushes, RIG_POCL | RIG_USER_EVENTS);
    rig_add_test(suite, diamond_with_edges_both_ways_finishes, RIG_SEVERAL);
    rig_add_test(suite, failed_enqueue_stops_a_chain_across_devices, RIG_ANY);
    rig_add_test(suite, failed_enqueue_stops_a_split_chain, RIG_SAMPLE);
    rig_add_test(suite, fork_before_first_context_is_harmless, RIG_SAMPLE);
    rig_add_test(suite, fork_after_a_run_is_refused_in_the_child, RIG_SAMPLE);
    return suite;
}
