/* cldag_plan and cldag_predict. */
#include "schedule/limited.h"

#include <math.h>

static struct fixture open_freely(int devices)
{
    layer_request();
    return fixture_on(test_context(devices, "relay", "auto"), limited_source);
}

START_TEST(planning_runs_nothing_and_leaves_nothing_to_build)
{
    test_without_guard();
    struct fixture f = limited_open(_i);
    cldag_buffer *const a = new_samples(&f, COUNT);
    const cldag_node *const node = add_increase(&f, f.graph, a, COUNT, cldag_int(1));
    double seconds;
    ASSERT_OK(cldag_plan(f.graph));
    ASSERT_OK(cldag_predict(f.graph, nullptr, 0, &seconds));
    ASSERT_OK(cldag_predict(f.graph, (const size_t[]){0, 0}, 2, &seconds));
    ck_assert_uint_eq(layer_launches("increase"), 0);
    ck_assert_uint_eq(cldag_node_device_count(node), 0);
    const size_t programs = layer_source_programs() + layer_binary_programs();
    ASSERT_OK(cldag_run(f.graph));
    ck_assert_uint_eq(layer_source_programs() + layer_binary_programs(), programs);
    assert_samples(&f, a, COUNT, 1);
    limited_close(f);
}
END_TEST

START_TEST(predictions_follow_the_work_and_the_devices)
{
    enum { HUGE = 1 << 26 };
    static const size_t like[64];
    ck_assert_int_eq(setenv("CLDAG_CACHE", "0", 1), 0);
    ck_assert_int_eq(setenv("CLDAG_MERGE", "never", 1), 0);
    struct fixture f = open_freely(1);
    cldag_graph *const body = cldag_graph_new(f.context);
    add_increase(&f, body, new_ints(&f, HUGE), HUGE, cldag_int(1));
    double here, one, four, doubled, most;
    cldag_add_repeat(f.graph, body, 1000);
    ASSERT_OK(cldag_predict(f.graph, nullptr, 0, &here));
    ASSERT_OK(cldag_predict(f.graph, like, 1, &one));
    ASSERT_OK(cldag_predict(f.graph, like, 4, &four));
    ASSERT_OK(cldag_predict(f.graph, like, 64, &most));
    cldag_add_repeat(f.graph, body, 1000);
    ASSERT_OK(cldag_predict(f.graph, nullptr, 0, &doubled));
    ck_assert_double_eq_tol(one / here, 1, 0.01);
    ck_assert_double_eq_tol(doubled / here, 2, 0.01);
    ck_assert_double_eq_tol(one / four, 4, 0.2);
    ck_assert(most > 0 && most < four);
    ck_assert_uint_eq(layer_bytes(LAYER_ALLOCATE, 0), 0);
    apps_close(f);
}
END_TEST

START_TEST(any_graph_can_be_imagined_on_more_devices_or_fewer)
{
    static const size_t like[1024] = {1};
    struct fixture f = open_freely(2);
    cldag_buffer *const a = new_samples(&f, COUNT), *const bins = new_ints(&f, 16);
    double seconds = -1;
    ASSERT_OK(cldag_predict(f.graph, like, 3, &seconds));
    ck_assert_double_eq(seconds, 0);
    ADD_KERNEL(f, "histogram", CLDAG_RANGE(COUNT), cldag_in(a, "[x]"),
               cldag_accumulate(bins, CLDAG_SUM));
    cldag_add_reduce(f.graph, new_ints(&f, 1), CLDAG_MAX, a);
    cldag_add_host(f.graph, log_int, nullptr, cldag_in(bins, nullptr));
    for (size_t count = 1; count <= COUNT_OF(like); count *= 4) {
        ASSERT_OK(cldag_predict(f.graph, like, count, &seconds));
        ck_assert(seconds > 0 && isfinite(seconds));
    }
    apps_close(f);
}
END_TEST

START_TEST(bad_questions_are_refused_and_spoil_nothing)
{
    static const size_t like[1025] = {0, 1, 2};
    struct fixture f = open_freely(2);
    cldag_buffer *const a = new_samples(&f, N);
    cldag_node_pin(add_increase(&f, f.graph, a, N, cldag_int(1)), 1);
    static const struct {
        size_t count;
        const char *words;
    } cases[] = {{0, "1 to 1024"}, {1025, "1 to 1024"}, {3, "like 2"}, {1, "pinned to device 1"}};
    double seconds;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ck_assert_int_eq(cldag_predict(f.graph, like, cases[i].count, &seconds),
                         CLDAG_ERROR_ARGUMENT);
        ASSERT_ERROR_SAYS(cases[i].words);
    }
    ck_assert_int_eq(cldag_predict(f.graph, nullptr, 0, nullptr), CLDAG_ERROR_ARGUMENT);
    ASSERT_ERROR_SAYS("NULL");
    ck_assert_int_eq(cldag_predict(nullptr, nullptr, 0, &seconds), CLDAG_ERROR_ARGUMENT);
    ck_assert_int_eq(cldag_plan(nullptr), CLDAG_ERROR_ARGUMENT);
    ASSERT_OK(cldag_run(f.graph));
    assert_samples(&f, a, N, 1);

    ADD_KERNEL(f, "missing", CLDAG_RANGE(N), cldag_int(0));
    ck_assert_int_eq(cldag_plan(f.graph), CLDAG_ERROR_ARGUMENT);
    ck_assert_int_eq(cldag_predict(f.graph, like, 2, &seconds), CLDAG_ERROR_ARGUMENT);
    ASSERT_ERROR_SAYS("missing");
    apps_close(f);
}
END_TEST

Suite *test_suite(void)
{
    return apps_suite("forecast", TESTS(planning_runs_nothing_and_leaves_nothing_to_build),
                      TESTS(predictions_follow_the_work_and_the_devices,
                            any_graph_can_be_imagined_on_more_devices_or_fewer,
                            bad_questions_are_refused_and_spoil_nothing));
}
