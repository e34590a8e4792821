/* The limits on a graph's structure, each at its edge and past it. */
#include "api/fixture.h"

#include <stdlib.h>

enum { DEEPEST = 32, MOST_ARGUMENTS = 65535, SIZE = 4 };

static const char source[] =
    "#define X get_global_id(0)\n"
    "kernel void bump(global int *a) { a[X]++; }\n"
    "kernel void mirror(global const int *in, global int *out) { out[X] = in[3 - X] + 1; }\n";

static cldag_buffer *new_ints(const struct fixture *fixture, size_t count)
{
    return cldag_buffer_new(fixture->context, CLDAG_INT, CLDAG_SHAPE(count));
}

static void add_bump(const struct fixture *fixture, cldag_graph *graph, cldag_buffer *buffer,
                     size_t count)
{
    cldag_add_kernel(graph, fixture->program, "bump", CLDAG_RANGE(count),
                     cldag_inout(buffer, "[x]", "[x]"));
}

/* Puts `body` inside so many repeats, and gives the outermost graph, the only one not freed. */
static cldag_graph *enclose(const struct fixture *fixture, cldag_graph *body, int depth,
                            size_t times)
{
    cldag_graph *nest = body;
    for (int level = 0; level < depth; level++) {
        cldag_graph *const outer = cldag_graph_new(fixture->context);
        ck_assert_msg(cldag_add_repeat(outer, nest, times), "%s", cldag_last_error());
        if (nest != body)
            cldag_graph_free(nest);
        nest = outer;
    }
    return nest;
}

START_TEST(loops_nest_32_deep)
{
    struct fixture f = fixture_open(2, source);
    cldag_buffer *const buffer = new_ints(&f, SIZE);
    cldag_graph *const body = cldag_graph_new(f.context);
    add_bump(&f, body, buffer, SIZE);
    cldag_graph *const nest = enclose(&f, enclose(&f, body, 8, 2), DEEPEST - 8, 1);
    ASSERT_OK(cldag_run(nest));
    int host[SIZE];
    fixture_read(&f, buffer, host);
    ASSERT_EACH(i, SIZE, host[i] == 256);
    ASSERT_OK(cldag_plan(enclose(&f, body, DEEPEST, 1000)));

    ck_assert_ptr_null(cldag_add_repeat(f.graph, nest, 1));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "more than 32 deep");
    ck_assert_ptr_null(cldag_add_repeat(body, f.graph, 1));
    ASSERT_ERROR_SAYS("more than 32 deep");
    cldag_context_free(f.context);
}
END_TEST

/* Only the innermost loop goes round more than once, so each other body runs once. */
START_TEST(while_loops_without_a_limit_nest_32_deep)
{
    struct fixture f = fixture_open(2, source);
    cldag_buffer *const a = new_ints(&f, SIZE), *const b = new_ints(&f, SIZE);
    cldag_buffer *const counter = new_ints(&f, 1);
    cldag_graph *nest = cldag_graph_new(f.context);
    add_bump(&f, nest, counter, 1);
    for (int level = 0; level < DEEPEST; level++) {
        cldag_graph *const outer = cldag_graph_new(f.context);
        cldag_add_kernel(outer, f.program, "mirror", CLDAG_RANGE(SIZE), cldag_in(a, "[3-x]"),
                         cldag_out(b, "[x]"));
        cldag_add_while(outer, cldag_below(counter, 5), nest, SIZE_MAX);
        cldag_add_kernel(outer, f.program, "mirror", CLDAG_RANGE(SIZE), cldag_in(b, "[3-x]"),
                         cldag_out(a, "[x]"));
        nest = outer;
    }
    ASSERT_OK(cldag_run(nest));
    int host[SIZE];
    fixture_read(&f, counter, host);
    ck_assert_int_eq(host[0], 5);
    fixture_read(&f, a, host);
    ASSERT_EACH(i, SIZE, host[i] == 2);
    cldag_context_free(f.context);
}
END_TEST

START_TEST(a_graph_is_only_as_deep_as_the_graphs_that_still_hold_it)
{
    struct fixture f = fixture_open(1, source);
    cldag_graph *const shallow = enclose(&f, f.graph, 2, 1);
    cldag_graph_free(enclose(&f, f.graph, DEEPEST, 1));
    cldag_graph *const inner = cldag_graph_new(f.context);
    ck_assert_ptr_nonnull(cldag_add_repeat(f.graph, enclose(&f, inner, DEEPEST - 3, 1), 1));
    ASSERT_OK(cldag_run(shallow));

    /* A node that is refused deepens nothing. */
    ck_assert_ptr_null(cldag_add_repeat(cldag_graph_new(f.context), shallow, 1));
    cldag_graph_free(shallow);
    ck_assert_ptr_nonnull(
        cldag_add_repeat(inner, enclose(&f, cldag_graph_new(f.context), 1, 1), 1));
    ASSERT_OK(cldag_run(f.graph));
    ck_assert_ptr_null(cldag_add_repeat(cldag_graph_new(f.context), f.graph, 1));
    cldag_context_free(f.context);
}
END_TEST

START_TEST(a_cycle_is_found_through_either_branch_and_at_the_full_depth)
{
    struct fixture f = fixture_open(1, source);
    const cldag_condition test = cldag_nonzero(new_ints(&f, 1));
    cldag_add_if(f.graph, test, cldag_graph_new(f.context), enclose(&f, f.graph, 1, 1));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "node 0 (if)", "contain itself");
    cldag_add_while(f.graph, test, enclose(&f, f.graph, DEEPEST, 1), 1);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "node 0 (while)", "contain itself");
    cldag_context_free(f.context);
}
END_TEST

START_TEST(bodies_that_multiply_past_the_limit_of_nodes_are_refused)
{
    struct fixture f = fixture_open(1, source);
    cldag_add_barrier(f.graph);
    for (int level = 0; level < DEEPEST; level++) {
        cldag_graph *const outer = cldag_graph_new(f.context);
        cldag_add_repeat(outer, f.graph, 1);
        cldag_add_repeat(outer, f.graph, 1);
        f.graph = outer;
    }
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "more than 16777216 nodes");
    cldag_context_free(f.context);
}
END_TEST

static int sum_arguments(void *sum, void *const *arguments)
{
    for (size_t i = 0; i < MOST_ARGUMENTS; i++)
        *(int64_t *)sum += *(const int *)arguments[i];
    return 0;
}

START_TEST(a_node_takes_65535_arguments)
{
    struct fixture f = fixture_open(1, source);
    cldag_arg *const arguments = calloc(MOST_ARGUMENTS, sizeof *arguments);
    ck_assert_ptr_nonnull(arguments);
    for (int i = 0; i < MOST_ARGUMENTS; i++)
        arguments[i] = cldag_int(i);
    int64_t sum = 0;
    cldag_add_host_array(f.graph, sum_arguments, &sum, arguments, MOST_ARGUMENTS);
    ASSERT_OK(cldag_run(f.graph));
    ck_assert_int_eq(sum, (int64_t)MOST_ARGUMENTS * (MOST_ARGUMENTS - 1) / 2);

    static const size_t counts[] = {MOST_ARGUMENTS + 1, SIZE_MAX};
    for (size_t i = 0; i < 2; i++) {
        cldag_add_host_array(f.graph, sum_arguments, &sum, arguments, counts[i]);
        ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "at most 65535 arguments");
        cldag_add_kernel_array(f.graph, f.program, "bump", CLDAG_RANGE(1), arguments, counts[i]);
        ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "at most 65535 arguments");
        ck_assert_int_eq(cldag_call_array(f.program, "bump", CLDAG_RANGE(1), arguments, counts[i]),
                         CLDAG_ERROR_ARGUMENT);
    }
    free(arguments);
    cldag_context_free(f.context);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("limits", loops_nest_32_deep, while_loops_without_a_limit_nest_32_deep,
                    a_graph_is_only_as_deep_as_the_graphs_that_still_hold_it,
                    a_cycle_is_found_through_either_branch_and_at_the_full_depth,
                    bodies_that_multiply_past_the_limit_of_nodes_are_refused,
                    a_node_takes_65535_arguments);
}
