#include "support/comma.h"

#include <check.h>
#include <limits.h>
#include <locale.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

void use_decimal_comma(void)
{
    char *const command[] = {"localedef", "-i", "de_DE", "-f", "ISO-8859-1", "./comma", nullptr};
    pid_t child;
    int status;
    ck_assert_int_eq(posix_spawnp(&child, command[0], nullptr, nullptr, command, environ), 0);
    ck_assert_msg(waitpid(child, &status, 0) == child && status == 0,
                  "install the package locales");
    char here[PATH_MAX];
    ck_assert_ptr_nonnull(getcwd(here, sizeof here));
    ck_assert_int_eq(setenv("LOCPATH", here, 1), 0);
    ck_assert_ptr_nonnull(setlocale(LC_ALL, "comma"));
    ck_assert_str_eq(localeconv()->decimal_point, ",");
}
