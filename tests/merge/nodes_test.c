/* When launches merge, and that the user still sees only nodes. */
#include "merge/fixture.h"

#include <stdio.h>

enum { TIMES = 200000 }; /* launches, which take longer than a build on any device */

static void assert_all(const struct fixture *fixture, cldag_buffer *buffer, size_t count, int value)
{
    const int *const found = read_words(fixture, buffer);
    ASSERT_EACH(i, count, found[i] == value);
}

/* Adds 1 and then 2 to a new buffer. Gives the second node. */
static cldag_node *add_pair(const struct fixture *fixture, cldag_buffer **buffer)
{
    *buffer = new_ints(fixture, WIDE);
    add_sum(fixture, *buffer, *buffer, WIDE, cldag_int(1));
    return add_sum(fixture, *buffer, *buffer, WIDE, cldag_int(2));
}

START_TEST(a_small_graph_that_runs_once_merges_only_on_demand)
{
    static const char *const modes[] = {"always", "never", "auto"};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        const struct fixture fixture = merge_open(modes[i], 1, merge_source);
        cldag_buffer *buffer;
        add_pair(&fixture, &buffer);
        ASSERT_LAUNCHES(&fixture, i == 0, i == 0 ? 0 : 2);
        assert_all(&fixture, buffer, WIDE, 3);
        apps_close(fixture);
    }
}
END_TEST

START_TEST(a_long_loop_merges_in_its_first_run)
{
    struct fixture fixture = merge_open("auto", 1, merge_source);
    cldag_buffer *const buffer = new_ints(&fixture, 1);
    cldag_graph *const body = fixture.graph;
    add_sum(&fixture, buffer, buffer, 1, cldag_int(1));
    fixture.graph = cldag_graph_new(fixture.context);
    const cldag_node *const loop = cldag_add_repeat(fixture.graph, body, TIMES + 1);
    ASSERT_OK(cldag_run(fixture.graph));
    ck_assert_uint_le(merged_launches() + layer_launches("add"), TIMES / 16);
    ck_assert_uint_eq(cldag_node_iterations(loop), TIMES + 1);
    assert_all(&fixture, buffer, 1, TIMES + 1);
    apps_close(fixture);
}
END_TEST

/* The reserved name makes every merged kernel a redefinition. */
START_TEST(members_run_one_by_one_if_the_driver_refuses_their_kernel)
{
    char source[1024];
    (void)snprintf(source, sizeof source, "%stypedef int cldag_merged;\n", merge_source);
    struct fixture fixture = merge_open("always", 1, source);
    cldag_buffer *buffers[2];
    add_pair(&fixture, &buffers[0]);
    ASSERT_LAUNCHES(&fixture, 0, 2);
    fixture_renew(&fixture);
    add_sum(&fixture, buffers[0], buffers[0], WIDE, cldag_int(1));
    add_pair(&fixture, &buffers[1]);
    ASSERT_LAUNCHES(&fixture, 0, 3);
    assert_all(&fixture, buffers[0], WIDE, 4);
    assert_all(&fixture, buffers[1], WIDE, 3);
    apps_close(fixture);
}
END_TEST

START_TEST(each_member_reports_its_devices)
{
    const struct fixture fixture = merge_open("always", 2, merge_source);
    cldag_buffer *buffer;
    const cldag_node *const second = add_pair(&fixture, &buffer);
    ASSERT_LAUNCHES(&fixture, 2, 0);
    ck_assert_uint_eq(cldag_node_device_count(second), 2);
    ck_assert_double_gt(cldag_node_device_share(second, 0), 0);
    ck_assert_double_gt(cldag_node_device_share(second, 1), 0);
    ck_assert_double_eq_tol(cldag_node_device_share(second, 0) + cldag_node_device_share(second, 1),
                            1, 1e-9);
    assert_all(&fixture, buffer, WIDE, 3);
    apps_close(fixture);
}
END_TEST

START_TEST(a_failure_names_the_nodes_and_puts_all_their_outputs_in_doubt)
{
    struct fixture fixture = merge_open("always", 1, merge_source);
    cldag_buffer *const buffers[] = {new_ints(&fixture, WIDE), new_ints(&fixture, WIDE),
                                     new_ints(&fixture, WIDE)};
    add_sum(&fixture, buffers[1], buffers[0], WIDE, cldag_int(1));
    add_sum(&fixture, buffers[2], buffers[1], WIDE, cldag_int(1));
    layer_set_faults((struct layer_faults){.failing_kernel = "cldag_merged"});
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_DEVICE, "node 0 (kernel \"add\")",
                   "node 1 (kernel \"add\")");
    layer_set_faults((struct layer_faults){});
    assert_all(&fixture, buffers[0], WIDE, 0);

    /* The second member is the one that reads what is in doubt. */
    add_sum(&fixture, buffers[0], buffers[0], WIDE, cldag_int(1));
    add_sum(&fixture, buffers[0], buffers[2], WIDE, cldag_int(1));
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_ARGUMENT, "node 1 (kernel \"add\")", "failed");

    /* And here the first member clears the doubt for the second. */
    ADD_KERNEL(fixture, "add", CLDAG_RANGE(WIDE), cldag_overwrite(buffers[1], "[x]"),
               cldag_in(buffers[0], "[x]"), cldag_int(5));
    add_sum(&fixture, buffers[0], buffers[1], WIDE, cldag_int(1));
    ASSERT_LAUNCHES(&fixture, 1, 0);
    assert_all(&fixture, buffers[0], WIDE, 6);
    apps_close(fixture);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("merged nodes", a_small_graph_that_runs_once_merges_only_on_demand,
                    a_long_loop_merges_in_its_first_run,
                    members_run_one_by_one_if_the_driver_refuses_their_kernel,
                    each_member_reports_its_devices,
                    a_failure_names_the_nodes_and_puts_all_their_outputs_in_doubt);
}
