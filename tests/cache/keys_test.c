/* What is a hit, and what must be built again. */
#include "cache/fixture.h"
#include "source/scratch.h"
#include "support/comma.h"
#include "support/device.h"

#include <fcntl.h>

START_TEST(another_context_hits_and_leaves_no_object)
{
    cldag_context *context = open_one_device();
    ck_assert(!fill_is_hit(context, 1));
    warm_fill(context, 1);
    cldag_context_free(context);
    context = open_one_device();
    const size_t loads = layer_binary_programs();
    ck_assert(fill_is_hit(context, 1));
    ck_assert_uint_eq(layer_binary_programs(), loads + 1);
    cldag_context_free(context);
    ck_assert_int_eq(layer_live_objects(), 0);
}
END_TEST

static bool file_is_hit(cldag_context *context, int value)
{
    const size_t before = layer_source_programs();
    assert_fills(context, cldag_program_from_file(context, "fill.cl", nullptr), value);
    return layer_source_programs() == before;
}

START_TEST(a_nested_header_changes_with_the_same_size_and_time)
{
    save("fill.cl", "#include \"outer.h\"\n" FILL);
    save("outer.h", "#include \"inner.h\"\n");
    save("inner.h", "#define VALUE 1\n");
    struct stat facts;
    ck_assert_int_eq(stat("inner.h", &facts), 0);
    cldag_context *const context = open_one_device();
    for (int i = 0; i < WARMING_BUILDS; i++)
        file_is_hit(context, 1);
    ck_assert(file_is_hit(context, 1));

    save("inner.h", "#define VALUE 2\n");
    const struct timespec times[] = {facts.st_atim, facts.st_mtim};
    ck_assert_int_eq(utimensat(AT_FDCWD, "inner.h", times, 0), 0);
    ck_assert(!file_is_hit(context, 2));
    cldag_context_free(context);
}
END_TEST

static const struct layer_faults changes[] = {
    {.driver_version = "another"}, {.device_name = "another"}, {.platform_version = "another"}};

/* A context asks about its devices as it opens. */
static bool hits_with(struct layer_faults faults)
{
    layer_set_faults(faults);
    cldag_context *const context = open_one_device();
    const bool is_hit = fill_is_hit(context, 1);
    warm_fill(context, 1);
    cldag_context_free(context);
    return is_hit;
}

START_TEST(another_driver_or_device_builds_again)
{
    cldag_context *const context = open_one_device();
    warm_fill(context, 1);
    cldag_context_free(context);
    ck_assert(!hits_with(changes[_i]));
    ck_assert(hits_with((struct layer_faults){}));
}
END_TEST

START_TEST(another_option_builds_again)
{
    cldag_context *const context = open_one_device();
    warm_fill(context, 1);
    ck_assert(!fill_is_hit(context, 2));
    ck_assert(fill_is_hit(context, 1));
    ck_assert_int_eq(setenv("AMD_OCL_BUILD_OPTIONS_APPEND", "-DOTHER", 1), 0);
    ck_assert(!fill_is_hit(context, 1));
    cldag_context_free(context);
}
END_TEST

static const struct {
    const char *text, *options;
} unkeyed[] = {
    {"#define HEADER \"value.h\"\n#include HEADER\n" FILL, nullptr},
    {"#define VALUE 1\n#define STAMP __DATE__\n" FILL, nullptr},
    {FILL, "-DVALUE=1 -DSTAMP=__TIME__"},
};

START_TEST(text_that_does_not_settle_the_build_is_not_stored)
{
    save("value.h", "#define VALUE 1\n");
    cldag_context *const context = open_one_device();
    assert_fills(context, cldag_program_from_source(context, unkeyed[_i].text, unkeyed[_i].options),
                 1);
    ck_assert_uint_eq(count_files(FOLDER "/*"), 0);
    cldag_context_free(context);
}
END_TEST

static size_t source_builds_to_split(const char *link)
{
    cldag_context *const context = test_context(2, link, "always");
    const size_t before = layer_source_programs();
    ck_assert_uint_eq(
        assert_fills(context, cldag_program_from_source(context, FILL, "-DVALUE=1"), 1), 2);
    cldag_context_free(context);
    return layer_source_programs() - before;
}

/* Each part has a wrapper as a second kernel, and PoCL waits one build longer for that. */
static void warm_parts(const char *link)
{
    ck_assert_uint_ge(source_builds_to_split(link), 2);
    for (int i = 0; i < WARMING_BUILDS; i++)
        source_builds_to_split(link);
}

static const char *const links[] = {"auto", "relay"};

START_TEST(builds_for_parts_hit)
{
    warm_parts(links[_i]);
    ck_assert_uint_eq(source_builds_to_split(links[_i]), 0);
    ck_assert_int_eq(layer_live_objects(), 0);
}
END_TEST

START_TEST(a_decimal_comma_changes_no_text_and_no_key)
{
    warm_parts("auto");
    const size_t entries = count_files(FOLDER "/*");
    use_decimal_comma();
    ck_assert_uint_eq(source_builds_to_split("auto"), 0);
    ck_assert_uint_eq(count_files(FOLDER "/*"), entries);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("cache keys");
    TCase *const tests = add_cache_tests(suite);
    tcase_add_test(tests, another_context_hits_and_leaves_no_object);
    tcase_add_test(tests, a_nested_header_changes_with_the_same_size_and_time);
    tcase_add_loop_test(tests, another_driver_or_device_builds_again, 0,
                        sizeof changes / sizeof *changes);
    tcase_add_test(tests, another_option_builds_again);
    tcase_add_loop_test(tests, text_that_does_not_settle_the_build_is_not_stored, 0,
                        sizeof unkeyed / sizeof *unkeyed);
    tcase_add_loop_test(tests, builds_for_parts_hit, 0, sizeof links / sizeof *links);
    tcase_add_test(tests, a_decimal_comma_changes_no_text_and_no_key);
    return suite;
}
