/* The layer does what the tests that rely on it assume, shown with plain OpenCL on PoCL. */
#include "layer/plain.h"

#include <time.h>

static cl_event start_write(void)
{
    static const char zeros[BYTES];
    cl_event event = nullptr;
    ck_assert_int_eq(
        clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES, zeros, 0, nullptr, &event),
        CL_SUCCESS);
    return event;
}

START_TEST(rejects_what_strict_drivers_reject)
{
    cl_event foreign =
        clCreateUserEvent(clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr), nullptr);
    clSetUserEventStatus(foreign, CL_COMPLETE);
    ck_assert_int_eq(launch(queue, 0, 1, &foreign), CL_INVALID_CONTEXT);
    ck_assert_int_eq(launch(queue, 0, 0, nullptr), CL_INVALID_GLOBAL_WORK_SIZE);

    cl_int status = CL_SUCCESS;
    clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){4, 4}, &status);
    ck_assert_int_eq(status, CL_MISALIGNED_SUB_BUFFER_OFFSET);
    ck_assert_int_eq(clEnqueueCopyBuffer(queue, buffer, buffer, 0, 8, 0, 0, nullptr, nullptr),
                     CL_INVALID_VALUE);
    ck_assert_uint_eq(layer_rejections(), 4);
}
END_TEST

static cl_int poll_event(cl_event event, cl_int *state)
{
    return clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof *state, state, nullptr);
}

static cl_int poll_to_the_end(cl_event event)
{
    cl_int state = CL_QUEUED;
    while (state > CL_COMPLETE && poll_event(event, &state) == CL_SUCCESS)
        continue;
    return state;
}

START_TEST(rejects_waits_on_unflushed_queues)
{
    cl_command_queue other = clCreateCommandQueue(context, device, 0, nullptr);
    cl_event event = start_write();
    cl_int state;
    ck_assert_int_eq(clEnqueueBarrierWithWaitList(other, 1, &event, nullptr),
                     CL_INVALID_EVENT_WAIT_LIST);
    ck_assert_int_eq(poll_to_the_end(event), CL_QUEUED);
    ck_assert_int_eq(poll_event(event, &state), CL_INVALID_EVENT);
    ASSERT_CL(clEnqueueBarrierWithWaitList(queue, 1, &event, nullptr));
    ASSERT_CL(clFlush(queue));
    ASSERT_CL(clEnqueueBarrierWithWaitList(other, 1, &event, nullptr));
    ASSERT_CL(poll_event(event, &state));
    ASSERT_CL(clFinish(other));
}
END_TEST

static int last_byte(void)
{
    unsigned char byte = 1;
    ASSERT_CL(
        clEnqueueReadBuffer(queue, buffer, CL_TRUE, BYTES - 1, 1, &byte, 0, nullptr, nullptr));
    return byte;
}

START_TEST(fails_a_call_by_its_number)
{
    layer_set_faults((struct layer_faults){.failing_call = 2});
    ASSERT_CL(clFlush(queue));
    ck_assert_ptr_null(layer_failure().function);
    cl_int status = CL_SUCCESS;
    ck_assert_ptr_null(clCreateBuffer(context, 0, 1, nullptr, &status));
    ck_assert_int_eq(status, CL_OUT_OF_RESOURCES);
    ASSERT_CL(clFlush(queue));
    ck_assert_str_eq(layer_failure().function, "clCreateBuffer");
}
END_TEST

static uint64_t failures_from(unsigned seed)
{
    uint64_t failures = 0;
    layer_set_faults((struct layer_faults){.seed = seed, .failure_odds = 2});
    for (int i = 0; i < 64; i++)
        failures = failures << 1 | (clFlush(queue) != CL_SUCCESS);
    return failures;
}

START_TEST(a_seed_fixes_the_calls_that_fail)
{
    const uint64_t first = failures_from(1);
    ck_assert_uint_ne(failures_from(2), first);
    ck_assert_uint_eq(failures_from(1), first);
}
END_TEST

START_TEST(a_failed_command_leaves_the_poison_and_shows_only_in_events)
{
    layer_set_faults((struct layer_faults){.failing_command = 1});
    cl_event failed = start_write();
    cl_event later;
    ASSERT_CL(clEnqueueBarrierWithWaitList(queue, 0, nullptr, &later));
    ASSERT_CL(clFinish(queue));
    ck_assert_int_eq(poll_to_the_end(failed), CL_OUT_OF_RESOURCES);
    ck_assert_int_eq(clWaitForEvents(1, &later), CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    ck_assert_int_eq(last_byte(), LAYER_POISON);
    start_write();
    ck_assert_int_eq(last_byte(), 0);
}
END_TEST

START_TEST(only_a_wait_ends_a_flight)
{
    char host[8];
    cl_event event;
    ASSERT_CL(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, 4, host, 0, nullptr, &event));
    ASSERT_CL(clFlush(queue));
    ck_assert_int_eq(poll_to_the_end(event), CL_COMPLETE);
    ck_assert(layer_in_flight() == 1 && layer_is_using(host + 3, 1) &&
              !layer_is_using(host + 4, 4));
    ASSERT_CL(clWaitForEvents(1, &event));
    ck_assert(layer_in_flight() == 0 && !layer_is_using(host, sizeof host));
}
END_TEST

START_TEST(fails_a_kernel_behind_its_wrapper)
{
    ck_assert_int_eq(launch(queue, 0, 1, nullptr), CL_SUCCESS);
    ASSERT_CL(clFinish(queue));
    layer_set_faults((struct layer_faults){.failing_kernel = "mark"});
    ck_assert_int_eq(launch(queue, 0, 1, nullptr), CL_OUT_OF_RESOURCES);
    ck_assert_uint_eq(layer_launches("mark"), 1);
}
END_TEST

START_TEST(runs_nothing_until_flushed)
{
    layer_set_faults((struct layer_faults){.idle_until_flushed = true});
    cl_event event = start_write();
    cl_int state = CL_COMPLETE;
    /* Time for an ungated write to finish. No length of pause can fail a working gate. */
    nanosleep(&(struct timespec){.tv_nsec = 50000000}, nullptr);
    ASSERT_CL(poll_event(event, &state));
    ck_assert_int_gt(state, CL_RUNNING);

    clFlush(queue);
    ck_assert_int_eq(poll_to_the_end(event), CL_COMPLETE);
}
END_TEST

START_TEST(records_commands_and_references)
{
    cl_event event = start_write();
    clFinish(queue);
    size_t count = 0;
    const struct layer_command *const history = layer_history(&count);
    ck_assert_uint_eq(count, 2);
    ck_assert(history[0].action == LAYER_ALLOCATE && history[1].action == LAYER_WRITE);
    ck_assert_uint_eq(layer_bytes(LAYER_WRITE, 0), BYTES);
    ck_assert_int_eq(layer_live_objects(), 4);

    clReleaseEvent(event);
    clReleaseMemObject(buffer);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    ck_assert_int_eq(layer_live_objects(), 0);
    ck_assert_int_eq(layer_peak_events(), 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("layer");
    TCase *const tcase = tcase_create("layer");
    tcase_add_checked_fixture(tcase, open_device, nullptr);
    tcase_add_test(tcase, rejects_what_strict_drivers_reject);
    tcase_add_test(tcase, rejects_waits_on_unflushed_queues);
    tcase_add_test(tcase, fails_a_call_by_its_number);
    tcase_add_test(tcase, a_seed_fixes_the_calls_that_fail);
    tcase_add_test(tcase, a_failed_command_leaves_the_poison_and_shows_only_in_events);
    tcase_add_test(tcase, only_a_wait_ends_a_flight);
    tcase_add_test(tcase, fails_a_kernel_behind_its_wrapper);
    tcase_add_test(tcase, runs_nothing_until_flushed);
    tcase_add_test(tcase, records_commands_and_references);
    suite_add_tcase(suite, tcase);
    return suite;
}
