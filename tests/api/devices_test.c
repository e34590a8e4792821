/* Selectors and environment variables. */
#include "api/fixture.h"
#include "api/handles.h"

#include <stdlib.h>

static void set(const char *variable, const char *value)
{
    ck_assert_int_eq(setenv(variable, value, 1), 0);
}

/* PoCL then has two devices, the first with one compute unit. Their names vary with its version. */
static void offer_two_devices(void)
{
    set("POCL_DEVICES", "basic pthread");
}

static size_t count_of(const char *selector)
{
    cldag_context *const context = cldag_context_new(selector);
    const size_t count = cldag_device_count(context);
    cldag_context_free(context);
    return count;
}

START_TEST(selectors_count_devices)
{
    offer_two_devices();
    ck_assert_uint_eq(count_of("CPU:0/3"), 3);
    ck_assert_uint_eq(count_of(" cpu:0/2 , cpu:1 "), 3);
    ck_assert_uint_eq(count_of("cpu:0,cpu:0/2,cpu:0"), 2);
    ck_assert_uint_eq(count_of("cpu:0/64"), 64);
    ck_assert_uint_eq(count_of("cpu:1"), 1);
    ck_assert_uint_ge(count_of("cpu"), 2);
    ck_assert_uint_eq(count_of("cpu/2"), 2 * count_of("cpu"));
    ck_assert_uint_eq(count_of("all,cpu"), count_of("all"));
}
END_TEST

START_TEST(later_contexts_reuse_the_sub_devices)
{
    set("POCL_DEVICES", "pthread");
    set("POCL_MAX_PTHREAD_COUNT", "2");
    cl_device_id ids[2];
    for (size_t i = 0; i < 2; i++) {
        cldag_context *const context = cldag_context_new("cpu/2");
        ck_assert_ptr_nonnull(context);
        const struct logical_device *const part = &context->runner.driver.devices[1];
        ck_assert_ptr_ne(part->id, part->physical.id);
        ck_assert_ptr_ne(part->id, context->runner.driver.devices[0].id);
        ids[i] = part->id;
        cldag_context_free(context);
        cl_uint references = 0;
        ck_assert_int_eq(clGetDeviceInfo(ids[i], CL_DEVICE_REFERENCE_COUNT, sizeof references,
                                         &references, nullptr),
                         CL_SUCCESS);
        ck_assert_uint_eq(references, 1);
    }
    ck_assert_ptr_eq(ids[0], ids[1]);
}
END_TEST

START_TEST(devices_come_in_the_order_named)
{
    offer_two_devices();
    cldag_context *const first = cldag_context_new("cpu:0");
    cldag_context *const context = cldag_context_new("cpu:1,cpu:0");
    ck_assert_pstr_ne(cldag_device_name(context, 0), cldag_device_name(first, 0));
    ck_assert_pstr_eq(cldag_device_name(context, 1), cldag_device_name(first, 0));
    ck_assert_uint_eq(count_of(cldag_device_name(first, 0)), 1);
    cldag_context_free(first);
    ck_assert_int_eq(cldag_device_kind_of(context, 1), CLDAG_DEVICE_CPU);
    ck_assert_uint_eq(cldag_device_compute_units(context, 1), 1);

    ck_assert_ptr_null(cldag_device_name(context, 2));
    ck_assert_int_eq(cldag_device_kind_of(context, 2), CLDAG_DEVICE_NONE);
    ck_assert_uint_eq(cldag_device_compute_units(context, 2), 0);
    ck_assert_ptr_null(cldag_device_name(nullptr, 0));
    cldag_context_free(context);
}
END_TEST

START_TEST(a_devices_selector_chooses_it_again)
{
    offer_two_devices();
    cldag_context *const context = cldag_context_new("cpu:1/2,cpu:0");
    ck_assert_pstr_eq(cldag_device_selector(context, 0), "cpu:1");
    ck_assert_pstr_eq(cldag_device_selector(context, 1), "cpu:1");
    ck_assert_pstr_eq(cldag_device_selector(context, 2), "cpu:0");
    ck_assert_ptr_null(cldag_device_selector(context, 3));
    ck_assert_ptr_nonnull(strstr(cldag_device_driver(context, 0), "Portable Computing Language "));
    ck_assert_ptr_null(cldag_device_driver(nullptr, 0));
    cldag_context_free(context);
}
END_TEST

START_TEST(memory_is_shared_out_and_limited)
{
    cldag_context *const whole = cldag_context_new("cpu:0");
    cldag_context *const halves = cldag_context_new("cpu:0/2");
    set("CLDAG_MEMORY_LIMIT", "3M");
    cldag_context *const limited = cldag_context_new("cpu:0");
    ck_assert_uint_gt(cldag_device_memory(whole, 0), 3 << 20);
    ck_assert_uint_eq(cldag_device_memory(halves, 1), cldag_device_memory(whole, 0) / 2);
    ck_assert_uint_eq(cldag_device_memory(limited, 0), 3 << 20);
    ck_assert_uint_eq(cldag_device_memory(limited, 1), 0);
    cldag_context_free(whole);
    cldag_context_free(halves);
    cldag_context_free(limited);
}
END_TEST

START_TEST(near_cores_are_written_as_by_snprintf)
{
    cldag_context *const context = cldag_context_new("cpu:0");
    char list[4096], cut[] = "xx";
    const size_t length = cldag_device_near_cores(context, 0, list, sizeof list);
    ck_assert_int_eq(list[0], '0');
    ck_assert_uint_eq(strspn(list, "0123456789-,"), length);
    ck_assert_uint_eq(cldag_device_near_cores(context, 0, nullptr, 0), length);
    ck_assert_uint_eq(cldag_device_near_cores(context, 0, cut, 1), length);
    ck_assert_mem_eq(cut, "\0x", 2);
    ck_assert_uint_eq(cldag_device_near_cores(context, 1, list, sizeof list), 0);
    ck_assert_str_eq(list, "");
    cldag_context_free(context);
}
END_TEST

START_TEST(a_selector_that_matches_nothing_lists_the_devices)
{
    static const char *const selectors[] = {
        "abacus", "cpu:2",  "cpu:0,abacus", "cpu:0,",  ",",
        "/2",     "cpu:0/", "cpu:0/-1",     "cpu/2:0", "cpu:99999999999999999999"};
    offer_two_devices();
    for (size_t i = 0; i < sizeof selectors / sizeof *selectors; i++) {
        ck_assert_msg(count_of(selectors[i]) == 0, "\"%s\" was accepted", selectors[i]);
        ASSERT_ERROR_SAYS("no device matches");
        ASSERT_ERROR_SAYS("all:1  ");
    }
}
END_TEST

START_TEST(the_number_of_logical_devices_is_limited)
{
    static const char *const selectors[] = {"cpu:0/0", "cpu:0/65", "cpu:0/40,cpu:1/25",
                                            "cpu:0/99999999999999999999"};
    offer_two_devices();
    for (size_t i = 0; i < sizeof selectors / sizeof *selectors; i++) {
        ck_assert_msg(count_of(selectors[i]) == 0, "\"%s\" was accepted", selectors[i]);
        ASSERT_ERROR_SAYS("1 to 64 logical devices");
    }
}
END_TEST

START_TEST(the_variable_stands_in_for_a_missing_selector)
{
    offer_two_devices();
    set("CLDAG_DEVICES", "cpu:0/7");
    ck_assert_uint_eq(count_of(nullptr), 7);
    ck_assert_uint_eq(count_of(""), 7);
    ck_assert_uint_eq(count_of("cpu:0/2"), 2);

    set("CLDAG_DEVICES", "abacus");
    ck_assert_uint_eq(count_of(nullptr), 0);
    ASSERT_ERROR_SAYS("CLDAG_DEVICES: no device matches \"abacus\"");

    set("CLDAG_DEVICES", "");
    ck_assert_uint_ge(count_of(nullptr), 1);
}
END_TEST

START_TEST(a_wrong_mode_lists_the_right_ones)
{
    set("CLDAG_SPLIT", "yes");
    ck_assert_uint_eq(count_of(test_device()), 0);
    ASSERT_ERROR_SAYS("CLDAG_SPLIT is \"yes\"; write auto, always or never");

    set("CLDAG_SPLIT", "");
    set("CLDAG_LINK", "wire");
    ck_assert_uint_eq(count_of(test_device()), 0);
    ASSERT_ERROR_SAYS("CLDAG_LINK is \"wire\"; write auto, relay or shared");

    set("CLDAG_LINK", "");
    ck_assert_uint_ge(count_of(test_device()), 1);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF(
        "devices", selectors_count_devices, later_contexts_reuse_the_sub_devices,
        devices_come_in_the_order_named, a_devices_selector_chooses_it_again,
        memory_is_shared_out_and_limited, near_cores_are_written_as_by_snprintf,
        a_selector_that_matches_nothing_lists_the_devices, the_number_of_logical_devices_is_limited,
        the_variable_stands_in_for_a_missing_selector, a_wrong_mode_lists_the_right_ones);
}
