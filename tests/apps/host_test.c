/* Host nodes. */
#include "apps/fixture.h"

#include <cldag_opencl.h>
#include <pthread.h>

/* Adds its last argument to the elements of its first, from the second up to the third. */
static int increase_some(void *, void *const *arguments)
{
    for (int i = *(const int *)arguments[1]; i <= *(const int *)arguments[2]; i++)
        ((int *)arguments[0])[i] += *(const int *)arguments[3];
    return 0;
}

static void add_increase_some(cldag_graph *graph, cldag_arg buffer, int first, int last, int step)
{
    cldag_add_host(graph, increase_some, nullptr, buffer, cldag_int(first), cldag_int(last),
                   cldag_int(step));
}

START_TEST(host_nodes_and_kernels_see_each_others_writes)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const ramp = new_ramp(&f);
    cldag_graph *const body = cldag_graph_new(f.context);
    add_increase(&f, body, ramp, N, cldag_int(1));
    add_increase_some(body, cldag_inout(ramp, "[$1..$2]", "[$1..$2]"), 0, 40, 10);
    add_increase_some(body, cldag_inout(ramp, "[$1..$2]", "[$1..$2]"), 41, N - 1, 10);
    cldag_add_repeat(f.graph, body, 5);
    add_increase_some(f.graph, cldag_bare(ramp), 0, N - 1, 100);
    for (int run = 1; run <= 2; run++) {
        ASSERT_OK(cldag_run(f.graph));
        ASSERT_RAMP(&f, ramp, 155 * run);
    }
    apps_close(f);
}
END_TEST

START_TEST(only_the_footprint_travels_and_what_is_left_alone_stays)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const ramp = new_ramp(&f);
    add_increase_some(f.graph, cldag_out(ramp, "[30..39]"), 0, -1, 0);
    const size_t before = bytes_moved();
    ASSERT_OK(cldag_run(f.graph));
    ck_assert_uint_le(bytes_moved() - before, sizeof(int) * 2 * 10);
    ASSERT_RAMP(&f, ramp, 0);
    apps_close(f);
}
END_TEST

START_TEST(host_nodes_run_in_order)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const late = new_ints(&f, 1);
    cldag_graph *const body = cldag_graph_new(f.context);
    struct log log = {};
    add_increase(&f, body, late, 1, cldag_int(1));
    cldag_add_host(f.graph, log_int, &log, cldag_in(late, nullptr));
    cldag_add_repeat(f.graph, body, 200);
    cldag_add_host(f.graph, log_int, &log, cldag_in(late, nullptr));
    cldag_add_host(f.graph, log_int, &log, cldag_int(-1));
    ASSERT_OK(cldag_run(f.graph));
    ASSERT_LOG(log, 0, 200, -1);
    apps_close(f);
}
END_TEST

START_TEST(an_edge_orders_a_host_node_against_transfers)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const one = new_ints(&f, 1), *const count = new_ints(&f, 1);
    struct log log = {.values = {-1, -1}};
    cldag_node *const call = cldag_add_host(f.graph, log_int, &log, cldag_int(42));
    cldag_node_after(cldag_add_upload(f.graph, one, &log.values[0]), call);
    add_increase(&f, f.graph, count, 1, cldag_value_of(one));
    ASSERT_OK(cldag_run(f.graph));
    ck_assert_int_eq(read_int(&f, count), 42);
    apps_close(f);
}
END_TEST

static int note_thread(void *thread, void *const *)
{
    *(pthread_t *)thread = pthread_self();
    return 0;
}

START_TEST(host_nodes_use_the_thread_that_runs)
{
    struct fixture f = apps_open(_i);
    pthread_t thread;
    cldag_add_host(f.graph, note_thread, &thread);
    ASSERT_OK(cldag_run(f.graph));
    ck_assert(pthread_equal(thread, pthread_self()));
    ASSERT_OK(cldag_start(f.graph));
    ASSERT_OK(cldag_wait(f.graph));
    ck_assert(!pthread_equal(thread, pthread_self()));
    apps_close(f);
}
END_TEST

static int answer(void *code, void *const *)
{
    return *(const int *)code;
}

START_TEST(a_failure_ends_the_run_and_leaves_doubt)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const written = new_ramp(&f), *const read = new_ramp(&f);
    struct log log = {};
    int code = -3, values[N];
    cldag_add_host(f.graph, log_int, &log, cldag_int(1));
    cldag_add_host(f.graph, answer, &code, written, cldag_in(read, nullptr));
    cldag_add_host(f.graph, log_int, &log, cldag_int(2));
    add_increase(&f, f.graph, written, N, cldag_int(1));
    ASSERT_REFUSED(&f, CLDAG_ERROR_CALLBACK, "node 1 (host)", "returned -3");
    ASSERT_LOG(log, 1);
    ck_assert_uint_eq(layer_launches("increase"), 0);

    ASSERT_RAMP(&f, read, 0);
    cldag_add_download(f.graph, written, values);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "in doubt");
    cldag_add_host(f.graph, log_int, &log, written);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "(host)", "in doubt");
    cldag_add_copy(f.graph, written, read);
    ASSERT_OK(cldag_run(f.graph));
    ASSERT_RAMP(&f, written, 0);
    apps_close(f);
}
END_TEST

/* Opens the gate once all that came before on the device is done. */
static int open_gate(void *gate, const cldag_native *native)
{
    const cl_int code = clFinish(native->queue);
    ((struct gate *)gate)->passes++;
    return code;
}

static void add_opener(struct fixture *f, struct gate *gate, cldag_buffer *buffer)
{
    cldag_graph *const body = cldag_graph_new(f->context);
    add_increase(f, body, buffer, N, cldag_int(1));
    cldag_add_repeat(f->graph, body, 50);
    cldag_add_native(f->graph, open_gate, gate, cldag_in(buffer, nullptr));
}

START_TEST(a_blocked_host_node_stalls_no_unrelated_work)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const held = new_ramp(&f), *const unrelated = new_ramp(&f);
    struct gate gate = {};
    cldag_add_host(f.graph, wait_at_gate, &gate, held);
    for (int i = 0; i < 1500; i++)
        add_increase(&f, f.graph, held, N, cldag_int(1));
    add_opener(&f, &gate, unrelated);
    ASSERT_OK(cldag_run(f.graph));
    ASSERT_RAMP(&f, held, 1500);
    ASSERT_RAMP(&f, unrelated, 50);
    apps_close(f);
}
END_TEST

START_TEST(work_that_needs_one_host_node_does_not_wait_for_the_next)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const first = new_ramp(&f), *const second = new_ramp(&f);
    struct gate gate = {};
    add_increase_some(f.graph, cldag_bare(first), 0, N - 1, 7);
    cldag_add_host(f.graph, wait_at_gate, &gate, second);
    add_increase(&f, f.graph, second, N, cldag_int(1));
    add_opener(&f, &gate, first);
    ASSERT_OK(cldag_run(f.graph));
    ASSERT_RAMP(&f, first, 57);
    ASSERT_RAMP(&f, second, 1);
    apps_close(f);
}
END_TEST

START_TEST(a_blocked_host_node_stalls_no_unrelated_while_loop)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const counter = new_ints(&f, 1);
    cldag_graph *const body = cldag_graph_new(f.context);
    struct gate gate = {};
    add_increase(&f, body, counter, 1, cldag_int(1));
    cldag_add_host(f.graph, wait_at_gate, &gate);
    cldag_add_while(f.graph, cldag_below(counter, 2500), body, SIZE_MAX);
    cldag_add_native(f.graph, open_gate, &gate, counter);
    ASSERT_OK(cldag_run(f.graph));
    ck_assert_int_eq(read_int(&f, counter), 2500);
    apps_close(f);
}
END_TEST

START_TEST(bad_host_nodes_are_refused)
{
    struct fixture f = apps_open(1);
    cldag_add_host(f.graph, nullptr, nullptr);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "node 0 (host)", "function is NULL");
    cldag_add_host(f.graph, answer, nullptr, cldag_in(new_ints(&f, N), "[x]"));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "argument 0", "[x]");
    cldag_add_host(f.graph, answer, nullptr, cldag_int(1), cldag_local(4));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "argument 1", "only a kernel has local memory");
    cldag_add_host_array(f.graph, answer, nullptr, nullptr, 1);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "arguments is NULL");
    apps_close(f);
}
END_TEST

Suite *test_suite(void)
{
    return apps_suite(
        "host",
        TESTS(host_nodes_and_kernels_see_each_others_writes,
              only_the_footprint_travels_and_what_is_left_alone_stays, host_nodes_run_in_order,
              an_edge_orders_a_host_node_against_transfers, host_nodes_use_the_thread_that_runs,
              a_failure_ends_the_run_and_leaves_doubt, a_blocked_host_node_stalls_no_unrelated_work,
              work_that_needs_one_host_node_does_not_wait_for_the_next,
              a_blocked_host_node_stalls_no_unrelated_while_loop),
        TESTS(bad_host_nodes_are_refused));
}
