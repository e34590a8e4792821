/* The layer does what the tests that rely on it assume, shown with plain OpenCL on PoCL. */
#include "layer/layer.h"
#include "support/suite.h"

#include <CL/cl.h>
#include <stdlib.h>
#include <time.h>

enum { BYTES = 4096 };

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_mem buffer;

static void open_device(void)
{
    ck_assert_int_eq(setenv("POCL_DEVICES", "pthread", 1), 0);
    layer_request();
    cl_platform_id platforms[16] = {0};
    ck_assert_int_eq(clGetPlatformIDs(16, platforms, NULL), CL_SUCCESS);
    ck_assert(layer_is_loaded());
    for (size_t i = 0; i < 16 && platforms[i] && !device; i++)
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    ck_assert(queue && buffer);
}

static cl_int launch(size_t items, cl_uint wait_count, const cl_event *waits)
{
    const char *source = "kernel void cldag_part_idle(void) {}";
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    ck_assert_int_eq(clBuildProgram(program, 0, NULL, NULL, NULL, NULL), CL_SUCCESS);
    cl_kernel kernel = clCreateKernel(program, "cldag_part_idle", NULL);
    const cl_int status =
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &items, NULL, wait_count, waits, NULL);
    clFinish(queue);
    return status;
}

static cl_event start_write(void)
{
    static const char zeros[BYTES];
    cl_event event = NULL;
    ck_assert_int_eq(
        clEnqueueWriteBuffer(queue, buffer, CL_FALSE, 0, BYTES, zeros, 0, NULL, &event),
        CL_SUCCESS);
    return event;
}

START_TEST(rejects_what_strict_drivers_reject)
{
    cl_event foreign = clCreateUserEvent(clCreateContext(NULL, 1, &device, NULL, NULL, NULL), NULL);
    clSetUserEventStatus(foreign, CL_COMPLETE);
    ck_assert_int_eq(launch(1, 1, &foreign), CL_INVALID_CONTEXT);
    ck_assert_int_eq(launch(0, 0, NULL), CL_INVALID_GLOBAL_WORK_SIZE);

    cl_int status = CL_SUCCESS;
    clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){4, 4}, &status);
    ck_assert_int_eq(status, CL_MISALIGNED_SUB_BUFFER_OFFSET);
}
END_TEST

START_TEST(fails_a_kernel_behind_its_wrapper)
{
    ck_assert_int_eq(launch(1, 0, NULL), CL_SUCCESS);
    layer_set_faults((struct layer_faults){.failing_kernel = "idle"});
    ck_assert_int_eq(launch(1, 0, NULL), CL_OUT_OF_RESOURCES);
    ck_assert_uint_eq(layer_launches("idle"), 1);
}
END_TEST

START_TEST(runs_nothing_until_flushed)
{
    layer_set_faults((struct layer_faults){.idle_until_flushed = true});
    cl_event event = start_write();
    cl_int state = CL_COMPLETE;
    /* Time for an ungated write to finish. No length of pause can fail a working gate. */
    nanosleep(&(struct timespec){.tv_nsec = 50000000}, NULL);
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    ck_assert_int_gt(state, CL_RUNNING);

    clFlush(queue);
    while (state > CL_COMPLETE)
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    ck_assert_int_eq(state, CL_COMPLETE);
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
    tcase_add_checked_fixture(tcase, open_device, NULL);
    tcase_add_test(tcase, rejects_what_strict_drivers_reject);
    tcase_add_test(tcase, fails_a_kernel_behind_its_wrapper);
    tcase_add_test(tcase, runs_nothing_until_flushed);
    tcase_add_test(tcase, records_commands_and_references);
    suite_add_tcase(suite, tcase);
    return suite;
}
