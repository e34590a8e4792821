/* Starting, polling and waiting, and what may be done while runs are queued. */
#include "apps/fixture.h"

#include <pthread.h>

/* Starts a run of another graph, which keeps later ones queued until the gate is passed. */
static void block_queue(const struct fixture *f, struct gate *gate)
{
    cldag_graph *const blocker = cldag_graph_new(f->context);
    cldag_add_host(blocker, wait_at_gate, gate);
    ASSERT_OK(cldag_start(blocker));
    cldag_graph_free(blocker);
    ck_assert(await(&gate->arrivals, 1));
}

START_TEST(queued_runs_go_in_order_with_the_values_of_their_start)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const ramp = new_ramp(&f);
    cldag_graph *const other = cldag_graph_new(f.context);
    struct gate gate = {};
    struct log log = {};
    int step, values[3][N];
    add_increase(&f, f.graph, ramp, N, cldag_variable(CLDAG_INT, &step));
    cldag_node *const download = cldag_add_download(f.graph, ramp, values[0]);
    cldag_add_host(other, log_int, &log, cldag_in(ramp, "[0]"));
    ck_assert(cldag_poll(f.graph));
    block_queue(&f, &gate);
    for (step = 1; step <= 3; step++) {
        cldag_node_set_host(download, values[step - 1]);
        ASSERT_OK(cldag_start(f.graph));
        ASSERT_OK(cldag_start(other));
    }
    ck_assert(!cldag_poll(f.graph));
    gate.passes++;
    ASSERT_OK(cldag_run(other));
    ck_assert(cldag_poll(f.graph));
    ASSERT_OK(cldag_wait(f.graph));
    ASSERT_LOG(log, 1, 3, 6, 6);
    for (size_t run = 0; run < 3; run++)
        ASSERT_EACH(i, N, values[run][i] == (int)i + log.values[run]);
    apps_close(f);
}
END_TEST

static int fail_with_value(void *, void *const *arguments)
{
    return *(const int *)arguments[0];
}

START_TEST(a_wait_reports_the_first_failure_once)
{
    struct fixture f = apps_open(_i);
    int code;
    cldag_add_host(f.graph, fail_with_value, nullptr, cldag_variable(CLDAG_INT, &code));
    for (code = 0; code < 3; code++)
        ASSERT_OK(cldag_start(f.graph));
    ck_assert_int_eq(cldag_wait(f.graph), CLDAG_ERROR_CALLBACK);
    ASSERT_ERROR_SAYS("returned 1");
    ASSERT_OK(cldag_wait(f.graph));

    cldag_add_upload(f.graph, new_ints(&f, 1), nullptr);
    ck_assert_int_eq(cldag_start(f.graph), CLDAG_ERROR_ARGUMENT);
    ck_assert_int_eq(cldag_wait(f.graph), CLDAG_ERROR_ARGUMENT);
    ASSERT_ERROR_SAYS("host array is NULL");
    ck_assert_int_eq(cldag_start(nullptr), CLDAG_ERROR_ARGUMENT);
    ck_assert_int_eq(cldag_wait(nullptr), CLDAG_ERROR_ARGUMENT);
    ck_assert(cldag_poll(nullptr));
    apps_close(f);
}
END_TEST

static void *open_gate_later(void *gate)
{
    pause_for(100);
    ((struct gate *)gate)->passes++;
    return nullptr;
}

START_TEST(edits_affect_neither_queued_nor_running_runs)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const ramp = new_ramp(&f);
    cldag_graph *const body = cldag_graph_new(f.context);
    struct gate queued = {}, running = {};
    cldag_node *const first = add_increase(&f, body, ramp, N, cldag_int(1));
    cldag_add_host(f.graph, wait_at_gate, &running, ramp);
    cldag_add_repeat(f.graph, body, 3);
    block_queue(&f, &queued);
    ASSERT_OK(cldag_start(f.graph));
    pthread_t opener;
    ck_assert_int_eq(pthread_create(&opener, nullptr, open_gate_later, &queued), 0);
    add_increase(&f, body, ramp, N, cldag_int(10));
    ck_assert_int_eq(queued.passes, 1);
    ck_assert_int_eq(pthread_join(opener, nullptr), 0);

    ck_assert(await(&running.arrivals, 1));
    cldag_node_pin(first, 0);
    for (int i = 0; i < 100; i++)
        add_increase(&f, f.graph, ramp, N, cldag_int(100));
    running.passes = 2;
    ASSERT_OK(cldag_wait(f.graph));
    ASSERT_RAMP(&f, ramp, 3);
    ASSERT_OK(cldag_run(f.graph));
    ASSERT_RAMP(&f, ramp, 3 + 33 + 10000);
    apps_close(f);
}
END_TEST

START_TEST(runs_keep_alive_what_the_user_frees)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const ramp = new_ramp(&f);
    cldag_graph *const body = cldag_graph_new(f.context);
    struct gate gate = {};
    int values[N];
    cldag_add_host(f.graph, wait_at_gate, &gate, ramp);
    add_increase(&f, body, ramp, N, cldag_int(1));
    cldag_add_repeat(f.graph, body, 3);
    cldag_add_download(f.graph, ramp, values);
    ASSERT_OK(cldag_start(f.graph));
    ASSERT_OK(cldag_start(f.graph));
    ck_assert(await(&gate.arrivals, 1));
    cldag_graph_free(body);
    cldag_buffer_free(ramp);
    cldag_program_free(f.program);
    fixture_renew(&f);
    gate.passes = 2;
    ASSERT_OK(cldag_run(f.graph));
    ASSERT_EACH(i, N, values[i] == (int)i + 6);
    apps_close(f);
}
END_TEST

struct insider {
    struct fixture fixture;
    cldag_graph *next;
    struct log log;
    cldag_status run, wait, call, start;
    bool has_ended, has_edited_queued;
};

static int call_cldag(void *user, void *const *)
{
    struct insider *const own = user;
    own->run = cldag_run(own->next);
    own->wait = cldag_wait(own->fixture.graph);
    own->call = cldag_call(own->fixture.program, "increase", CLDAG_RANGE(1),
                           new_ints(&own->fixture, 1), cldag_int(1));
    own->has_ended = cldag_poll(own->fixture.graph);
    cldag_context_free(own->fixture.context);
    cldag_add_host(own->next, log_int, &own->log, cldag_int(5));
    own->start = cldag_start(own->next);
    return 0;
}

START_TEST(a_function_can_edit_and_start_but_not_wait)
{
    struct insider own = {.fixture = apps_open(_i)};
    own.next = cldag_graph_new(own.fixture.context);
    cldag_add_host(own.fixture.graph, call_cldag, &own);
    ASSERT_OK(cldag_run(own.fixture.graph));
    ASSERT_ERROR_SAYS("use cldag_start");
    ASSERT_OK(own.start);
    ASSERT_OK(cldag_wait(own.next));
    ck_assert(own.run == CLDAG_ERROR_ARGUMENT && own.wait == own.run && own.call == own.run);
    ck_assert(!own.has_ended);
    ASSERT_LOG(own.log, 5);
    apps_close(own.fixture);
}
END_TEST

static int start_and_edit(void *user, void *const *)
{
    struct insider *const own = user;
    own->start = cldag_start(own->next);
    own->has_edited_queued = cldag_add_barrier(own->next);
    return 0;
}

START_TEST(a_function_cannot_edit_a_queued_graph)
{
    struct insider own = {.fixture = apps_open(1)};
    own.next = cldag_graph_new(own.fixture.context);
    cldag_add_host(own.fixture.graph, start_and_edit, &own);
    ASSERT_OK(cldag_run(own.fixture.graph));
    ck_assert(own.start == CLDAG_OK && !own.has_edited_queued);
    ck_assert_int_eq(cldag_run(own.next), CLDAG_ERROR_ARGUMENT);
    ASSERT_ERROR_SAYS("cannot edit a graph that a queued run includes");
    apps_close(own.fixture);
}
END_TEST

struct worker {
    const struct fixture *fixture;
    cldag_buffer *shared;
    pthread_t thread;
    bool has_failed;
};

enum { ROUNDS = 20 };

static void *work(void *user)
{
    struct worker *const own = user;
    for (int round = 0; round < ROUNDS; round++) {
        cldag_graph *const graph = cldag_graph_new(own->fixture->context);
        cldag_buffer *const ones = new_ints(own->fixture, N);
        cldag_add_fill(graph, ones, cldag_int(1));
        const cldag_node *const node =
            add_increase(own->fixture, graph, own->shared, N, cldag_int(1));
        own->has_failed |= cldag_start(graph) || cldag_run(graph) || cldag_wait(graph) ||
                           cldag_node_device_count(node) == 0;
        cldag_buffer_free(ones);
        cldag_graph_free(graph);
    }
    return nullptr;
}

START_TEST(threads_share_a_context)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const ramp = new_ramp(&f);
    struct worker workers[3];
    for (size_t i = 0; i < COUNT_OF(workers); i++) {
        workers[i] = (struct worker){.fixture = &f, .shared = ramp};
        ck_assert_int_eq(pthread_create(&workers[i].thread, nullptr, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        ck_assert(pthread_join(workers[i].thread, nullptr) == 0 && !workers[i].has_failed);
    ASSERT_RAMP(&f, ramp, 3 * 2 * ROUNDS);
    apps_close(f);
}
END_TEST

Suite *test_suite(void)
{
    return apps_suite("queue",
                      TESTS(queued_runs_go_in_order_with_the_values_of_their_start,
                            a_wait_reports_the_first_failure_once,
                            edits_affect_neither_queued_nor_running_runs,
                            runs_keep_alive_what_the_user_frees,
                            a_function_can_edit_and_start_but_not_wait, threads_share_a_context),
                      TESTS(a_function_cannot_edit_a_queued_graph));
}
