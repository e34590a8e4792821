/* Values and host arrays that change without a new plan. */
#include "api/handles.h"
#include "apps/fixture.h"

#include <string.h>

/* A graph's first runs start from other layouts than its later ones. Gives the plans made so far.
 */
static uint64_t settle(const struct fixture *f)
{
    for (int run = 0; run < 3; run++)
        ASSERT_OK(cldag_run(f->graph));
    /* No drift of the measured costs is then large enough for another. */
    f->graph->tuning.replans = 1000;
    return f->context->plans_made;
}

START_TEST(variables_are_read_for_each_run)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const ramp = new_ramp(&f), *const filled = new_ints(&f, N);
    cldag_graph *const body = cldag_graph_new(f.context);
    int step = 0, total = 0, values[N], steps[N];
    add_increase(&f, body, ramp, N, cldag_variable(CLDAG_INT, &step));
    cldag_add_repeat(f.graph, body, 5);
    cldag_add_fill(f.graph, filled, cldag_variable(CLDAG_INT, &step));
    cldag_add_download(f.graph, ramp, values);
    cldag_add_download(f.graph, filled, steps);
    const uint64_t plans = settle(&f);
    for (step = 1; step < 4; step++) {
        ASSERT_OK(cldag_run(f.graph));
        total += 5 * step;
        ASSERT_EACH(i, N, values[i] == (int)i + total && steps[i] == step);
    }
    ck_assert_uint_eq(f.context->plans_made, plans);
    apps_close(f);
}
END_TEST

START_TEST(a_computed_value_is_the_latest_when_its_node_is_reached)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const ramp = new_ramp(&f), *const power = new_ints(&f, 1);
    cldag_graph *const body = cldag_graph_new(f.context);
    int start = 0, values[N];
    cldag_node_pin(add_increase(&f, body, power, 1, cldag_value_of(power)), (size_t)_i - 1);
    add_increase(&f, body, ramp, N, cldag_value_of(power));
    cldag_add_upload(f.graph, power, &start);
    cldag_add_repeat(f.graph, body, 10);
    cldag_add_download(f.graph, ramp, values);
    const uint64_t plans = settle(&f);
    start = 1;
    ASSERT_OK(cldag_run(f.graph));
    ASSERT_EACH(i, N, values[i] == (int)i + 2046);
    ck_assert_uint_eq(f.context->plans_made, plans);
    apps_close(f);
}
END_TEST

START_TEST(each_launch_gets_the_index_of_its_own_iteration)
{
    enum { TIMES = 1500 };
    struct fixture f = apps_open(_i);
    cldag_buffer *const ramp = new_ramp(&f);
    cldag_graph *const body = cldag_graph_new(f.context);
    add_increase(&f, body, ramp, N, cldag_index(body, CLDAG_INT, -7, 3));
    cldag_add_repeat(f.graph, body, TIMES);
    for (int run = 1; run <= 2; run++) {
        ASSERT_OK(cldag_run(f.graph));
        ASSERT_RAMP(&f, ramp, run * (-7 * TIMES + 3 * TIMES * (TIMES - 1) / 2));
    }
    apps_close(f);
}
END_TEST

START_TEST(an_index_follows_the_loop_over_its_body)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const counter = new_ints(&f, 1);
    cldag_graph *const inner = cldag_graph_new(f.context);
    cldag_graph *const outer = cldag_graph_new(f.context);
    struct log log = {};
    cldag_add_host(inner, log_int, &log, cldag_index(outer, CLDAG_INT, 10, 10));
    cldag_add_host(inner, log_int, &log, cldag_index(inner, CLDAG_INT, 0, 1));
    cldag_add_repeat(outer, inner, 2);
    add_increase(&f, outer, counter, 1, cldag_int(1));
    cldag_add_while(f.graph, cldag_below(counter, 2), outer, SIZE_MAX);
    cldag_add_repeat(f.graph, inner, 3);
    ASSERT_OK(cldag_run(f.graph));
    ASSERT_OK(cldag_run(inner));
    ASSERT_LOG(log, 10, 0, 10, 1, 20, 0, 20, 1, 10, 0, 10, 1, 10, 2, 10, 0);
    apps_close(f);
}
END_TEST

/* A new graph is apt to get the address of one that was just freed. */
START_TEST(an_index_of_a_freed_body_follows_no_other_loop)
{
    enum { GRAPHS = 16 };
    struct fixture f = apps_open(1);
    cldag_graph *const inner = cldag_graph_new(f.context);
    cldag_graph *freed[GRAPHS];
    struct log log = {};
    for (size_t i = 0; i < GRAPHS; i++) {
        freed[i] = cldag_graph_new(f.context);
        cldag_add_host(inner, log_int, &log, cldag_index(freed[i], CLDAG_INT, 0, 1));
    }
    for (size_t i = 0; i < GRAPHS; i++)
        cldag_graph_free(freed[i]);
    for (size_t i = 0; i < GRAPHS; i++) {
        cldag_graph *const body = cldag_graph_new(f.context);
        cldag_add_repeat(body, inner, 1);
        cldag_add_repeat(f.graph, body, 2);
        log.count = 0;
        ASSERT_OK(cldag_run(f.graph));
        ck_assert_uint_eq(log.count, (size_t)2 * GRAPHS);
        ASSERT_EACH(call, log.count, log.values[call] == 0);
        fixture_renew(&f);
    }
    apps_close(f);
}
END_TEST

struct indices {
    uint8_t byte;
    int64_t wide;
    float single;
    double real;
};

static int keep_indices(void *user, void *const *arguments)
{
    *(struct indices *)user =
        (struct indices){*(const uint8_t *)arguments[0], *(const int64_t *)arguments[1],
                         *(const float *)arguments[2], *(const double *)arguments[3]};
    return 0;
}

START_TEST(an_index_has_any_type_of_number)
{
    struct fixture f = apps_open(1);
    cldag_graph *const body = cldag_graph_new(f.context);
    struct indices last = {};
    cldag_add_host(body, keep_indices, &last, cldag_index(body, CLDAG_UCHAR, 250, 2),
                   cldag_index(body, CLDAG_LONG, 0x1p60, -1),
                   cldag_index(body, CLDAG_FLOAT, 1, 0.5),
                   cldag_index(body, CLDAG_DOUBLE, 0, -0x1p-200));
    cldag_add_repeat(f.graph, body, 6);
    ASSERT_OK(cldag_run(f.graph));
    ck_assert_uint_eq(last.byte, 4);
    ck_assert_int_eq(last.wide, (INT64_C(1) << 60) - 5);
    ck_assert(last.single == 3.5F && last.real == -0x5p-200);
    apps_close(f);
}
END_TEST

START_TEST(rebinding_needs_a_new_plan_only_when_overlap_changes)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const a = new_ints(&f, N), *const b = new_ints(&f, N);
    int input[2][N] = {{1}, {2}}, between[2][N] = {{}}, other[N] = {50}, output[N];
    cldag_node *const upload = cldag_add_upload(f.graph, a, input[0]);
    add_increase(&f, f.graph, a, N, cldag_int(10));
    cldag_node *const download = cldag_add_download(f.graph, a, between[0]);
    cldag_node *const reload = cldag_add_upload(f.graph, b, other);
    add_increase(&f, f.graph, b, N, cldag_int(100));
    cldag_add_download(f.graph, b, output);
    const uint64_t apart = settle(&f);
    cldag_node_set_host(upload, input[1]);
    cldag_node_set_host(download, between[1]);
    ASSERT_OK(cldag_run(f.graph));
    ck_assert(between[0][0] == 11 && between[1][0] == 12 && output[0] == 150);
    ck_assert_uint_eq(f.context->plans_made, apart);

    memset(between, 0, sizeof between);
    cldag_node_set_host(reload, between[1]);
    ASSERT_OK(cldag_run(f.graph));
    ASSERT_EACH(i, N, output[i] == input[1][i] + 110);
    ck_assert_uint_eq(f.context->plans_made, apart + 1);

    cldag_node_set_host(upload, input[0]);
    cldag_node_set_host(download, between[0]);
    cldag_node_set_host(reload, between[0]);
    ASSERT_OK(cldag_run(f.graph));
    ASSERT_EACH(i, N, output[i] == input[0][i] + 110);
    ck_assert_uint_eq(f.context->plans_made, apart + 1);
    apps_close(f);
}
END_TEST

START_TEST(bad_values_are_refused)
{
    struct fixture f = apps_open(1);
    cldag_buffer *const ints = new_ints(&f, N);
    cldag_buffer *const real = cldag_buffer_new(f.context, CLDAG_FLOAT, CLDAG_SHAPE(1));
    cldag_graph *const body = cldag_graph_new(f.context);
    int variable = 0;
    const struct {
        cldag_arg value;
        const char *words;
    } cases[] = {{cldag_variable(CLDAG_INT, nullptr), "needs a pointer"},
                 {cldag_variable(0, &variable), "1 to 65536 bytes"},
                 {cldag_variable(CLDAG_FLOAT, &variable), "give it the kernel's type"},
                 {cldag_value_of(ints), "one element"},
                 {cldag_value_of(real), "is a float"},
                 {cldag_index(body, CLDAG_INT, 0, 0.5), "whole start and step"},
                 {cldag_index(body, CLDAG_BYTES(4), 0, 1), "an integer, a float or a double"},
                 {cldag_index(nullptr, CLDAG_INT, 0, 1), "NULL"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        add_increase(&f, f.graph, ints, N, cases[i].value);
        ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, cases[i].words);
    }
    ADD_KERNEL(f, "increase", CLDAG_RANGE(N), cldag_out(ints, "[x+$k]"),
               cldag_variable(CLDAG_INT, &variable));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "$k is not a fixed integer");
    cldag_node_set_host(cldag_add_barrier(f.graph), &variable);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "only an upload or a download");
    cldag_node_set_host(cldag_add_upload(f.graph, real, &variable), nullptr);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "host array is NULL");
    apps_close(f);
}
END_TEST

Suite *test_suite(void)
{
    return apps_suite("values",
                      TESTS(variables_are_read_for_each_run,
                            a_computed_value_is_the_latest_when_its_node_is_reached,
                            each_launch_gets_the_index_of_its_own_iteration,
                            an_index_follows_the_loop_over_its_body,
                            rebinding_needs_a_new_plan_only_when_overlap_changes),
                      TESTS(an_index_of_a_freed_body_follows_no_other_loop,
                            an_index_has_any_type_of_number, bad_values_are_refused));
}
