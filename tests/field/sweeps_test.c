/* Red-black sweeps are exact wherever they are cut, and a long loop piles nothing up. */
#include "field/redblack.h"
#include "field/rig.h"
#include "support/device.h"

#include <math.h>

enum { ITERATIONS = 7 };

static void assert_exact_on_grids(int arrangement, const int grids[2][2])
{
    const struct rig rig = rig_open(arrangement);
    cldag_program *const program = redblack_build(rig.context);
    for (size_t i = 0; i < 2; i++) {
        const size_t rows = (size_t)grids[i][0];
        const cldag_node *const sweep =
            assert_redblack_is_exact(rig.context, program, grids[i][0], grids[i][1], ITERATIONS);
        ck_assert_uint_eq(cldag_node_device_count(sweep), rows < rig.devices ? rows : rig.devices);
    }
    rig_close(rig);
}

START_TEST(small_grids_are_exact)
{
    assert_exact_on_grids(_i, (const int[2][2]){{3, 3}, {17, 31}});
}
END_TEST

START_TEST(large_grids_are_exact)
{
    assert_exact_on_grids(_i, (const int[2][2]){{500, 500}, {513, 511}});
}
END_TEST

/* A part that took its first row for row 0 would swap the colours only after an odd cut. */
START_TEST(cuts_fall_at_odd_and_even_rows)
{
    enum { ROWS = 17, COLUMNS = 31 };
    bool cut_at_parity[2] = {false, false};
    for (int devices = 2; devices <= 5; devices++) {
        cldag_context *const context = test_context(devices, "relay", "always");
        const cldag_node *const sweep =
            assert_redblack_is_exact(context, redblack_build(context), ROWS, COLUMNS, ITERATIONS);
        long cut = 0;
        for (size_t device = 0; device + 1 < (size_t)devices; device++) {
            cut += lround(cldag_node_device_share(sweep, device) * ROWS);
            cut_at_parity[cut % 2] = true;
        }
        cldag_context_free(context);
    }
    ck_assert(cut_at_parity[0] && cut_at_parity[1]);
}
END_TEST

struct cost {
    size_t commands;
    size_t allocated;
};

static struct cost cost_of_loop(struct rig rig, cldag_program *program, size_t iterations)
{
    size_t first = 0, end = 0;
    layer_history(&first);
    assert_redblack_is_exact(rig.context, program, 17, 31, iterations);
    const struct layer_command *const history = layer_history(&end);
    struct cost cost = {.commands = end - first};
    for (size_t i = first; i < end; i++)
        if (history[i].action == LAYER_ALLOCATE)
            cost.allocated += history[i].bytes;
    return cost;
}

static void assert_nothing_piles_up(int arrangement, size_t factor)
{
    enum { SHORT = 200 };
    const struct rig rig = rig_open(arrangement);
    cldag_program *const program = redblack_build(rig.context);
    const struct cost early = cost_of_loop(rig, program, SHORT);
    const struct cost late = cost_of_loop(rig, program, factor * SHORT);

    ck_assert_uint_le(late.commands, (factor + factor / 10) * early.commands);
    ck_assert_uint_le(late.allocated, early.allocated);
    /* Keeping just one event from each iteration would reach this. */
    ck_assert_int_lt(layer_peak_events(), 10L * SHORT);
    rig_close(rig);
}

START_TEST(long_loop_piles_nothing_up)
{
    assert_nothing_piles_up(_i, 10);
}
END_TEST

START_TEST(a_hundred_thousand_sweeps_pile_nothing_up)
{
    assert_nothing_piles_up(_i, 250);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("sweeps");
    rig_add_test(suite, small_grids_are_exact, RIG_UP_TO_FIVE);
    rig_add_test(suite, large_grids_are_exact, RIG_SAMPLE);
    rig_add_test(suite, long_loop_piles_nothing_up, RIG_SAMPLE);
    rig_add_test(suite, a_hundred_thousand_sweeps_pile_nothing_up, RIG_THREADLESS);
    TCase *const cuts = tcase_create("cuts");
    tcase_add_test(cuts, cuts_fall_at_odd_and_even_rows);
    suite_add_tcase(suite, cuts);
    return suite;
}
