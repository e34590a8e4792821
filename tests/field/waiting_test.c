/* Waiting for a device leaves the host's cores free. */
#include "support/device.h"
#include "support/suite.h"

#include <cldag_opencl.h>
#include <time.h>

/* A kernel would use the host's cores itself, so a command that waits for this stands in for one.
 */
static _Atomic(cl_event) gate;

static int enqueue_long_command(void *, const cldag_native *native)
{
    cl_context context;
    cl_int code =
        clGetCommandQueueInfo(native->queue, CL_QUEUE_CONTEXT, sizeof context, &context, nullptr);
    cl_event event = code == CL_SUCCESS ? clCreateUserEvent(context, &code) : nullptr;
    if (event)
        code = clEnqueueBarrierWithWaitList(native->queue, 1, &event, nullptr);
    gate = event;
    return code;
}

static double processor_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

static void pause_for(long milliseconds)
{
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, nullptr);
}

/* Other load on the machine can only lower what this process uses. */
START_TEST(threads_that_wait_use_little_of_a_core)
{
    int value;
    const size_t devices = (size_t)_i;
    cldag_context *const context = test_context(_i, "relay", "always");
    cldag_buffer *const buffer = cldag_buffer_new(context, CLDAG_INT, CLDAG_SHAPE(1));
    cldag_graph *const graph = cldag_graph_new(context);
    cldag_node_pin(
        cldag_add_native(graph, enqueue_long_command, nullptr, cldag_out(buffer, nullptr)), 0);
    cldag_node *const reader =
        cldag_add_copy(graph, cldag_buffer_new(context, CLDAG_INT, CLDAG_SHAPE(1)), buffer);
    cldag_node_pin(reader, devices - 1);
    cldag_add_download(graph, buffer, &value);
    ASSERT_OK(cldag_start(graph));
    while (!gate && !cldag_poll(graph))
        pause_for(1);

    const double before = processor_seconds();
    pause_for(1000);
    const double used = processor_seconds() - before;
    ck_assert(!cldag_poll(graph));
    ck_assert_int_eq(clSetUserEventStatus(gate, CL_COMPLETE), CL_SUCCESS);
    ASSERT_OK(cldag_wait(graph));
    ck_assert_double_lt(used, 0.2);
    clReleaseEvent(gate);
    cldag_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("waiting");
    TCase *const all = tcase_create("waiting");
    tcase_add_loop_test(all, threads_that_wait_use_little_of_a_core, 1, 3);
    suite_add_tcase(suite, all);
    return suite;
}
