/* CLDAG_MEMORY_LIMIT, what cannot fit, and streamed runs that end early. */
#include "api/environment.h"
#include "schedule/limited.h"

#include <cldag_opencl.h>

START_TEST(a_limit_is_bytes_with_an_optional_unit)
{
    static const struct {
        const char *text;
        uint64_t bytes;
    } limits[] = {{"1000", 1000},
                  {"010k", 10 << 10},
                  {"3M", 3 << 20},
                  {"80G", UINT64_C(80) << 30},
                  {"", UINT64_MAX},
                  {"17179869184G", UINT64_MAX},
                  {"99999999999999999999999", UINT64_MAX}};
    for (size_t i = 0; i < COUNT_OF(limits); i++) {
        uint64_t bytes;
        ck_assert_int_eq(setenv("CLDAG_MEMORY_LIMIT", limits[i].text, 1), 0);
        ASSERT_OK(environment_memory_limit(&bytes));
        ck_assert_uint_eq(bytes, limits[i].bytes);
    }
}
END_TEST

START_TEST(any_other_limit_is_refused)
{
    static const char *const texts[] = {"0",   "0M", "-1", "M",   "1.5G",
                                        "1GB", "1T", " 1", "1 M", "0x10"};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        ck_assert_int_eq(setenv("CLDAG_MEMORY_LIMIT", texts[i], 1), 0);
        ck_assert_ptr_null(cldag_context_new(test_device()));
        ASSERT_ERROR_SAYS("CLDAG_MEMORY_LIMIT");
        ASSERT_ERROR_SAYS(texts[i]);
    }
}
END_TEST

START_TEST(what_cannot_fit_is_refused_and_loses_nothing)
{
    struct fixture f = limited_open(_i);
    cldag_buffer *const large = new_samples(&f, COUNT), *const small = new_samples(&f, N);
    add_increase(&f, f.graph, small, N, cldag_int(1));
    ADD_KERNEL(f, "increase", CLDAG_RANGE(COUNT), cldag_inout(large, nullptr, nullptr),
               cldag_int(1));
    ck_assert_int_eq(cldag_plan(f.graph), CLDAG_ERROR_MEMORY);
    ASSERT_REFUSED(&f, CLDAG_ERROR_MEMORY, "node 1", "1048576 bytes", "262144");
    ck_assert_uint_eq(layer_launches("increase"), 0);
    assert_samples(&f, large, COUNT, 0);
    assert_samples(&f, small, N, 0);
    limited_close(f);
}
END_TEST

/* A streamed loop that reads one buffer and writes another, beside one that it leaves alone. */
struct victim {
    struct fixture f;
    cldag_buffer *read, *written, *apart;
    cldag_graph *body;
};

static struct victim victim_open(int devices)
{
    struct victim v = {.f = limited_open(devices)};
    v.apart = new_samples(&v.f, COUNT / 8);
    v.read = new_samples(&v.f, COUNT);
    v.written = new_ints(&v.f, COUNT);
    v.body = cldag_graph_new(v.f.context);
    add_increase(&v.f, v.body, v.written, COUNT, cldag_int(1));
    cldag_add_kernel(v.body, v.f.program, "smooth", CLDAG_RANGE(COUNT),
                     cldag_in(v.read, "[x-1..x+1]"), cldag_out(v.written, "[x]"));
    cldag_add_repeat(v.f.graph, v.body, (size_t)1 << 40);
    return v;
}

static void victim_close(struct victim v)
{
    assert_samples(&v.f, v.read, COUNT, 0);
    assert_samples(&v.f, v.apart, COUNT / 8, 0);
    add_increase(&v.f, v.f.graph, v.written, COUNT, cldag_int(1));
    ASSERT_REFUSED(&v.f, CLDAG_ERROR_ARGUMENT, "in doubt");
    cldag_add_copy(v.f.graph, v.written, v.read);
    ASSERT_OK(cldag_run(v.f.graph));
    assert_samples(&v.f, v.written, COUNT, 0);
    limited_close(v.f);
}

START_TEST(a_failed_streamed_run_doubts_only_what_it_writes)
{
    struct victim v = victim_open(_i);
    layer_set_faults((struct layer_faults){.failing_kernel = "smooth"});
    ASSERT_REFUSED(&v.f, CLDAG_ERROR_DEVICE, "smooth");
    layer_set_faults((struct layer_faults){});
    victim_close(v);
}
END_TEST

static int cancel_graph(void *graph, const cldag_native *native)
{
    if (*(const int *)native->values[0] == 3)
        cldag_cancel(graph);
    return 0;
}

START_TEST(a_cancelled_streamed_run_doubts_only_what_it_writes)
{
    struct victim v = victim_open(_i);
    cldag_add_native(v.body, cancel_graph, v.f.graph, cldag_index(v.body, CLDAG_INT, 0, 1));
    ASSERT_REFUSED(&v.f, CLDAG_CANCELLED, "cancelled");
    victim_close(v);
}
END_TEST

Suite *test_suite(void)
{
    return apps_suite("limit",
                      TESTS(what_cannot_fit_is_refused_and_loses_nothing,
                            a_failed_streamed_run_doubts_only_what_it_writes,
                            a_cancelled_streamed_run_doubts_only_what_it_writes),
                      TESTS(a_limit_is_bytes_with_an_optional_unit, any_other_limit_is_refused));
}
