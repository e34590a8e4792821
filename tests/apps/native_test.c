/* Native nodes. */
#include "apps/fixture.h"

#include <cldag_opencl.h>

/* Copies as many ints as its third argument says, from the index in its fourth. */
static int copy_ints(void *device, const cldag_native *native)
{
    if (native->values[0] || native->values[1] || native->memory[2] || native->memory[3])
        return 1;
    *(size_t *)device = native->device;
    const size_t bytes = (size_t)*(const int *)native->values[2] * sizeof(int);
    const size_t offset = (size_t)*(const int *)native->values[3] * sizeof(int);
    return clEnqueueCopyBuffer(native->queue, native->memory[0], native->memory[1], offset, offset,
                               bytes, 0, nullptr, nullptr);
}

START_TEST(native_commands_run_between_their_neighbours)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const a = new_ramp(&f), *const b = new_ints(&f, N);
    cldag_graph *const body = cldag_graph_new(f.context);
    size_t devices[2] = {9, 9};
    add_increase(&f, body, a, N, cldag_int(1));
    cldag_node_pin(cldag_add_native(body, copy_ints, &devices[0], cldag_in(a, "[0..69]"),
                                    cldag_overwrite(b, "[0..69]"), cldag_int(70), cldag_int(0)),
                   0);
    /* The last device's slabs start late, yet its memory must start at element 0. */
    cldag_node_pin(cldag_add_native(body, copy_ints, &devices[1], cldag_in(a, "[70..95]"),
                                    cldag_out(b, "[70..95]"), cldag_int(26), cldag_int(70)),
                   (size_t)_i - 1);
    add_increase(&f, body, b, N, cldag_int(100));
    cldag_add_repeat(f.graph, body, 4);
    ASSERT_OK(cldag_run(f.graph));
    ASSERT_RAMP(&f, b, 104);
    ck_assert(devices[0] == 0 && devices[1] == (size_t)_i - 1);
    apps_close(f);
}
END_TEST

static int log_value(void *log, const cldag_native *native)
{
    return log_int(log, (void *const *)native->values);
}

START_TEST(a_native_node_gets_late_values)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const counter = new_ints(&f, 1);
    cldag_graph *const body = cldag_graph_new(f.context);
    struct log counts = {}, indices = {};
    add_increase(&f, body, counter, 1, cldag_int(2));
    const cldag_node *const node =
        cldag_add_native(body, log_value, &counts, cldag_value_of(counter));
    cldag_add_native(body, log_value, &indices, cldag_index(body, CLDAG_INT, 5, -1));
    cldag_add_repeat(f.graph, body, 3);
    ASSERT_OK(cldag_run(f.graph));
    ASSERT_LOG(counts, 2, 4, 6);
    ASSERT_LOG(indices, 5, 4, 3);
    ck_assert_uint_eq(cldag_node_device_count(node), 1);
    apps_close(f);
}
END_TEST

static int copy_too_much(void *, const cldag_native *native)
{
    return clEnqueueCopyBuffer(native->queue, native->memory[0], native->memory[1], 0, 0, 1 << 20,
                               0, nullptr, nullptr);
}

START_TEST(a_native_failure_ends_the_run)
{
    struct fixture f = apps_open(_i);
    cldag_buffer *const a = new_ramp(&f), *const b = new_ramp(&f);
    cldag_add_native(f.graph, copy_too_much, nullptr, cldag_in(a, nullptr), b);
    ASSERT_REFUSED(&f, CLDAG_ERROR_CALLBACK, "node 0 (native)", "returned -30");
    ASSERT_RAMP(&f, a, 0);
    add_increase(&f, f.graph, b, N, cldag_int(1));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "in doubt");
    apps_close(f);
}
END_TEST

START_TEST(bad_native_nodes_are_refused)
{
    struct fixture f = apps_open(1);
    cldag_add_native(f.graph, nullptr, nullptr);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "node 0 (native)", "function is NULL");
    cldag_add_native(f.graph, log_value, nullptr, cldag_in(new_ints(&f, N), "[x]"));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "argument 0", "[x]");
    apps_close(f);
}
END_TEST

Suite *test_suite(void)
{
    return apps_suite("native",
                      TESTS(native_commands_run_between_their_neighbours,
                            a_native_node_gets_late_values, a_native_failure_ends_the_run),
                      TESTS(bad_native_nodes_are_refused));
}
