/* When the guard runs, and what it costs. */
#include "check/fixture.h"

static void add_narrow_shift(struct fixture *fixture, cldag_buffer *in, cldag_buffer *out)
{
    add_shift(fixture, in, "[y][x]", cldag_out(out, "[y][x]"), 1, 0);
}

START_TEST(it_runs_once_and_not_on_replay)
{
    struct fixture fixture = check_open("auto", 2);
    cldag_buffer *const in = new_grid(&fixture);
    cldag_buffer *const out = new_grid(&fixture);
    add_shift(&fixture, in, "[y+1][x]", cldag_out(out, "[y][x]"), 1, 0);
    ASSERT_OK(cldag_run(fixture.graph));
    const size_t launches = layer_launches("shift");
    const size_t inspections = layer_launches("cldag_inspect");
    ck_assert_uint_gt(launches, 2);
    ck_assert_uint_gt(inspections, 0);

    ASSERT_OK(cldag_run(fixture.graph));
    fixture_renew(&fixture);
    add_shift(&fixture, out, "[y+1][x]", cldag_out(in, "[y][x]"), 1, 0);
    ASSERT_OK(cldag_run(fixture.graph));
    ck_assert_uint_le(layer_launches("shift"),
                      launches + (size_t)2 * 2 * 2); /* with strips at most */
    ck_assert_uint_eq(layer_launches("cldag_inspect"), inspections);
    apps_close(fixture);
}
END_TEST

START_TEST(nodes_that_differ_only_in_constants_are_tried_a_few_times)
{
    struct fixture fixture = check_open("auto", 2);
    cldag_buffer *const in = new_grid(&fixture);
    cldag_buffer *const out = new_grid(&fixture);
    size_t inspections[2];
    for (int half = 0; half < 2; half++) {
        for (int dx = 8 * half; dx < 8 * half + 8; dx++)
            add_shift(&fixture, in, "[y][x+$dx]", cldag_out(out, "[y][x]"), 0, dx);
        ASSERT_OK(cldag_run(fixture.graph));
        fixture_renew(&fixture);
        inspections[half] = layer_launches("cldag_inspect");
    }
    ck_assert_uint_eq(inspections[0], inspections[1]);
    add_narrow_shift(&fixture, in, out);
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_FOOTPRINT, "read element");
    apps_close(fixture);
}
END_TEST

START_TEST(a_wrong_node_is_refused_every_time_and_its_inputs_are_kept)
{
    struct fixture fixture = check_open("auto", 2);
    cldag_buffer *const in = new_grid(&fixture);
    for (int i = 0; i < 2; i++) {
        add_narrow_shift(&fixture, in, new_grid(&fixture));
        ASSERT_REFUSED(&fixture, CLDAG_ERROR_FOOTPRINT, "read element");
    }
    static float found[ROWS * COLUMNS];
    fixture_read(&fixture, in, found);
    ASSERT_EACH(i, COUNT_OF(found), found[i] == (float)i + 1);
    apps_close(fixture);
}
END_TEST

START_TEST(it_leaves_whole_nodes_alone_and_can_be_turned_off)
{
    for (int devices = 1; devices <= 2; devices++) {
        struct fixture fixture = check_open(devices == 1 ? "auto" : "0", devices);
        cldag_buffer *const in = new_grid(&fixture);
        add_shift(&fixture, in, "[y][x]", cldag_out(new_grid(&fixture), "[y][x]"), 0, 1);
        ASSERT_OK(cldag_run(fixture.graph));
        ck_assert_uint_eq(layer_launches("cldag_inspect"), 0);
        apps_close(fixture);
    }
}
END_TEST

/* Fused, the second node would read neighbours that the first has yet to write. */
START_TEST(it_tries_the_members_of_a_merged_launch)
{
    ck_assert_int_eq(setenv("CLDAG_MERGE", "always", 1), 0);
    struct fixture fixture = check_open("auto", 1);
    cldag_buffer *const in = new_grid(&fixture);
    cldag_buffer *const out = new_grid(&fixture);
    add_shift(&fixture, in, "[y][x]", cldag_out(out, "[y][x]"), 0, 0);
    add_narrow_shift(&fixture, out, in);
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_FOOTPRINT, "node 1 (kernel \"shift\"): argument 0");
    apps_close(fixture);
}
END_TEST

START_TEST(it_tries_the_pieces_of_a_streamed_launch_within_the_limit)
{
    enum { COUNT = 1 << 20, LIMIT = 2 << 20 };
    ck_assert_int_eq(setenv("CLDAG_MEMORY_LIMIT", "2M", 1), 0);
    struct fixture fixture = check_open("auto", 1);
    static int places[COUNT];
    for (int i = 1; i < COUNT; i++)
        places[i] = i - 1;
    cldag_buffer *const table = new_ints(&fixture, COUNT);
    cldag_add_upload(fixture.graph, table, places);
    ADD_KERNEL(fixture, "gather", CLDAG_RANGE(COUNT), cldag_in(table, "[x]"),
               cldag_in(table, "[x]"), cldag_out(new_ints(&fixture, COUNT), "[x]"));
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_FOOTPRINT, "read element");
    ck_assert_int_le(layer_peak_bytes(), LIMIT);
    apps_close(fixture);
}
END_TEST

START_TEST(an_unknown_mode_is_refused)
{
    ck_assert_int_eq(setenv("CLDAG_CHECK", "yes", 1), 0);
    ck_assert_ptr_null(cldag_context_new(test_device()));
    ASSERT_ERROR_SAYS("CLDAG_CHECK is \"yes\"");
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF(
        "the guard", it_runs_once_and_not_on_replay,
        nodes_that_differ_only_in_constants_are_tried_a_few_times,
        a_wrong_node_is_refused_every_time_and_its_inputs_are_kept,
        it_leaves_whole_nodes_alone_and_can_be_turned_off, it_tries_the_members_of_a_merged_launch,
        it_tries_the_pieces_of_a_streamed_launch_within_the_limit, an_unknown_mode_is_refused);
}
