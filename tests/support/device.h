/* The device that tests run on. Check forks for each test, so a test may set POCL_DEVICES or
 * OPENCL_LAYERS before its first context. The parent process must never start OpenCL. */
#ifndef CLDAG_TESTS_DEVICE_H
#define CLDAG_TESTS_DEVICE_H

#include <cldag.h>

/* The selector of one physical device: CLDAG_TEST_DEVICE, or "cpu". */
const char *test_device(void);

/* Sets CLDAG_LINK and CLDAG_SPLIT, opens `devices` and asserts success. */
cldag_context *test_context_on(const char *devices, const char *link, const char *split);

/* The same, on the test device cut into that many logical devices. */
cldag_context *test_context(int logical_devices, const char *link, const char *split);

/* For a test that counts launches or builds, to which the guard's trials would add. Call it before
 * opening a context. */
void test_without_guard(void);

#endif
