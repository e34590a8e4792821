/* What a node says about its last run. */
#include "api/fixture.h"

#include <string.h>

enum { ITEMS = 96 };

static const char source[] = "kernel void idle(global int *a) {}";

static cldag_node *add_idle(const struct fixture *fixture, size_t items, const char *writes)
{
    cldag_buffer *const buffer = cldag_buffer_new(fixture->context, CLDAG_INT, CLDAG_SHAPE(ITEMS));
    return ADD_KERNEL(*fixture, "idle", CLDAG_RANGE(items), cldag_out(buffer, writes));
}

static void assert_whole(const cldag_node *node, size_t devices, const char *reason)
{
    ck_assert_uint_eq(cldag_node_device_count(node), devices);
    const char *const why = cldag_node_why_whole(node);
    ck_assert_msg(why && strstr(why, reason), "\"%s\" is not in \"%s\"", reason, why ? why : "");
}

START_TEST(shares_follow_the_last_run)
{
    struct fixture f = fixture_open(3, source);
    cldag_node *const node = add_idle(&f, ITEMS, "[x]");
    ck_assert_uint_eq(cldag_node_device_count(node), 0);
    ck_assert_double_eq(cldag_node_device_share(node, 0), 0);
    ck_assert_ptr_null(cldag_node_why_whole(node));

    ASSERT_OK(cldag_run(f.graph));
    cldag_node_pin(node, 2);
    ck_assert_uint_eq(cldag_node_device_count(node), 3);
    ck_assert_ptr_null(cldag_node_why_whole(node));
    for (size_t device = 0; device < 4; device++)
        ck_assert_double_eq_tol(cldag_node_device_share(node, device), (device < 3) / 3.0, 1e-9);

    ASSERT_OK(cldag_run(f.graph));
    assert_whole(node, 1, "pinned");
    ck_assert_double_eq(cldag_node_device_share(node, 0), 0);
    ck_assert_double_eq(cldag_node_device_share(node, 2), 1);
    cldag_context_free(f.context);
}
END_TEST

START_TEST(a_node_says_why_it_ran_whole)
{
    struct fixture f = fixture_open(3, source);
    const cldag_node *const anywhere = add_idle(&f, ITEMS, nullptr);
    const cldag_node *const overlapping = add_idle(&f, ITEMS, "[x..x+1]");
    const cldag_node *const empty = add_idle(&f, 0, "[x]");
    cldag_node *const one_group = add_idle(&f, ITEMS, "[x]");
    cldag_node *const two_groups = add_idle(&f, 2 * (size_t)ITEMS, "[gx]");
    cldag_node_set_local(one_group, CLDAG_RANGE(ITEMS));
    cldag_node_set_local(two_groups, CLDAG_RANGE(ITEMS));
    const cldag_node *const barrier = cldag_add_barrier(f.graph);
    ASSERT_OK(cldag_run(f.graph));
    assert_whole(anywhere, 1, "footprint NULL");
    assert_whole(overlapping, 1, "write the same elements");
    assert_whole(empty, 0, "range is empty");
    assert_whole(one_group, 1, "single work-group");
    ck_assert_uint_eq(cldag_node_device_count(two_groups), 2);
    ck_assert_ptr_null(cldag_node_why_whole(barrier));
    cldag_context_free(f.context);
}
END_TEST

static void assert_whole_on(int devices, const char *split, const char *reason)
{
    const struct fixture f = fixture_on(test_context(devices, "auto", split), source);
    const cldag_node *const node = add_idle(&f, ITEMS, "[x]");
    ASSERT_OK(cldag_run(f.graph));
    assert_whole(node, 1, reason);
    cldag_context_free(f.context);
}

START_TEST(the_context_can_keep_a_node_whole)
{
    assert_whole_on(1, "always", "one device");
    assert_whole_on(2, "never", "CLDAG_SPLIT is never");
    assert_whole_on(2, "auto", "not to pay");
}
END_TEST

START_TEST(a_pin_on_a_repeat_reaches_the_nodes_without_one)
{
    struct fixture f = fixture_open(3, source);
    cldag_node *const own = add_idle(&f, ITEMS, "[x]");
    const cldag_node *const inherited = add_idle(&f, ITEMS, "[x]");
    cldag_node_pin(own, 0);
    cldag_graph *const outer = cldag_graph_new(f.context);
    cldag_node *const repeat = cldag_add_repeat(outer, f.graph, 3);
    cldag_node_pin(repeat, 2);
    ASSERT_OK(cldag_run(outer));
    ck_assert_double_eq(cldag_node_device_share(own, 0), 1);
    ck_assert_double_eq(cldag_node_device_share(inherited, 2), 1);
    ck_assert_uint_eq(cldag_node_device_count(repeat), 2);

    ASSERT_OK(cldag_run(f.graph));
    ck_assert_uint_eq(cldag_node_device_count(inherited), 3);
    ASSERT_OK(cldag_run(outer));
    assert_whole(inherited, 1, "pinned");
    cldag_context_free(f.context);
}
END_TEST

START_TEST(repeats_of_one_body_are_counted_apart)
{
    struct fixture f = fixture_open(3, source);
    const cldag_node *const node = add_idle(&f, ITEMS, nullptr);
    cldag_graph *const outer = cldag_graph_new(f.context);
    cldag_node *const first = cldag_add_repeat(outer, f.graph, 2);
    cldag_node_pin(first, 0);
    cldag_node_pin(cldag_add_repeat(outer, f.graph, 1), 1);
    const cldag_node *const never = cldag_add_repeat(outer, f.graph, 0);
    ASSERT_OK(cldag_run(outer));
    assert_whole(node, 2, "pinned");
    ck_assert_uint_eq(cldag_node_device_count(first), 1);
    ck_assert_uint_eq(cldag_node_device_count(never), 0);
    cldag_context_free(f.context);
}
END_TEST

START_TEST(transfers_count_their_devices)
{
    static int host[ITEMS];
    struct fixture f = fixture_open(3, source);
    cldag_buffer *const buffer = cldag_buffer_new(f.context, CLDAG_INT, CLDAG_SHAPE(ITEMS));
    cldag_node *const upload = cldag_add_upload(f.graph, buffer, host);
    ADD_KERNEL(f, "idle", CLDAG_RANGE(ITEMS), cldag_out(buffer, "[x]"));
    const cldag_node *const download = cldag_add_download(f.graph, buffer, host);
    ASSERT_OK(cldag_run(f.graph));
    ck_assert_uint_eq(cldag_node_device_count(upload), 3);
    cldag_node_pin(upload, 1);
    ASSERT_OK(cldag_run(f.graph));
    ck_assert_uint_eq(cldag_node_device_count(upload), 1);
    ck_assert_uint_eq(cldag_node_device_count(download), 3);
    cldag_context_free(f.context);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("nodes", shares_follow_the_last_run, a_node_says_why_it_ran_whole,
                    the_context_can_keep_a_node_whole,
                    a_pin_on_a_repeat_reaches_the_nodes_without_one,
                    repeats_of_one_body_are_counted_apart, transfers_count_their_devices);
}
