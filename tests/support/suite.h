/* Each test program defines its suite, and support/main.c runs it. */
#ifndef CLDAG_TESTS_SUITE_H
#define CLDAG_TESTS_SUITE_H

#include <check.h>
#include <cldag.h>

Suite *test_suite(void);

/* Asserts that a call returns CLDAG_OK, and shows the message if not. */
#define ASSERT_OK(call) ck_assert_msg((call) == CLDAG_OK, "%s: %s", #call, cldag_last_error())

/* Asserts that the last error's message contains `words`. */
#define ASSERT_ERROR_SAYS(words) assert_error_says(words, __FILE__, __LINE__)
void assert_error_says(const char *words, const char *file, int line);

#endif
