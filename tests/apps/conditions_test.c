/* While and if. */
#include "apps/fixture.h"

#include <cldag_opencl.h>
#include <math.h>
#include <stdlib.h>

/* Several times as many tests as a run remembers for a thread that lags. */
enum { MANY = 3000 };

static cldag_graph *new_counting_body(const struct fixture *f, cldag_buffer *counter)
{
    cldag_graph *const body = cldag_graph_new(f->context);
    cldag_node_pin(add_increase(f, body, counter, 1, cldag_int(1)),
                   cldag_device_count(f->context) - 1);
    return body;
}

START_TEST(a_while_loop_stops_at_its_condition_or_its_limit)
{
    static const struct {
        int start;
        size_t limit, iterations;
    } cases[] = {{0, 100, 7}, {0, SIZE_MAX, 7}, {0, 7, 7}, {0, 3, 3},   {0, 2, 2},
                 {0, 1, 1},   {0, 0, 0},        {7, 1, 0}, {7, 100, 0}, {6, 100, 1}};
    struct fixture f = apps_open(_i);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cldag_buffer *const counter = new_ints(&f, 1), *const ramp = new_ramp(&f);
        cldag_graph *const body = new_counting_body(&f, counter);
        add_increase(&f, body, ramp, N, cldag_int(10));
        cldag_add_upload(f.graph, counter, &cases[i].start);
        const cldag_node *const loop =
            cldag_add_while(f.graph, cldag_below(counter, 7), body, cases[i].limit);
        for (int run = 1; run <= 3; run++) {
            ASSERT_OK(cldag_run(f.graph));
            ck_assert_uint_eq(cldag_node_iterations(loop), cases[i].iterations);
            ASSERT_RAMP(&f, ramp, run * 10 * (int)cases[i].iterations);
        }
        fixture_renew(&f);
    }
    apps_close(f);
}
END_TEST

START_TEST(a_reduction_of_a_stencil_ends_a_loop)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const ramp = new_ramp(&f), *const rotated = new_ints(&f, N);
    cldag_buffer *const most = new_ints(&f, 1);
    cldag_graph *const body = cldag_graph_new(f.context);
    cldag_add_kernel(body, f.program, "rotate_left", CLDAG_RANGE(N), cldag_in(ramp, "[x+1 wrap]"),
                     cldag_overwrite(rotated, "[x]"));
    add_increase(&f, body, rotated, N, cldag_int(1));
    cldag_add_reduce(body, most, CLDAG_MAX, rotated);
    cldag_add_copy(body, ramp, rotated);
    const cldag_node *const loop =
        cldag_add_while(f.graph, cldag_below(most, 2 * N - 1), body, SIZE_MAX);
    ASSERT_OK(cldag_run(f.graph));
    ck_assert_uint_eq(cldag_node_iterations(loop), N);
    ck_assert_int_eq((int)cldag_node_device_count(loop), _i);
    ASSERT_RAMP(&f, ramp, N);
    apps_close(f);
}
END_TEST

START_TEST(an_if_runs_one_branch_even_if_that_changes_the_value)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const flag = new_ints(&f, 1), *const ramp = new_ramp(&f);
    cldag_graph *const then = cldag_graph_new(f.context);
    cldag_graph *const otherwise = new_counting_body(&f, flag);
    add_increase(&f, then, flag, 1, cldag_int(-1));
    add_increase(&f, then, ramp, N, cldag_int(100));
    cldag_node_pin(add_increase(&f, otherwise, ramp, N, cldag_int(1)), 0);
    const cldag_node *const branch = cldag_add_if(f.graph, cldag_nonzero(flag), then, otherwise);
    for (int run = 0; run < 5; run++) {
        ASSERT_OK(cldag_run(f.graph));
        ck_assert_int_eq((int)cldag_node_iterations(branch), run % 2);
        ASSERT_RAMP(&f, ramp, 1 + run / 2 + (run + 1) / 2 * 100);
    }
    apps_close(f);
}
END_TEST

START_TEST(loops_and_branches_nest)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const outer = new_ints(&f, 1), *const inner = new_ints(&f, 1);
    cldag_graph *const then = cldag_graph_new(f.context);
    cldag_graph *const inner_body = new_counting_body(&f, inner);
    cldag_graph *const outer_body = new_counting_body(&f, outer);
    struct log log = {};
    cldag_add_host(then, log_int, &log, cldag_value_of(inner));
    cldag_add_if(inner_body, cldag_above(inner, 2), then, nullptr);
    cldag_add_copy(outer_body, inner, outer);
    const cldag_node *const loop =
        cldag_add_while(outer_body, cldag_below(inner, 5), inner_body, 3);
    cldag_add_while(f.graph, cldag_below(outer, 4), outer_body, SIZE_MAX);
    ASSERT_OK(cldag_run(f.graph));
    ASSERT_LOG(log, 3, 4, 3, 4, 5, 4, 5, 5);
    ck_assert_uint_eq(cldag_node_iterations(loop), 1);
    apps_close(f);
}
END_TEST

/* Gives a bit for each of nonzero, above 1 and below 1. */
static size_t conditions_met(struct fixture *f, cldag_type type, const void *value)
{
    cldag_buffer *const buffer = cldag_buffer_new(f->context, type, CLDAG_SHAPE(1));
    cldag_graph *const nothing = cldag_graph_new(f->context);
    cldag_add_upload(f->graph, buffer, value);
    const cldag_node *const nonzero =
        cldag_add_if(f->graph, cldag_nonzero(buffer), nothing, nullptr);
    const cldag_node *const above =
        cldag_add_if(f->graph, cldag_above(buffer, 1), nothing, nullptr);
    const cldag_node *const below =
        cldag_add_if(f->graph, cldag_below(buffer, 1), nothing, nullptr);
    ASSERT_OK(cldag_run(f->graph));
    const size_t met = cldag_node_iterations(nonzero) + 2 * cldag_node_iterations(above) +
                       4 * cldag_node_iterations(below);
    fixture_renew(f);
    return met;
}

START_TEST(conditions_read_their_buffers_type)
{
    enum { NONZERO = 1, ABOVE = 2, BELOW = 4 };
    struct fixture f = apps_open(_i);
    ck_assert_uint_eq(conditions_met(&f, CLDAG_CHAR, &(int8_t){-1}), NONZERO | BELOW);
    ck_assert_uint_eq(conditions_met(&f, CLDAG_USHORT, &(uint16_t){65535}), NONZERO | ABOVE);
    ck_assert_uint_eq(conditions_met(&f, CLDAG_ULONG, &(uint64_t){UINT64_MAX}), NONZERO | ABOVE);
    ck_assert_uint_eq(conditions_met(&f, CLDAG_INT, &(int){1}), NONZERO);
    ck_assert_uint_eq(conditions_met(&f, CLDAG_FLOAT, &(float){-0.0F}), BELOW);
    ck_assert_uint_eq(conditions_met(&f, CLDAG_FLOAT, &(float){NAN}), NONZERO);
    ck_assert_uint_eq(conditions_met(&f, CLDAG_DOUBLE, &(double){1 + 0x1p-50}), NONZERO | ABOVE);
    apps_close(f);
}
END_TEST

static int dawdle(void *calls, void *const *)
{
    if ((*(int *)calls)++ == 0)
        pause_for(500);
    return 0;
}

START_TEST(a_long_loop_outruns_a_slow_host_node)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const counter = new_ints(&f, 1);
    cldag_graph *const body = new_counting_body(&f, counter);
    int calls = 0;
    cldag_add_host(body, dawdle, &calls);
    const cldag_node *const loop =
        cldag_add_while(f.graph, cldag_below(counter, MANY), body, SIZE_MAX);
    ASSERT_OK(cldag_run(f.graph));
    ck_assert_int_eq(calls, MANY);
    ck_assert_uint_eq(cldag_node_iterations(loop), MANY);
    ck_assert_int_eq(read_int(&f, counter), MANY);
    apps_close(f);
}
END_TEST

static int dawdle_on_device(void *calls, const cldag_native *)
{
    return dawdle(calls, nullptr);
}

START_TEST(a_long_loop_outruns_a_slow_device_with_its_own_thread)
{
    ck_assert_int_eq(setenv("POCL_DEVICES", "pthread pthread", 1), 0);
    struct fixture f = fixture_on(test_context_on("cpu", "relay", "always"), apps_source);
    ck_assert_uint_eq(cldag_device_count(f.context), 2);
    for (size_t slow = 0; slow < 2; slow++) {
        cldag_buffer *const counter = new_ints(&f, 1);
        cldag_graph *const body = cldag_graph_new(f.context);
        int calls = 0;
        add_increase(&f, body, counter, 1, cldag_int(1));
        cldag_node_pin(cldag_add_native(f.graph, dawdle_on_device, &calls), slow);
        cldag_node *const loop = cldag_add_while(f.graph, cldag_below(counter, MANY), body, 9999);
        cldag_node_pin(loop, 1 - slow);
        cldag_node_pin(add_increase(&f, f.graph, counter, 1, cldag_int(5)), slow);
        ASSERT_OK(cldag_run(f.graph));
        ck_assert_uint_eq(cldag_node_iterations(loop), MANY);
        ck_assert_int_eq(read_int(&f, counter), MANY + 5);
        fixture_renew(&f);
    }
    cldag_context_free(f.context);
}
END_TEST

START_TEST(bad_conditions_are_refused)
{
    struct fixture f = apps_open(1);
    cldag_buffer *const one = new_ints(&f, 1);
    cldag_graph *const body = cldag_graph_new(f.context);
    cldag_add_while(f.graph, cldag_nonzero(new_ints(&f, 2)), body, 1);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "node 0 (while)", "one element");
    cldag_add_if(f.graph, cldag_nonzero(cldag_buffer_new(f.context, CLDAG_HALF, CLDAG_SHAPE(1))),
                 body, nullptr);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "(if)", "an integer, a float or a double");
    cldag_add_if(f.graph, (cldag_condition){.buffer = one}, body, nullptr);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "cldag_nonzero");
    cldag_add_if(f.graph, cldag_nonzero(nullptr), body, nullptr);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "NULL");
    cldag_add_if(f.graph, cldag_nonzero(one), nullptr, body);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "NULL");
    cldag_add_if(f.graph, cldag_nonzero(one), body, f.graph);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "contain itself");
    apps_close(f);
}
END_TEST

Suite *test_suite(void)
{
    return apps_suite(
        "conditions",
        TESTS(a_while_loop_stops_at_its_condition_or_its_limit,
              a_reduction_of_a_stencil_ends_a_loop,
              an_if_runs_one_branch_even_if_that_changes_the_value, loops_and_branches_nest,
              conditions_read_their_buffers_type, a_long_loop_outruns_a_slow_host_node),
        TESTS(a_long_loop_outruns_a_slow_device_with_its_own_thread, bad_conditions_are_refused));
}
