#include "field/rig.h"

#include "support/device.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CUT = RIG_SEVERAL | RIG_USER_EVENTS,
    PAIR = RIG_SEVERAL | RIG_POCL,
};

static const struct arrangement {
    const char *pocl_devices; /* NULL for the test device */
    const char *link;
    int cuts; /* logical devices for each physical one */
    unsigned traits;
} arrangements[] = {
    {nullptr, "auto", 1, RIG_USER_EVENTS},
    {nullptr, "auto", 2, CUT | RIG_SAMPLE},
    {nullptr, "relay", 2, CUT},
    {nullptr, "auto", 3, CUT},
    {nullptr, "relay", 3, CUT | RIG_SAMPLE},
    {nullptr, "shared", 3, CUT},
    {nullptr, "auto", 4, CUT},
    {nullptr, "relay", 4, CUT},
    {nullptr, "auto", 5, CUT},
    {nullptr, "relay", 5, CUT},
    {"pthread", "auto", 2, PAIR | RIG_USER_EVENTS},
    {"pthread", "relay", 2, PAIR | RIG_USER_EVENTS},
    {"pthread pthread", "shared", 1, PAIR | RIG_USER_EVENTS},
    {"pthread pthread", "auto", 1, PAIR | RIG_USER_EVENTS | RIG_TWO_CONTEXTS | RIG_SAMPLE},
    {"basic basic", "auto", 1, PAIR | RIG_TWO_CONTEXTS | RIG_THREADLESS},
    {"basic pthread", "auto", 1, PAIR | RIG_TWO_CONTEXTS},
};

void rig_add_test(Suite *suite, const TTest *test, unsigned traits)
{
    TCase *const tcase = tcase_create(test->name);
    for (int i = 0; i < (int)(sizeof arrangements / sizeof *arrangements); i++)
        if (((arrangements[i].traits | RIG_UP_TO_FIVE) & traits) == traits &&
            (arrangements[i].cuts <= 3 || (traits & RIG_UP_TO_FIVE)))
            tcase_add_loop_test(tcase, test, i, i + 1);
    suite_add_tcase(suite, tcase);
}

static cldag_context *open_pocl(const struct arrangement *arrangement)
{
    char devices[16];
    snprintf(devices, sizeof devices, "cpu/%d", arrangement->cuts);
    ck_assert_int_eq(setenv("POCL_DEVICES", arrangement->pocl_devices, 1), 0);
    cldag_context *const context = test_context_on(devices, arrangement->link, "always");
    ck_assert_uint_eq(cldag_device_count(context), 2);
    return context;
}

struct rig rig_open(int arrangement)
{
    const struct arrangement *const chosen = &arrangements[arrangement];
    layer_request();
    /* For a binary, PoCL would compile every kernel once more. */
    ck_assert_int_eq(setenv("CLDAG_CACHE", "0", 1), 0);
    cldag_context *const context = chosen->pocl_devices
                                       ? open_pocl(chosen)
                                       : test_context(chosen->cuts, chosen->link, "always");
    ck_assert_msg(layer_is_loaded(),
                  "the ICD loader ignored OPENCL_LAYERS; ocl-icd 2.3 honours it");
    return (struct rig){context, cldag_device_count(context), cldag_graph_new(context)};
}

void rig_close(struct rig rig)
{
    cldag_context_free(rig.context);
    ck_assert_int_eq(layer_live_objects(), 0);
}

void assert_same_words(const void *actual, const void *expected, size_t count, int line)
{
    for (size_t i = 0; i < count; i++) {
        uint32_t found, wanted;
        memcpy(&found, (const char *)actual + i * sizeof found, sizeof found);
        memcpy(&wanted, (const char *)expected + i * sizeof wanted, sizeof wanted);
        if (found != wanted)
            ck_abort_msg("line %d: element %zu is %#" PRIx32 ", not %#" PRIx32, line, i, found,
                         wanted);
    }
}
