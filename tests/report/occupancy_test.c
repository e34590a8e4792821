/* Busy times and overlap, against a count of every nanosecond. */
#include "report/occupancy.h"
#include "support/random.h"
#include "support/suite.h"

enum { DEVICES = 3, LENGTH = 40000, SPANS = 300, LONGEST = 400 };

static bool is_busy[ACTIVITIES][DEVICES][LENGTH];

static struct times count_times(void)
{
    struct times times = {.whole = LENGTH};
    for (size_t time = 0; time < LENGTH; time++) {
        size_t busy[ACTIVITIES] = {};
        for (size_t device = 0; device < DEVICES; device++) {
            times.computing[device] += is_busy[ACTIVITY_KERNEL][device][time];
            times.copying[device] += is_busy[ACTIVITY_COPY][device][time];
            for (size_t activity = 0; activity < ACTIVITIES; activity++)
                busy[activity] += is_busy[activity][device][time];
        }
        times.together[busy[ACTIVITY_KERNEL]]++;
        for (size_t i = ACTIVITY_COPY; i < ACTIVITIES && busy[i - 1] == 0; i++)
            times.instead[i] += busy[i] > 0;
    }
    return times;
}

START_TEST(random_spans_give_exact_times)
{
    uint64_t state = (uint64_t)_i + 1;
    struct occupancy occupancy;
    ASSERT_OK(occupancy_init(&occupancy, DEVICES));
    for (int i = 0; i < SPANS; i++) {
        const enum activity activity = (enum activity)random_between(&state, 0, ACTIVITIES - 1);
        const uint32_t device = (uint32_t)random_between(&state, 0, DEVICES - 1);
        const int64_t begin = random_between(&state, 0, LENGTH - LONGEST - 1);
        const int64_t end = begin + random_between(&state, 0, LONGEST - 1);
        ASSERT_OK(occupancy_add(&occupancy, activity, device, begin, end));
        for (int64_t time = begin; time < end; time++)
            is_busy[activity][device][time] = true;
    }
    occupancy_finish(&occupancy, LENGTH);
    const struct times expected = count_times();
    ck_assert_int_gt(times_together(&expected, 2), 0);
    ck_assert_mem_eq(&occupancy.times, &expected, sizeof expected);

    for (int64_t time = 0; time < LENGTH; time++)
        occupancy.profile.bins[1][time / occupancy.profile.bin_width] -=
            is_busy[ACTIVITY_KERNEL][1][time];
    ck_assert_mem_eq(occupancy.profile.bins[1], (int64_t[BIN_COUNT]){}, sizeof(int64_t[BIN_COUNT]));
    occupancy_free(&occupancy);
}
END_TEST

/* Device 1's spans come 1,000 steps late, and device 2 has one that lasts throughout. */
START_TEST(a_long_run_takes_bounded_memory)
{
    enum { STEPS = 400000, LAG = 1000 };
    struct occupancy occupancy;
    cldag_status status = occupancy_init(&occupancy, DEVICES);
    for (int64_t i = 0; i < STEPS + LAG && status == CLDAG_OK; i++) {
        if (i < STEPS)
            status = occupancy_add(&occupancy, ACTIVITY_KERNEL, 0, 10 * i, 10 * i + 6);
        if (i >= LAG && status == CLDAG_OK)
            status = occupancy_add(&occupancy, ACTIVITY_KERNEL, 1, 10 * (i - LAG) + 4,
                                   10 * (i - LAG) + 9);
    }
    ASSERT_OK(status);
    if (_i)
        ASSERT_OK(occupancy_add(&occupancy, ACTIVITY_KERNEL, 2, 0, 10L * STEPS));
    ck_assert_uint_lt(occupancy.changes.capacity, 2UL * STEPS);
    occupancy_finish(&occupancy, 10L * STEPS);
    ck_assert_int_eq(occupancy.times.computing[0], 6L * STEPS);
    ck_assert_int_eq(occupancy.times.computing[2], _i ? 10L * STEPS : 0);
    ck_assert_int_eq(occupancy.times.late > 0, _i);
    if (!_i)
        ck_assert_int_eq(occupancy.times.together[2], 2L * STEPS);
    occupancy_free(&occupancy);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("occupancy");
    TCase *const all = tcase_create("occupancy");
    tcase_add_loop_test(all, random_spans_give_exact_times, 0, 5);
    tcase_add_loop_test(all, a_long_run_takes_bounded_memory, 0, 2);
    suite_add_tcase(suite, all);
    return suite;
}
