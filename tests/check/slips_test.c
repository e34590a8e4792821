/* What is caught, and what is not taken for a slip: by CLDAG_CHECK=1 on one device, and by the
 * guard on two. */
#include "check/fixture.h"

#include <stdio.h>

enum { THOROUGH = 1, GUARDED = 2 };

static struct fixture open_for(int way)
{
    return check_open(way == THOROUGH ? "1" : "", way);
}

static void add_stray(struct fixture *fixture, int way)
{
    cldag_buffer *const in = new_grid(fixture);
    cldag_buffer *const out = new_grid(fixture);
    ADD_KERNEL(*fixture, "stray", CLDAG_RANGE(COLUMNS, ROWS), cldag_in(in, "[y][x]"),
               cldag_out(out, "[y][x]"), cldag_int(way));
}

/* The items and the element that the last error names. */
struct accusation {
    int first_x, last_x, first_y, last_y, row, column;
};

static struct accusation read_accusation(void)
{
    struct accusation read;
    const char *const items = strstr(cldag_last_error(), "with x = ");
    ck_assert_ptr_nonnull(items);
    /* NOLINTNEXTLINE(cert-err34-c,bugprone-unchecked-*): small numbers, whose count is checked. */
    ck_assert_int_eq(sscanf(items, "with x = %d..%d, y = %d..%d %*s element [%d][%d]",
                            &read.first_x, &read.last_x, &read.first_y, &read.last_y, &read.row,
                            &read.column),
                     6);
    return read;
}

START_TEST(a_halo_that_is_too_narrow)
{
    struct fixture fixture = open_for(_i);
    cldag_buffer *const in = new_grid(&fixture);
    cldag_buffer *const out = new_grid(&fixture);
    add_shift(&fixture, in, "[y-1..y+1][x-1..x+1]", cldag_out(out, "[y][x]"), 1, 0);
    add_shift(&fixture, in, "[y-1..y+1][x-1..x+1]", cldag_out(out, "[y][x]"), 2, 0);
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_FOOTPRINT, "node 1 (kernel \"shift\")", "argument 0",
                   " in)", "read element", "outside");
    const struct accusation slip = read_accusation();
    ck_assert_int_eq(slip.row, slip.last_y + 2);
    ck_assert(slip.column >= slip.first_x && slip.column <= slip.last_x);

    add_shift(&fixture, in, "[y][x-1..x+1]", cldag_out(out, "[y][x]"), 0, -2);
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_FOOTPRINT, "argument 0", "read element");
    ck_assert_int_eq(read_accusation().column, read_accusation().first_x - 2);
    apps_close(fixture);
}
END_TEST

START_TEST(a_write_through_an_input)
{
    struct fixture fixture = open_for(_i);
    add_stray(&fixture, 1);
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_FOOTPRINT, "node 0 (kernel \"stray\")", "argument 0",
                   "write element", "only let them read");
    const struct accusation slip = read_accusation();
    ck_assert_int_eq(slip.row, slip.first_y);
    ck_assert_int_eq(slip.column, slip.first_x);
    apps_close(fixture);
}
END_TEST

START_TEST(swapped_axes_and_strays_that_a_minimum_or_maximum_hides)
{
    static const int ways[] = {0, 5, 6};
    struct fixture fixture = open_for(_i);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        add_stray(&fixture, ways[i]);
        ASSERT_REFUSED(&fixture, CLDAG_ERROR_FOOTPRINT, "argument 0", "read element");
    }
    apps_close(fixture);
}
END_TEST

/* Whichever part comes first, the other has one of them. */
START_TEST(a_slip_at_either_end_of_the_range)
{
    struct fixture fixture = open_for(_i);
    for (int again = 0; again < 4; again++) {
        add_stray(&fixture, 9 + again % 2);
        ASSERT_REFUSED(&fixture, CLDAG_ERROR_FOOTPRINT, "argument 0", "read element");
        ck_assert_int_eq(read_accusation().row, again % 2 ? ROWS - 1 : 0);
    }
    apps_close(fixture);
}
END_TEST

START_TEST(a_stray_that_takes_only_likely_values)
{
    struct fixture fixture = open_for(_i);
    add_stray(&fixture, 11);
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_FOOTPRINT, "argument 0", "read element");
    ck_assert_int_eq(read_accusation().row, read_accusation().first_y - 1);
    apps_close(fixture);
}
END_TEST

START_TEST(a_copy_that_strays_at_both_ends)
{
    struct fixture fixture = open_for(_i);
    for (int in_place = 0; in_place < 2; in_place++) {
        cldag_buffer *const in = new_grid(&fixture);
        cldag_buffer *const out = in_place ? in : new_grid(&fixture);
        ADD_KERNEL(fixture, "mirror", CLDAG_RANGE(COLUMNS / 4, ROWS / 4), cldag_in(in, "[y][x]"),
                   cldag_out(out, "[y][x]"));
        ASSERT_REFUSED(&fixture, CLDAG_ERROR_FOOTPRINT, "write element", "outside");
    }
    apps_close(fixture);
}
END_TEST

static cldag_buffer *add_members(struct fixture *fixture, int way)
{
    cldag_buffer *buffers[3];
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffers[i] =
            cldag_buffer_new(fixture->context, CLDAG_BYTES(i == 1 ? 16 : 8), CLDAG_SHAPE(N));
    ADD_KERNEL(*fixture, "members", CLDAG_RANGE(N), cldag_overwrite(buffers[0], "[x]"),
               cldag_overwrite(buffers[1], "[x]"), cldag_overwrite(buffers[2], "[x]"),
               cldag_int(way));
    return buffers[0];
}

START_TEST(padding_need_not_be_overwritten)
{
    struct fixture fixture = open_for(_i);
    int found[N][2];
    fixture_read(&fixture, add_members(&fixture, 0), found);
    ASSERT_EACH(i, N, found[i][0] == (int)i % 100);
    add_members(&fixture, 1);
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_FOOTPRINT, "argument 0", "unwritten");
    add_members(&fixture, 2);
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_FOOTPRINT, "argument 2", "unwritten");
    apps_close(fixture);
}
END_TEST

/* A store, and additions of 0 and 1, which large numbers would swallow. */
START_TEST(a_write_outside_the_part)
{
    static const int ways[] = {2, 7, 8};
    struct fixture fixture = open_for(_i);
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        add_stray(&fixture, ways[i]);
        ASSERT_REFUSED(&fixture, CLDAG_ERROR_FOOTPRINT, "argument 1", "write element", "outside");
        ck_assert_int_eq(read_accusation().row, read_accusation().last_y + 1);
    }
    apps_close(fixture);
}
END_TEST

START_TEST(an_overwritten_element_that_is_left_alone)
{
    struct fixture fixture = open_for(_i);
    cldag_buffer *const in = new_grid(&fixture);
    add_shift(&fixture, in, "[y][x+1]", cldag_overwrite(new_grid(&fixture), "[y][x]"), 0, 1);
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_FOOTPRINT, "argument 1", "unwritten", "cldag_out");
    ck_assert_int_eq(read_accusation().column, COLUMNS - 1);
    apps_close(fixture);
}
END_TEST

START_TEST(an_element_may_be_overwritten_by_any_item_that_declares_it)
{
    struct fixture fixture = open_for(_i);
    cldag_buffer *const in = new_grid(&fixture);
    cldag_buffer *const sums = cldag_buffer_new(fixture.context, CLDAG_FLOAT, CLDAG_SHAPE(ROWS));
    ADD_KERNEL(fixture, "row_sums", CLDAG_RANGE(COLUMNS, ROWS), cldag_in(in, "[y][*]"),
               cldag_overwrite(sums, "[y]"));
    float found[ROWS];
    fixture_read(&fixture, sums, found);
    ASSERT_EACH(y, ROWS, found[y] == (float)(2 * y * COLUMNS + COLUMNS + 1));
    apps_close(fixture);
}
END_TEST

/* So the trial must see the places as the upload before it leaves them. */
START_TEST(a_footprint_may_be_true_only_of_the_real_data)
{
    struct fixture fixture = open_for(_i);
    int places[N];
    int found[N];
    for (int i = 0; i < N; i++)
        places[i] = i ^ 1;
    cldag_buffer *const table = new_ints(&fixture, N);
    cldag_buffer *const out = new_ints(&fixture, N);
    cldag_add_upload(fixture.graph, table, places);
    ADD_KERNEL(fixture, "gather", CLDAG_RANGE(N), cldag_in(table, "[x]"),
               cldag_in(table, "[x-1..x+1]"), cldag_overwrite(out, "[x]"));
    fixture_read(&fixture, out, found);
    ASSERT_EACH(i, N, found[i] == (int)i);
    apps_close(fixture);
}
END_TEST

START_TEST(trials_leave_the_real_buffers_alone)
{
    struct fixture fixture = open_for(_i);
    cldag_buffer *const in = new_grid(&fixture);
    cldag_buffer *const total = new_ints(&fixture, 1);
    ADD_KERNEL(fixture, "count", CLDAG_RANGE(COLUMNS, ROWS), cldag_in(in, "[y][x]"),
               cldag_accumulate(total, CLDAG_SUM));
    int found;
    fixture_read(&fixture, total, &found);
    ck_assert_int_eq(found, (int)(ROWS * COLUMNS));
    /* The guard does not try a kernel with atomics. */
    ck_assert((layer_launches("count") > (size_t)_i) == (_i == THOROUGH));
    apps_close(fixture);
}
END_TEST

START_TEST(checking_sees_past_both_ends_of_a_buffer)
{
    struct fixture fixture = open_for(THOROUGH);
    add_stray(&fixture, 3);
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_FOOTPRINT, "argument 1", "write past the end");
    cldag_buffer *const in = new_grid(&fixture);
    cldag_buffer *const out = new_grid(&fixture);
    ADD_KERNEL(fixture, "stray", CLDAG_RANGE(COLUMNS, ROWS), cldag_in(in, nullptr),
               cldag_out(out, "[y][x]"), cldag_int(4));
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_FOOTPRINT, "argument 0", "read before the start");
    apps_close(fixture);
}
END_TEST

START_TEST(checking_survives_a_range_far_larger_than_the_buffer)
{
    struct fixture fixture = open_for(THOROUGH);
    cldag_buffer *const in = new_grid(&fixture);
    cldag_buffer *const out = new_grid(&fixture);
    ADD_KERNEL(fixture, "stray", CLDAG_RANGE(COLUMNS, 1 << 17), cldag_in(in, "[y][x]"),
               cldag_out(out, "[y][x]"), cldag_int(-1));
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_FOOTPRINT, "argument 1", "write past the end");
    /* This one checks its bounds. */
    ADD_KERNEL(fixture, "shift", CLDAG_RANGE(COLUMNS, 4 * ROWS), cldag_in(in, "[y][x]"),
               cldag_overwrite(out, "[y][x]"), cldag_int(0), cldag_int(0));
    ASSERT_OK(cldag_run(fixture.graph));
    apps_close(fixture);
}
END_TEST

START_TEST(checking_looks_at_later_iterations_too)
{
    struct fixture fixture = open_for(THOROUGH);
    cldag_buffer *const in = new_grid(&fixture);
    cldag_buffer *const out = new_grid(&fixture);
    cldag_graph *const body = cldag_graph_new(fixture.context);
    cldag_add_kernel(body, fixture.program, "shift", CLDAG_RANGE(COLUMNS, ROWS),
                     cldag_in(in, "[y..y+5][x]"), cldag_out(out, "[y][x]"),
                     cldag_index(body, CLDAG_INT, 0, 1), cldag_int(0));
    cldag_add_repeat(fixture.graph, body, 8);
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_FOOTPRINT, "read element");
    apps_close(fixture);
}
END_TEST

Suite *test_suite(void)
{
    const TTest *const both_ways[] = {a_halo_that_is_too_narrow,
                                      a_write_through_an_input,
                                      swapped_axes_and_strays_that_a_minimum_or_maximum_hides,
                                      a_slip_at_either_end_of_the_range,
                                      a_stray_that_takes_only_likely_values,
                                      a_copy_that_strays_at_both_ends,
                                      padding_need_not_be_overwritten,
                                      a_write_outside_the_part,
                                      an_overwritten_element_that_is_left_alone,
                                      an_element_may_be_overwritten_by_any_item_that_declares_it,
                                      a_footprint_may_be_true_only_of_the_real_data,
                                      trials_leave_the_real_buffers_alone};
    Suite *const suite = SUITE_OF("slips", checking_sees_past_both_ends_of_a_buffer,
                                  checking_survives_a_range_far_larger_than_the_buffer,
                                  checking_looks_at_later_iterations_too);
    TCase *const cases = tcase_create("both ways");
    for (size_t i = 0; i < COUNT_OF(both_ways); i++)
        tcase_add_loop_test(cases, both_ways[i], THOROUGH, GUARDED + 1);
    suite_add_tcase(suite, cases);
    return suite;
}
