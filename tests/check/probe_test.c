#include "run/check/probe.h"
#include "support/random.h"
#include "support/suite.h"

START_TEST(probes_are_whole_groups_of_the_launch_and_quick_ones_leave_neighbours_out)
{
    uint64_t state = 1;
    for (int round = 0; round < 2000; round++) {
        struct box items;
        int64_t unit[DIMENSIONS];
        for (int d = 0; d < DIMENSIONS; d++) {
            unit[d] = random_between(&state, 1, 20);
            items.begin[d] = unit[d] * random_between(&state, 0, 9);
            items.end[d] = items.begin[d] + unit[d] * random_between(&state, 1, 40);
        }
        const int number = round % THOROUGH_PROBES;
        const struct box probe = probe_at(&items, unit, number);
        bool is_right = !box_is_empty(&probe) && box_contains(&items, &probe);
        for (int d = 0; d < DIMENSIONS; d++) {
            is_right &= probe.begin[d] % unit[d] == 0 && probe.end[d] % unit[d] == 0;
            if (number < QUICK_PROBES && box_size(&items, d) > unit[d])
                is_right &= box_size(&probe, d) < box_size(&items, d);
        }
        ck_assert_msg(is_right, "round %d", round);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("probes");
    TCase *const cases = tcase_create("probes");
    tcase_add_test(cases,
                   probes_are_whole_groups_of_the_launch_and_quick_ones_leave_neighbours_out);
    suite_add_tcase(suite, cases);
    return suite;
}
