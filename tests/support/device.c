#include "support/device.h"

#include <check.h>
#include <stdio.h>
#include <stdlib.h>

const char *test_device(void)
{
    const char *const device = getenv("CLDAG_TEST_DEVICE");
    return device && *device ? device : "cpu";
}

cldag_context *test_context_on(const char *devices, const char *link, const char *split)
{
    ck_assert_int_eq(setenv("CLDAG_LINK", link, 1), 0);
    ck_assert_int_eq(setenv("CLDAG_SPLIT", split, 1), 0);
    cldag_context *const context = cldag_context_new(devices);
    ck_assert_msg(context, "opening \"%s\": %s", devices, cldag_last_error());
    return context;
}

cldag_context *test_context(int logical_devices, const char *link, const char *split)
{
    char devices[256];
    const int length = snprintf(devices, sizeof devices, "%s/%d", test_device(), logical_devices);
    ck_assert_int_lt(length, (int)sizeof devices);
    return test_context_on(devices, link, split);
}

void test_without_guard(void)
{
    ck_assert_int_eq(setenv("CLDAG_CHECK", "0", 1), 0);
}
