/* Selectors, on a machine with an integrated GPU, two cards, and one CPU under two drivers. */
#include "base/array.h"
#include "machine/select.h"
#include "support/suite.h"

#include <stdio.h>

static const struct candidate_device candidates[] = {
    {{.name = "Small Graphics", .kind = CLDAG_DEVICE_GPU, .bytes_per_second = 1}, 0},
    {{.name = "gfx90a:sramecc+:xnack-", .kind = CLDAG_DEVICE_GPU, .bytes_per_second = 50}, 1},
    {{.name = "Big Card 80GB/PCIe", .kind = CLDAG_DEVICE_GPU, .bytes_per_second = 90}, 1},
    {{.name = "Processor (gpu-less)", .kind = CLDAG_DEVICE_CPU, .bytes_per_second = 99}, 2},
    {{.name = "Processor", .kind = CLDAG_DEVICE_CPU, .bytes_per_second = 98}, 3},
};

/* Writes each choice as "candidate/logical devices". */
static void assert_selects(const char *selector, uint32_t first, const char *expected)
{
    struct selection selection;
    ASSERT_OK(select_devices(selector, candidates + first, (uint32_t)COUNT_OF(candidates) - first,
                             &selection));
    char text[100] = "";
    for (uint32_t i = 0; i < selection.count; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%u/%u ",
                 first + selection.choices[i].candidate, selection.choices[i].logical_devices);
    ck_assert_str_eq(text, expected);
}

START_TEST(the_default_is_the_strongest_gpus_platform_else_one_cpu_driver)
{
    assert_selects(nullptr, 0, "1/1 2/1 ");
    assert_selects(nullptr, 3, "3/1 ");
}
END_TEST

START_TEST(spells_a_selector_for_each_device)
{
    static const struct candidate_device mixed[] = {{{.kind = CLDAG_DEVICE_GPU}, 0},
                                                    {{.kind = CLDAG_DEVICE_GPU}, 1},
                                                    {{.kind = CLDAG_DEVICE_OTHER}, 2},
                                                    {{.kind = CLDAG_DEVICE_CPU}, 3}};
    static const char *const expected[] = {"gpu:0", "gpu:1", "all:2", "cpu:0"};
    for (uint32_t i = 0; i < COUNT_OF(mixed); i++) {
        char selector[SELECTOR_SIZE];
        select_spell(mixed, i, selector);
        ck_assert_str_eq(selector, expected[i]);
    }
}
END_TEST

START_TEST(selects_by_kind_name_and_index)
{
    assert_selects("all", 0, "0/1 1/1 2/1 3/1 4/1 ");
    assert_selects("GPU/2", 0, "0/2 1/2 2/2 ");
    assert_selects(" cpu:1/3 , gpu:0 ", 0, "4/3 0/1 ");
    assert_selects("sramecc+:xnack-/4", 0, "1/4 ");
    assert_selects("80gb/pcie", 0, "2/1 ");
    assert_selects("90a", 0, "1/1 ");
    assert_selects("gpu,big/2,gpu:2", 0, "0/1 1/1 2/2 ");
    assert_selects("gpu:0/64", 0, "0/64 ");
}
END_TEST

START_TEST(refuses_with_the_cause)
{
    static const char *const cases[][2] = {{"gpu:3", "all:2  Big Card"},
                                           {"gpu,", "no device matches \"\""},
                                           {"gpu/x", "no device matches \"gpu/x\""},
                                           {"0,1", "as in gpu:0"},
                                           {"cpu, 90/2", "as in gpu:90"},
                                           {"gpu/0", "1 to 64"},
                                           {"gpu/22", "1 to 64"},
                                           {"gpu/99999999999999999999", "1 to 64"}};
    struct selection selection;
    ck_assert_int_ne(select_devices(cases[_i][0], candidates, COUNT_OF(candidates), &selection),
                     CLDAG_OK);
    ASSERT_ERROR_SAYS(cases[_i][1]);
}
END_TEST

/* Each choice goes to one process, or to several that each know their place among them. */
START_TEST(processes_share_out_every_choice)
{
    enum { MOST = 9 };
    const uint32_t choices = (uint32_t)_i / MOST + 1;
    const uint32_t processes = (uint32_t)_i % MOST + 1;
    uint32_t users[MOST] = {};
    uint32_t promised[MOST] = {};
    for (uint32_t process = 0; process < processes; process++) {
        struct selection selection = {.count = choices};
        for (uint32_t i = 0; i < choices; i++)
            selection.choices[i].candidate = i;
        const struct share share =
            selection_share_out(&selection, (struct share){process, processes});
        ck_assert(selection.count >= 1 && selection.count <= choices / processes + 1);
        for (uint32_t i = 0; i < selection.count; i++) {
            ck_assert_uint_eq(share.index, users[selection.choices[i].candidate]++);
            promised[selection.choices[i].candidate] = share.count;
        }
    }
    for (uint32_t i = 0; i < choices; i++)
        ck_assert(users[i] > 0 && users[i] == promised[i] && users[i] <= processes / choices + 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("select");
    TCase *const tests = tcase_create("select");
    tcase_add_test(tests, the_default_is_the_strongest_gpus_platform_else_one_cpu_driver);
    tcase_add_test(tests, selects_by_kind_name_and_index);
    tcase_add_test(tests, spells_a_selector_for_each_device);
    tcase_add_loop_test(tests, refuses_with_the_cause, 0, 8);
    tcase_add_loop_test(tests, processes_share_out_every_choice, 0, 81);
    suite_add_tcase(suite, tests);
    return suite;
}
