/* Buffers that are accumulated into, overwritten or bare; cldag_call; pinned memory. */
#include "apps/fixture.h"

#include <string.h>

static int combine(cldag_operator operation, int a, int b)
{
    const int results[] = {[CLDAG_SUM] = a + b,
                           [CLDAG_MIN] = a < b ? a : b,
                           [CLDAG_MAX] = a > b ? a : b,
                           [CLDAG_OR] = a | b};
    return results[operation];
}

START_TEST(accumulating_keeps_the_old_contents)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const ramp = new_ramp(&f), *const bins = new_ints(&f, 6);
    for (cldag_operator operation = CLDAG_SUM; operation <= CLDAG_OR; operation++) {
        /* The kernel leaves the last two alone. */
        const int old[] = {1024, -5, 50, 0, -77, 77};
        int expected[6], found[6];
        memcpy(expected, old, sizeof old);
        for (int i = 0; i < 3 * N; i++)
            expected[i % 4] = combine(operation, expected[i % 4], i % N);
        cldag_graph *const body = cldag_graph_new(f.context);
        const cldag_node *const node =
            cldag_add_kernel(body, f.program, "scatter", CLDAG_RANGE(N), cldag_in(ramp, "[x]"),
                             cldag_accumulate(bins, operation), cldag_int((int)operation));
        cldag_add_upload(f.graph, bins, old);
        cldag_add_repeat(f.graph, body, 3);
        fixture_read(&f, bins, found);
        ck_assert_mem_eq(found, expected, sizeof found);
        ck_assert_int_eq((int)cldag_node_device_count(node), _i);
    }
    apps_close(f);
}
END_TEST

START_TEST(a_local_histogram_is_split_and_adds_up_over_runs)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const bins = cldag_buffer_new(f.context, CLDAG_INT, CLDAG_SHAPE(2, 4));
    cldag_node *const node =
        ADD_KERNEL(f, "histogram", CLDAG_RANGE(N), cldag_in(new_ramp(&f), "[x]"),
                   cldag_accumulate(bins, CLDAG_SUM));
    cldag_node_set_local(node, CLDAG_RANGE(8));
    int expected[8] = {}, found[8];
    cldag_add_download(f.graph, bins, found);
    for (int run = 0; run < 3; run++) {
        for (int i = 0; i < N; i++)
            expected[i * i % 7]++;
        ASSERT_OK(cldag_run(f.graph));
        ck_assert_mem_eq(found, expected, sizeof found);
        ck_assert_int_eq((int)cldag_node_device_count(node), _i);
    }
    apps_close(f);
}
END_TEST

START_TEST(bad_accumulators_are_refused)
{
    struct fixture f = apps_open(3);
    cldag_buffer *const ints = new_ints(&f, N);
    cldag_buffer *const raw = cldag_buffer_new(f.context, CLDAG_BYTES(4), CLDAG_SHAPE(8));
    ADD_KERNEL(f, "histogram", CLDAG_RANGE(N), ints,
               cldag_accumulate(new_ints(&f, 8), CLDAG_SUM_OF_SQUARES));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "bins", "takes CLDAG_SUM");
    ADD_KERNEL(f, "histogram", CLDAG_RANGE(N), ints, cldag_accumulate(raw, CLDAG_OR));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "a buffer of integers");
    ADD_KERNEL(f, "histogram", CLDAG_RANGE(N), ints, cldag_accumulate(ints, CLDAG_SUM));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "another argument too");
    ADD_KERNEL(f, "histogram", CLDAG_RANGE(N), cldag_accumulate(ints, CLDAG_SUM), raw);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "const pointer");
    cldag_add_host(f.graph, log_int, nullptr, cldag_accumulate(ints, CLDAG_SUM));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "only a kernel can accumulate");
    apps_close(f);
}
END_TEST

START_TEST(overwriting_fetches_nothing)
{
    struct fixture f = apps_open(_i);
    size_t moved[2];
    for (int overwrites = 0; overwrites < 2; overwrites++) {
        cldag_buffer *const buffer = new_ints(&f, N);
        cldag_node_pin(add_increase(&f, f.graph, buffer, N, cldag_int(1)), 0);
        cldag_node_pin(ADD_KERNEL(f, "count_from", CLDAG_RANGE(N),
                                  (overwrites ? cldag_overwrite : cldag_out)(buffer, "[x]"),
                                  cldag_int(5)),
                       (size_t)_i - 1);
        const size_t before = bytes_moved();
        ASSERT_OK(cldag_run(f.graph));
        moved[overwrites] = bytes_moved() - before;
        ASSERT_RAMP(&f, buffer, 5);
        fixture_renew(&f);
    }
    ck_assert_int_eq(moved[0] > 0, _i > 1);
    ck_assert_uint_eq(moved[1], 0);
    apps_close(f);
}
END_TEST

START_TEST(overwriting_is_refused_where_there_are_gaps)
{
    struct fixture f = apps_open(1);
    cldag_buffer *const square = cldag_buffer_new(f.context, CLDAG_INT, CLDAG_SHAPE(N, N));
    static const char *const gappy[] = {"[0][2*x]", "[x][x]", "[x][0..x]", "[0][3*x..3*x+1]",
                                        "[0][x] | [1][2*x]"};
    for (size_t i = 0; i < COUNT_OF(gappy); i++) {
        ADD_KERNEL(f, "count_from", CLDAG_RANGE(8), cldag_overwrite(square, gappy[i]),
                   cldag_int(0));
        ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, gappy[i], "gaps", "use cldag_out");
    }
    static const char *const solid[] = {nullptr, "[x][*]", "[0][2*x..2*x+1]", "[0][x/2]",
                                        "[7-x][3]"};
    for (size_t i = 0; i < COUNT_OF(solid); i++)
        ck_assert_ptr_nonnull(ADD_KERNEL(f, "count_from", CLDAG_RANGE(8),
                                         cldag_overwrite(square, solid[i]), cldag_int(0)));
    apps_close(f);
}
END_TEST

START_TEST(a_bare_buffer_takes_its_mode_from_the_kernel)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const ramp = new_ramp(&f), *const sevens = new_ints(&f, N);
    cldag_buffer *const sum = new_ints(&f, N);
    const cldag_node *const writer =
        ADD_KERNEL(f, "increase", CLDAG_RANGE(N), sevens, cldag_int(7));
    const cldag_node *const reader =
        ADD_KERNEL(f, "add", CLDAG_RANGE(N), ramp, sevens, cldag_out(sum, "[x]"));
    ADD_KERNEL(f, "increase", CLDAG_RANGE(N), sum, cldag_int(1));
    ASSERT_OK(cldag_run(f.graph));
    ck_assert_uint_eq(cldag_node_device_count(writer), 1);
    ck_assert_int_eq((int)cldag_node_device_count(reader), _i);
    ASSERT_RAMP(&f, sum, 8);
    ADD_KERNEL(f, "increase", CLDAG_RANGE(N), sum, ramp);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "takes a value", "cldag_value_of");
    apps_close(f);
}
END_TEST

static cldag_arg ints_at(const int *host)
{
    return cldag_array(host, CLDAG_INT, CLDAG_SHAPE(N), "[x]");
}

START_TEST(a_call_runs_a_kernel_on_host_arrays)
{
    test_without_guard();
    struct fixture f = apps_open(_i);
    static const int constant[N] = {[3] = 30}; /* a download to here would crash */
    int a[N], sum[N] = {};
    for (int i = 0; i < N; i++)
        a[i] = i;
    ASSERT_OK(
        cldag_call(f.program, "add", CLDAG_RANGE(N), ints_at(a), ints_at(constant), ints_at(sum)));
    ASSERT_EACH(i, N, sum[i] == a[i] + constant[i]);
    ck_assert_int_eq((int)layer_launches("add"), _i);
    ASSERT_OK(cldag_call(f.program, "add", CLDAG_RANGE(N), ints_at(a), new_ramp(&f), ints_at(a)));
    ASSERT_EACH(i, N, a[i] == 2 * (int)i);

    const long live = layer_live_objects();
    ASSERT_OK(cldag_call(f.program, "add", CLDAG_RANGE(N), ints_at(a), ints_at(a), ints_at(a)));
    ASSERT_EACH(i, N, a[i] == 4 * (int)i);
    ck_assert_int_eq(layer_live_objects(), live);
    apps_close(f);
}
END_TEST

START_TEST(bad_calls_are_refused)
{
    struct fixture f = apps_open(1);
    int a[N] = {};
    const cldag_range range = CLDAG_RANGE(N);
    const struct {
        const char *name;
        cldag_arg array;
        const char *words;
    } calls[] = {{"decrease", ints_at(a), "kernel \"decrease\": "},
                 {"decrease", ints_at(a), "no such kernel"},
                 {nullptr, ints_at(a), "name is NULL"},
                 {"add", ints_at(a), "takes 3 arguments but got 2"},
                 {"increase", ints_at(nullptr), "host array is NULL"},
                 {"increase", cldag_array(a, 0, CLDAG_SHAPE(N), nullptr), "a buffer's type"},
                 {"increase", cldag_array(a, CLDAG_FLOAT, CLDAG_SHAPE(N), nullptr), "holds float"},
                 {"increase", cldag_array(a, CLDAG_INT, CLDAG_SHAPE(N), "[x"), "[x"}};
    for (size_t i = 0; i < COUNT_OF(calls); i++) {
        ck_assert_int_eq(cldag_call(f.program, calls[i].name, range, calls[i].array, cldag_int(1)),
                         CLDAG_ERROR_ARGUMENT);
        ASSERT_ERROR_SAYS(calls[i].words);
        ck_assert_ptr_null(strstr(cldag_last_error(), "node "));
    }
    ck_assert_int_eq(cldag_call(nullptr, "increase", range), CLDAG_ERROR_ARGUMENT);
    ADD_KERNEL(f, "increase", range, ints_at(a), cldag_int(1));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "cldag_array is for cldag_call");
    ASSERT_EACH(i, N, a[i] == 0);
    apps_close(f);
}
END_TEST

START_TEST(a_call_refuses_written_arrays_that_overlap)
{
    struct fixture f = apps_open(1);
    cldag_program *const program = cldag_program_from_source(
        f.context, "kernel void mark(global int *a, global int *b) { *a = 1; *b = 2; }", nullptr);
    int a[2 * N] = {};
    ck_assert_int_eq(cldag_call(program, "mark", CLDAG_RANGE(1), ints_at(a + N - 1), ints_at(a)),
                     CLDAG_ERROR_ARGUMENT);
    ASSERT_ERROR_SAYS("arguments 0 and 1 overlap");
    ASSERT_OK(cldag_call(program, "mark", CLDAG_RANGE(1), ints_at(a + N), ints_at(a)));
    ck_assert(a[N] == 1 && a[0] == 2);
    apps_close(f);
}
END_TEST

START_TEST(pinned_memory_serves_as_a_host_array)
{
    struct fixture f = apps_open(_i);
    int *const in = cldag_pinned_new(f.context, N * sizeof *in);
    int *const out = cldag_pinned_new(f.context, N * sizeof *out);
    ck_assert(in && out && cldag_pinned_new(f.context, 0));
    for (int i = 0; i < N; i++)
        in[i] = i;
    cldag_buffer *const buffer = new_ints(&f, N);
    cldag_add_upload(f.graph, buffer, in);
    add_increase(&f, f.graph, buffer, N, cldag_int(4));
    fixture_read(&f, buffer, out);
    cldag_pinned_free(f.context, in);
    cldag_pinned_free(f.context, nullptr);
    ASSERT_EACH(i, N, out[i] == (int)i + 4);

    ck_assert_ptr_null(cldag_pinned_new(f.context, SIZE_MAX));
    ASSERT_ERROR_SAYS("2^48");
    ck_assert_ptr_null(cldag_pinned_new(nullptr, 1));
    apps_close(f);
}
END_TEST

Suite *test_suite(void)
{
    return apps_suite(
        "arguments",
        TESTS(accumulating_keeps_the_old_contents, a_local_histogram_is_split_and_adds_up_over_runs,
              overwriting_fetches_nothing, a_bare_buffer_takes_its_mode_from_the_kernel,
              a_call_runs_a_kernel_on_host_arrays, pinned_memory_serves_as_a_host_array),
        TESTS(bad_accumulators_are_refused, overwriting_is_refused_where_there_are_gaps,
              bad_calls_are_refused, a_call_refuses_written_arrays_that_overlap));
}
