/* Errors stick, and mistakes in a graph's structure are refused. */
#include "api/fixture.h"

#include <pthread.h>

static const char source[] = "kernel void bump(global int *a) { a[get_global_id(0)]++; }";

static cldag_buffer *new_ints(const struct fixture *fixture)
{
    return cldag_buffer_new(fixture->context, CLDAG_INT, CLDAG_SHAPE(4));
}

static cldag_node *add_bump(cldag_graph *graph, cldag_program *program, cldag_buffer *buffer)
{
    return cldag_add_kernel(graph, program, "bump", CLDAG_RANGE(4),
                            cldag_inout(buffer, "[x]", "[x]"));
}

START_TEST(a_failed_context_is_reported_by_the_run)
{
    int host[4] = {};
    ck_assert_str_eq(cldag_last_error(), "");
    cldag_context *const context = cldag_context_new("abacus");
    cldag_program *const program = cldag_program_from_source(context, source, nullptr);
    cldag_buffer *const buffer = cldag_buffer_new(context, CLDAG_INT, CLDAG_SHAPE(4));
    cldag_graph *const graph = cldag_graph_new(context);
    cldag_node *const upload = cldag_add_upload(graph, buffer, host);
    cldag_node *const node = add_bump(graph, program, buffer);
    cldag_node_set_local(node, CLDAG_RANGE(2));
    cldag_node_pin(node, 0);
    cldag_node_after(node, upload);
    ck_assert(!context && !program && !buffer && !graph && !upload && !node);
    ck_assert(!cldag_add_barrier(graph) && !cldag_add_repeat(graph, graph, 2));
    ck_assert(cldag_node_device_count(node) == 0 && cldag_node_device_share(node, 0) == 0);
    ck_assert_ptr_null(cldag_node_why_whole(node));
    ck_assert_int_eq(cldag_run(graph), CLDAG_ERROR_DEVICE);
    ASSERT_ERROR_SAYS("no device matches \"abacus\"");
    cldag_graph_free(graph);
    cldag_buffer_free(buffer);
    cldag_program_free(program);
    cldag_context_free(context);
}
END_TEST

START_TEST(a_null_with_no_failure_behind_it_is_named)
{
    ck_assert_int_eq(cldag_run(nullptr), CLDAG_ERROR_ARGUMENT);
    ASSERT_ERROR_SAYS("the graph is NULL");
}
END_TEST

START_TEST(a_null_keeps_its_own_message_past_other_failures)
{
    struct fixture f = fixture_open(1, source);
    cldag_program *const absent = cldag_program_from_file(f.context, "absent.cl", nullptr);
    ck_assert_ptr_null(cldag_buffer_new(f.context, 0, CLDAG_SHAPE(4)));
    add_bump(f.graph, absent, new_ints(&f));
    ASSERT_REFUSED(&f, CLDAG_ERROR_FILE, "absent.cl");
    cldag_context_free(f.context);
}
END_TEST

START_TEST(a_failed_constructor_spoils_the_graph_that_it_reaches)
{
    struct fixture f = fixture_open(1, source);
    cldag_buffer *const buffer = new_ints(&f);
    add_bump(f.graph,
             cldag_program_from_source(f.context, "\n\nkernel void f() { oops; }", nullptr),
             buffer);
    ASSERT_REFUSED(&f, CLDAG_ERROR_BUILD, ":3:", "oops");
    add_bump(f.graph, cldag_program_from_file(f.context, "absent.cl", nullptr), buffer);
    ASSERT_REFUSED(&f, CLDAG_ERROR_FILE, "absent.cl");
    add_bump(f.graph, cldag_program_from_source(f.context, nullptr, nullptr), buffer);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "source or path is NULL");
    add_bump(f.graph, f.program, cldag_buffer_new(f.context, CLDAG_BYTES(0), CLDAG_SHAPE(4)));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "a size above 0");
    cldag_context_free(f.context);
}
END_TEST

START_TEST(a_spoiled_graph_keeps_its_first_error_and_runs_nothing)
{
    struct fixture f = fixture_open(2, source);
    cldag_buffer *const buffer = new_ints(&f);
    cldag_node *const node = add_bump(f.graph, f.program, buffer);
    ASSERT_OK(cldag_run(f.graph));
    cldag_node_pin(node, 2);
    cldag_node_set_local(node, CLDAG_RANGE(3));
    ck_assert_ptr_null(cldag_add_barrier(f.graph));
    ck_assert_ptr_null(cldag_buffer_new(f.context, 0, CLDAG_SHAPE(1)));
    ck_assert_int_eq(cldag_run(f.graph), CLDAG_ERROR_ARGUMENT);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "node 0 (kernel \"bump\")", "devices 0 to 1");

    int host[4];
    add_bump(f.graph, f.program, buffer);
    fixture_read(&f, buffer, host);
    ASSERT_EACH(i, 4, host[i] == 2);
    cldag_context_free(f.context);
}
END_TEST

START_TEST(a_spoiled_body_stops_the_graphs_that_repeat_it)
{
    struct fixture f = fixture_open(1, source);
    cldag_graph *const body = cldag_graph_new(f.context);
    cldag_add_repeat(f.graph, body, 2);
    ASSERT_OK(cldag_run(f.graph));
    cldag_add_upload(body, new_ints(&f), nullptr);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "node 0 (upload)", "the host array is NULL");
    cldag_context_free(f.context);
}
END_TEST

static void *fail_elsewhere(void *saw_no_error)
{
    *(int *)saw_no_error = *cldag_last_error() == '\0';
    return cldag_graph_new(nullptr);
}

START_TEST(each_thread_has_its_own_message)
{
    ck_assert_int_eq(cldag_run(nullptr), CLDAG_ERROR_ARGUMENT);
    pthread_t thread;
    int saw_no_error = 0;
    ck_assert_int_eq(pthread_create(&thread, nullptr, fail_elsewhere, &saw_no_error), 0);
    ck_assert_int_eq(pthread_join(thread, nullptr), 0);
    ck_assert(saw_no_error);
    ASSERT_ERROR_SAYS("the graph is NULL");
}
END_TEST

START_TEST(handles_of_another_context_are_refused)
{
    struct fixture f = fixture_open(1, source);
    const struct fixture other = fixture_open(1, source);
    int host[4];
    add_bump(f.graph, other.program, new_ints(&f));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "program", "another context");
    add_bump(f.graph, f.program, new_ints(&other));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "buffer", "another context");
    cldag_add_download(f.graph, new_ints(&other), host);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "node 0 (download)", "another context");
    cldag_add_repeat(f.graph, other.graph, 1);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "body", "another context");
    cldag_context_free(other.context);
    cldag_context_free(f.context);
}
END_TEST

START_TEST(edges_point_back_within_one_graph)
{
    struct fixture f = fixture_open(1, source);
    cldag_node *const first = cldag_add_barrier(f.graph);
    cldag_node_after(first, cldag_add_barrier(f.graph));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "node 0 (barrier)", "cannot run after node 1");
    cldag_node *const only = cldag_add_barrier(f.graph);
    cldag_node_after(only, only);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "cannot run after node 0");
    cldag_node_after(cldag_add_barrier(f.graph), cldag_add_barrier(cldag_graph_new(f.context)));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "two nodes of one graph");
    cldag_context_free(f.context);
}
END_TEST

START_TEST(a_graph_cannot_contain_itself)
{
    struct fixture f = fixture_open(1, source);
    cldag_add_repeat(f.graph, f.graph, 0);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "node 0 (repeat)", "contain itself");

    cldag_graph *const outer = cldag_graph_new(f.context);
    cldag_graph *const middle = cldag_graph_new(f.context);
    cldag_add_repeat(middle, f.graph, 2);
    cldag_add_repeat(outer, middle, 2);
    cldag_add_repeat(f.graph, outer, 2);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "contain itself");

    cldag_add_repeat(f.graph, cldag_graph_new(f.context), (size_t)-1);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "was the count negative?");
    cldag_context_free(f.context);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("errors", a_failed_context_is_reported_by_the_run,
                    a_null_with_no_failure_behind_it_is_named,
                    a_null_keeps_its_own_message_past_other_failures,
                    a_failed_constructor_spoils_the_graph_that_it_reaches,
                    a_spoiled_graph_keeps_its_first_error_and_runs_nothing,
                    a_spoiled_body_stops_the_graphs_that_repeat_it, each_thread_has_its_own_message,
                    handles_of_another_context_are_refused, edges_point_back_within_one_graph,
                    a_graph_cannot_contain_itself);
}
