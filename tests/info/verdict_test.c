/* What cldag-info --overlap makes of given times. */
#include "../../info/verdict.h"
#include "api/fixture.h"

#include <stdlib.h>

static char *text;

static void judge(struct evidence evidence)
{
    size_t size;
    free(text);
    FILE *const out = open_memstream(&text, &size);
    ck_assert_ptr_nonnull(out);
    verdict_print(&evidence, out);
    ck_assert_int_eq(fclose(out), 0);
}

#define ASSERT_SAYS(words) ck_assert_msg(strstr(text, words), "no \"%s\" in:\n%s", words, text)
#define ASSERT_OMITS(words) ck_assert_msg(!strstr(text, words), "\"%s\" in:\n%s", words, text)

static struct trial pair(double first, double second, double together)
{
    return (struct trial){.devices = 2, .alone = {first, second}, .together = together};
}

START_TEST(two_good_gpus_get_no_advice)
{
    judge((struct evidence){.long_kernels = pair(1, 1, 1.02), .stencil = pair(9, 9, 5)});
    ck_assert_str_eq(text, "Verdict: the devices work at the same time (98% overlap).\n"
                           "Split, the stencil ran at 1.80 times the speed of the best device; "
                           "2.00 is ideal.\n");
}
END_TEST

START_TEST(overlap_is_measured_between_the_slowest_and_the_sum)
{
    judge((struct evidence){.long_kernels = pair(1, 3, 4.5), .stencil = pair(1, 1, 1)});
    ASSERT_SAYS("take turns (0% overlap)");
    judge((struct evidence){.long_kernels = pair(1, 3, 2.9), .stencil = pair(1, 1, 1)});
    ASSERT_SAYS("at the same time (100% overlap)");

    /* Four devices that are two pieces of hardware. */
    const struct trial four = {.devices = 4, .alone = {1, 1, 1, 1}, .together = 2};
    judge((struct evidence){.long_kernels = four, .stencil = four});
    ASSERT_SAYS("only in part (67% overlap)");
    ASSERT_SAYS("in pairs");
}
END_TEST

START_TEST(advice_on_taking_turns_fits_the_machine)
{
    struct evidence evidence = {.long_kernels = pair(1, 1, 2), .stencil = pair(1, 1, 1)};
    judge(evidence);
    ASSERT_SAYS("Stop other programs");
    ASSERT_OMITS("halos");

    bool *const facts[] = {&evidence.shares_context, &evidence.has_parts, &evidence.has_cpu,
                           &evidence.mixes_drivers};
    const char *const advice[] = {"Unset CLDAG_LINK", "Drop the /N", "free cores", "Two drivers"};
    for (size_t i = 0; i < sizeof facts / sizeof *facts; i++) {
        ASSERT_OMITS(advice[i]);
        *facts[i] = true;
        judge(evidence);
        ASSERT_SAYS(advice[i]);
    }
}
END_TEST

START_TEST(a_poor_split_on_devices_that_overlap_is_explained)
{
    struct evidence evidence = {.long_kernels = pair(1, 1, 1), .stencil = pair(6, 6, 5)};
    judge(evidence);
    ASSERT_SAYS("halos");
    ASSERT_OMITS("forced");

    evidence.has_cpu = true;
    judge(evidence);
    ASSERT_SAYS("bound by memory");

    evidence.stencil = pair(1, 50, 2);
    judge(evidence);
    ASSERT_SAYS("0.50 times the speed of the best device; 1.02 is ideal");
    ASSERT_SAYS("far faster");
    ASSERT_SAYS("forced");
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF(
        "verdict", two_good_gpus_get_no_advice, overlap_is_measured_between_the_slowest_and_the_sum,
        advice_on_taking_turns_fits_the_machine, a_poor_split_on_devices_that_overlap_is_explained);
}
