#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void assert_error_says(const char *words, const char *file, int line)
{
    ck_assert_msg(strstr(cldag_last_error(), words), "%s:%d: \"%s\" is not in \"%.1000s\"", file,
                  line, words, cldag_last_error());
}

int main(void)
{
    SRunner *const runner = srunner_create(test_suite());
    srunner_run_all(runner, CK_ENV);
    const int run = srunner_ntests_run(runner);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    printf("totals: %d passed, %d failed\n", run - failed, failed);
    /* A filter that selects nothing must not look like success. */
    return run > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
