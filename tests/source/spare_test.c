#include "base/array.h"
#include "source/spare.h"
#include "support/suite.h"

static const char *const examples[][2] = {
    {"kernel void a(void) {} __kernel void b() {}",
     "kernel void a(int cldag_spare) {} __kernel void b(int cldag_spare) {}"},
    {"kernel __attribute__((vec_type_hint(int)))\nvoid a(\n/* none */ void\n);",
     "kernel __attribute__((vec_type_hint(int)))\nvoid a(\n/* none */ int cldag_spare\n);"},
    {"int f(void); kernel void a(global void *p) { f(); } /* kernel void b() */", nullptr},
    {"kernel", nullptr},
};

START_TEST(only_kernels_without_parameters_get_one)
{
    char *changed;
    ASSERT_OK(add_spare_parameters(examples[_i][0], &changed));
    ck_assert_str_eq(changed, examples[_i][examples[_i][1] != nullptr]);
    free(changed);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("spare parameters");
    TCase *const tests = tcase_create("spare parameters");
    tcase_add_loop_test(tests, only_kernels_without_parameters_get_one, 0, COUNT_OF(examples));
    suite_add_tcase(suite, tests);
    return suite;
}
