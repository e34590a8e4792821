/* Wrapped contexts and memory. */
#include "api/handles.h"
#include "apps/fixture.h"

#include <cldag_opencl.h>

/* A program's own OpenCL objects. */
struct own {
    cl_device_id devices[3];
    cl_context context;
    cl_command_queue queue;
    cl_mem memory; /* N ints */
};

/* The list of devices repeats the first `distinct` that the selector names. */
static struct own own_open(const char *selector, cl_uint distinct)
{
    layer_request();
    cldag_context *const finder = test_context_on(selector, "auto", "always");
    struct own own = {};
    for (size_t i = 0; i < COUNT_OF(own.devices); i++)
        own.devices[i] = finder->runner.driver.devices[i % distinct].id;
    cldag_context_free(finder);
    own.context = clCreateContext(nullptr, distinct, own.devices, nullptr, nullptr, nullptr);
    own.queue = clCreateCommandQueue(own.context, own.devices[0], 0, nullptr);
    own.memory = clCreateBuffer(own.context, CL_MEM_READ_WRITE, N * sizeof(int), nullptr, nullptr);
    ck_assert(own.context && own.queue && own.memory);
    return own;
}

static void own_release(const struct own *own)
{
    ck_assert_int_eq(clReleaseMemObject(own->memory), CL_SUCCESS);
    ck_assert_int_eq(clReleaseCommandQueue(own->queue), CL_SUCCESS);
    ck_assert_int_eq(clReleaseContext(own->context), CL_SUCCESS);
}

static void own_write_ramp(const struct own *own, int offset)
{
    int values[N];
    for (int i = 0; i < N; i++)
        values[i] = i + offset;
    ck_assert_int_eq(clEnqueueWriteBuffer(own->queue, own->memory, CL_TRUE, 0, sizeof values,
                                          values, 0, nullptr, nullptr),
                     CL_SUCCESS);
}

static void own_assert_ramp(const struct own *own, int offset)
{
    int values[N];
    ck_assert_int_eq(clEnqueueReadBuffer(own->queue, own->memory, CL_TRUE, 0, sizeof values, values,
                                         0, nullptr, nullptr),
                     CL_SUCCESS);
    ASSERT_EACH(i, N, values[i] == (int)i + offset);
}

static void assert_memory_is_shared(const struct own *own, size_t devices)
{
    struct fixture f =
        fixture_on(cldag_context_wrap(own->context, own->devices, devices), apps_source);
    cldag_buffer *const wrapped =
        cldag_buffer_wrap(f.context, own->memory, CLDAG_INT, CLDAG_SHAPE(N));
    cldag_buffer *const copy = new_ints(&f, N);
    cldag_graph *const reader = cldag_graph_new(f.context);
    const cldag_node *const node = add_increase(&f, f.graph, wrapped, N, cldag_int(1));
    cldag_add_copy(reader, copy, wrapped);
    for (int run = 0; run < 3; run++) {
        own_write_ramp(own, 100 * run);
        ASSERT_OK(cldag_run(f.graph));
        own_assert_ramp(own, 100 * run + 1);
        for (int offset = -2; offset < 0; offset++) {
            own_write_ramp(own, offset);
            ASSERT_OK(cldag_run(reader));
            ASSERT_RAMP(&f, copy, offset);
        }
    }
    ck_assert_uint_eq(cldag_node_device_count(node), devices);
    own_release(own);
    apps_close(f);
}

START_TEST(each_run_takes_wrapped_memory_and_leaves_it_there)
{
    const struct own own = own_open(test_device(), 1);
    assert_memory_is_shared(&own, (size_t)_i);
}
END_TEST

START_TEST(a_wrapped_context_may_have_several_devices)
{
    ck_assert_int_eq(setenv("POCL_DEVICES", "pthread pthread", 1), 0);
    const struct own own = own_open("cpu", 2);
    assert_memory_is_shared(&own, 3);
}
END_TEST

START_TEST(a_program_for_only_some_devices_is_built_from_source)
{
    ck_assert_int_eq(setenv("POCL_DEVICES", "basic pthread", 1), 0);
    const struct own own = own_open("cpu", 2);
    size_t source_builds = 0;
    for (int round = 0; round < 3; round++) {
        source_builds = layer_source_programs();
        const struct fixture f = fixture_on(cldag_context_wrap(own.context, &own.devices[1], 1),
                                            "kernel void mark(global int *a) { *a = 7; }");
        cldag_buffer *const one = new_ints(&f, 1);
        ASSERT_OK(cldag_call(f.program, "mark", CLDAG_RANGE(1), one));
        ck_assert_int_eq(read_int(&f, one), 7);
        cldag_context_free(f.context);
    }
    ck_assert_uint_gt(layer_source_programs(), source_builds);
    own_release(&own);
}
END_TEST

START_TEST(uploads_and_host_nodes_reach_wrapped_memory)
{
    const struct own own = own_open(test_device(), 1);
    struct fixture f =
        fixture_on(cldag_context_wrap(own.context, own.devices, (size_t)_i), apps_source);
    cldag_buffer *const wrapped =
        cldag_buffer_wrap(f.context, own.memory, CLDAG_INT, CLDAG_SHAPE(N));
    const int middle[] = {40, 41};
    struct log log = {};
    own_write_ramp(&own, 0);
    cldag_add_fill_box(f.graph, wrapped, cldag_box_of(CLDAG_AT(40), CLDAG_SHAPE(2)), cldag_int(0));
    cldag_node_pin(cldag_add_upload_box(f.graph, wrapped,
                                        cldag_box_of(CLDAG_AT(40), CLDAG_SHAPE(2)), middle, 0, 0),
                   (size_t)_i - 1);
    ASSERT_OK(cldag_run(f.graph));
    own_assert_ramp(&own, 0);
    fixture_renew(&f);
    own_write_ramp(&own, 9);
    cldag_add_host(f.graph, log_int, &log, cldag_in(wrapped, "[0]"));
    ASSERT_OK(cldag_run(f.graph));
    ASSERT_LOG(log, 9);
    own_release(&own);
    apps_close(f);
}
END_TEST

static cl_uint references(cl_mem memory)
{
    cl_uint count = 0;
    ck_assert_int_eq(
        clGetMemObjectInfo(memory, CL_MEM_REFERENCE_COUNT, sizeof count, &count, nullptr),
        CL_SUCCESS);
    return count;
}

START_TEST(wrapping_holds_a_reference_for_as_long_as_it_is_needed)
{
    const struct own own = own_open(test_device(), 1);
    const long live = layer_live_objects();
    cldag_context *const context = cldag_context_wrap(own.context, own.devices, 1);
    cldag_buffer *const wrapped = cldag_buffer_wrap(context, own.memory, CLDAG_INT, CLDAG_SHAPE(1));
    cldag_graph *const graph = cldag_graph_new(context);
    int value;
    cldag_add_download(graph, wrapped, &value);
    cldag_buffer_free(wrapped);
    ck_assert_uint_eq(references(own.memory), 2);
    cldag_graph_free(graph);
    ck_assert_uint_eq(references(own.memory), 1);
    cldag_context_free(context);
    ck_assert_int_eq(layer_live_objects(), live);
    own_release(&own);
}
END_TEST

#define ASSERT_NULL_SAYING(call, words)                                                            \
    ck_assert_ptr_null(call);                                                                      \
    ASSERT_ERROR_SAYS(words)

START_TEST(bad_wrappings_are_refused)
{
    const struct own own = own_open(test_device(), 1);
    ASSERT_NULL_SAYING(cldag_context_wrap(nullptr, own.devices, 1), "needs a cl_context");
    ASSERT_NULL_SAYING(cldag_context_wrap(own.context, nullptr, 1), "needs a cl_context");
    ASSERT_NULL_SAYING(cldag_context_wrap(own.context, own.devices, 0), "1 to 64");
    ASSERT_NULL_SAYING(cldag_context_wrap(own.context, (cl_device_id[]){nullptr}, 1), "DEVICE");
    cldag_context *const context = cldag_context_wrap(own.context, own.devices, 1);
    cldag_context *const other = test_context(1, "auto", "always");
    const cldag_shape shape = CLDAG_SHAPE(N);
    ASSERT_NULL_SAYING(cldag_buffer_wrap(context, nullptr, CLDAG_INT, shape), "cl_mem is NULL");
    ASSERT_NULL_SAYING(cldag_buffer_wrap(context, own.memory, CLDAG_LONG, shape), "has 384 bytes");
    ASSERT_NULL_SAYING(cldag_buffer_wrap(other, own.memory, CLDAG_INT, shape),
                       "cldag_context_wrap");
    cldag_context_free(other);
    cldag_context_free(context);
    own_release(&own);
    ck_assert_int_eq(layer_live_objects(), 0);
}
END_TEST

START_TEST(a_device_of_another_context_is_refused)
{
    ck_assert_int_eq(setenv("POCL_DEVICES", "pthread pthread", 1), 0);
    const struct own both = own_open("cpu", 2), first = own_open("cpu", 1);
    ASSERT_NULL_SAYING(cldag_context_wrap(first.context, both.devices, 2), "CL_INVALID_DEVICE");
    own_release(&both);
    own_release(&first);
    ck_assert_int_eq(layer_live_objects(), 0);
}
END_TEST

Suite *test_suite(void)
{
    return apps_suite("wrap",
                      TESTS(each_run_takes_wrapped_memory_and_leaves_it_there,
                            uploads_and_host_nodes_reach_wrapped_memory),
                      TESTS(a_wrapped_context_may_have_several_devices,
                            a_program_for_only_some_devices_is_built_from_source,
                            wrapping_holds_a_reference_for_as_long_as_it_is_needed,
                            bad_wrappings_are_refused, a_device_of_another_context_is_refused));
}
