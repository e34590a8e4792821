/* Cancelling and progress. The endless loops would take years, so any end is a prompt one. */
#include "apps/fixture.h"

#include <cldag_opencl.h>

static int count_call(void *calls, const cldag_native *)
{
    ++*(atomic_int *)calls;
    return 0;
}

enum endless { BY_REPEAT, BY_WHILE, ENDLESS_KINDS };

static void add_endless(struct fixture *f, enum endless kind, cldag_buffer *buffer,
                        atomic_int *iterations)
{
    cldag_graph *const body = cldag_graph_new(f->context);
    add_increase(f, body, buffer, N, cldag_int(0));
    cldag_add_native(body, count_call, iterations);
    if (kind == BY_REPEAT)
        cldag_add_repeat(f->graph, body, (size_t)1 << 47);
    else
        cldag_add_while(f->graph, cldag_below(new_ints(f, 1), 1), body, SIZE_MAX);
}

START_TEST(a_cancel_ends_an_endless_loop_and_leaves_doubt)
{
    struct fixture f = apps_open(_i);
    for (enum endless kind = 0; kind < ENDLESS_KINDS; kind++) {
        cldag_buffer *const ramp = new_ramp(&f);
        atomic_int iterations = 0;
        add_endless(&f, kind, ramp, &iterations);
        ASSERT_OK(cldag_start(f.graph));
        ASSERT_OK(cldag_start(f.graph));
        ck_assert(await(&iterations, 100));
        cldag_cancel(f.graph);
        ck_assert_int_eq(cldag_wait(f.graph), CLDAG_CANCELLED);
        ASSERT_ERROR_SAYS("cancelled");
        ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "in doubt");
        ADD_KERNEL(f, "count_from", CLDAG_RANGE(N), cldag_overwrite(ramp, "[x]"), cldag_int(2));
        ASSERT_OK(cldag_run(f.graph));
        ASSERT_RAMP(&f, ramp, 2);
        fixture_renew(&f);
    }
    apps_close(f);
}
END_TEST

START_TEST(a_run_that_is_cancelled_in_the_queue_harms_nothing)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const ramp = new_ramp(&f);
    cldag_graph *const blocker = cldag_graph_new(f.context);
    struct gate gate = {};
    cldag_add_host(blocker, wait_at_gate, &gate);
    add_increase(&f, f.graph, ramp, N, cldag_int(1));
    cldag_cancel(f.graph);
    cldag_cancel(nullptr);
    ASSERT_OK(cldag_run(f.graph));
    ASSERT_OK(cldag_start(blocker));
    ASSERT_OK(cldag_start(f.graph));
    cldag_cancel(f.graph);
    ASSERT_OK(cldag_start(f.graph));
    gate.passes++;
    ck_assert_int_eq(cldag_wait(f.graph), CLDAG_CANCELLED);
    ASSERT_OK(cldag_wait(blocker));
    ASSERT_RAMP(&f, ramp, 2);
    apps_close(f);
}
END_TEST

static int cancel_graph(void *graph, void *const *)
{
    cldag_cancel(graph);
    return 0;
}

START_TEST(a_host_node_can_cancel_its_run)
{
    struct fixture f = apps_open(_i);
    struct log log = {};
    cldag_add_host(f.graph, cancel_graph, f.graph);
    cldag_add_host(f.graph, log_int, &log, cldag_int(1));
    ASSERT_REFUSED(&f, CLDAG_CANCELLED, "cancelled");
    ck_assert_uint_eq(log.count, 0);
    apps_close(f);
}
END_TEST

START_TEST(a_skipped_branch_clears_no_doubt)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const flag = new_ints(&f, 1);
    cldag_graph *const body = cldag_graph_new(f.context);
    int value = 1;
    cldag_add_upload(f.graph, flag, &value);
    cldag_add_host(f.graph, cancel_graph, f.graph, flag);
    ASSERT_REFUSED(&f, CLDAG_CANCELLED, "cancelled");
    cldag_add_upload(body, flag, &value);
    cldag_add_if(f.graph, cldag_nonzero(new_ints(&f, 1)), body, nullptr);
    ASSERT_OK(cldag_run(f.graph));
    cldag_add_while(f.graph, cldag_nonzero(flag), body, 1);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "node 1 (while)", "in doubt");
    apps_close(f);
}
END_TEST

START_TEST(freeing_a_context_ends_its_runs)
{
    for (enum endless kind = 0; kind < ENDLESS_KINDS; kind++) {
        struct fixture f = apps_open(_i);
        atomic_int iterations = 0;
        add_endless(&f, kind, new_ramp(&f), &iterations);
        ASSERT_OK(cldag_start(f.graph));
        ASSERT_OK(cldag_start(f.graph));
        ck_assert(await(&iterations, 10));
        apps_close(f);
    }
}
END_TEST

struct watcher {
    cldag_graph *graph;
    atomic_int reports;
    int cancels_at;
    double latest;
    bool has_fallen, was_midway, could_wait;
};

static int watch(void *user, double fraction)
{
    struct watcher *const own = user;
    own->has_fallen |= !(fraction >= own->latest) || own->latest == 1;
    own->could_wait |= cldag_wait(own->graph) == CLDAG_OK;
    own->was_midway |= fraction > 0.1 && fraction < 0.9;
    own->latest = fraction;
    return ++own->reports == own->cancels_at;
}

START_TEST(a_progress_function_can_cancel)
{
    struct fixture f = apps_open(_i);
    struct watcher watcher = {.graph = f.graph, .cancels_at = 3};
    atomic_int iterations = 0;
    add_endless(&f, BY_WHILE, new_ramp(&f), &iterations);
    cldag_graph_on_progress(f.graph, watch, &watcher);
    ASSERT_REFUSED(&f, CLDAG_CANCELLED, "cancelled");
    ck_assert_int_eq(watcher.reports, 3);
    ck_assert(watcher.latest < 0.001 && !watcher.has_fallen && !watcher.could_wait);
    apps_close(f);
}
END_TEST

static int await_reports(void *user, const cldag_native *native)
{
    struct watcher *const watcher = user;
    return clFinish(native->queue) != CL_SUCCESS || !await(&watcher->reports, watcher->reports + 2);
}

START_TEST(progress_rises_to_one)
{
    struct fixture f = apps_open(_i);
    struct watcher watcher = {.graph = f.graph};
    cldag_graph *const body = cldag_graph_new(f.context);
    add_increase(&f, body, new_ramp(&f), N, cldag_int(1));
    for (int i = 0; i < 2; i++) {
        cldag_add_repeat(f.graph, body, 1000);
        cldag_add_barrier(f.graph);
        cldag_add_native(f.graph, await_reports, &watcher);
        cldag_add_barrier(f.graph);
    }
    cldag_graph_on_progress(f.graph, watch, &watcher);
    ASSERT_OK(cldag_run(f.graph));
    ck_assert_int_ge(watcher.reports, 5);
    ck_assert(watcher.was_midway && watcher.latest == 1 && !watcher.has_fallen);
    apps_close(f);
}
END_TEST

static int outlast_a_report(void *, void *const *)
{
    pause_for(110);
    return 0;
}

START_TEST(progress_does_not_fall_just_before_the_end)
{
    struct fixture f = apps_open(1);
    struct watcher watcher = {.graph = f.graph};
    cldag_graph *const body = cldag_graph_new(f.context);
    struct gate open = {.passes = 5000};
    cldag_add_host(body, wait_at_gate, &open);
    cldag_add_repeat(f.graph, body, 5000);
    cldag_add_host(f.graph, outlast_a_report, nullptr);
    cldag_add_host(f.graph, outlast_a_report, nullptr);
    cldag_graph_on_progress(f.graph, watch, &watcher);
    ASSERT_OK(cldag_run(f.graph));
    ck_assert(watcher.reports >= 3 && watcher.latest == 1 && !watcher.has_fallen);
    apps_close(f);
}
END_TEST

START_TEST(an_empty_run_reports_its_end_until_the_function_is_taken_away)
{
    struct fixture f = apps_open(1);
    struct watcher watcher = {.graph = f.graph};
    cldag_graph_on_progress(f.graph, watch, &watcher);
    ASSERT_OK(cldag_run(f.graph));
    ck_assert(watcher.latest == 1);
    const int reports = watcher.reports;
    cldag_graph_on_progress(f.graph, nullptr, nullptr);
    ASSERT_OK(cldag_run(f.graph));
    ck_assert_int_eq(watcher.reports, reports);
    apps_close(f);
}
END_TEST

Suite *test_suite(void)
{
    return apps_suite("cancel",
                      TESTS(a_cancel_ends_an_endless_loop_and_leaves_doubt,
                            a_run_that_is_cancelled_in_the_queue_harms_nothing,
                            a_host_node_can_cancel_its_run, a_skipped_branch_clears_no_doubt,
                            freeing_a_context_ends_its_runs, a_progress_function_can_cancel,
                            progress_rises_to_one),
                      TESTS(progress_does_not_fall_just_before_the_end,
                            an_empty_run_reports_its_end_until_the_function_is_taken_away));
}
