/* A temporary working folder for each test of a test case. */
#ifndef CLDAG_TESTS_SOURCE_SCRATCH_H
#define CLDAG_TESTS_SOURCE_SCRATCH_H

#include <check.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char scratch_root[PATH_MAX];

static inline void scratch_create(void)
{
    const char *const parent = getenv("TMPDIR");
    char pattern[PATH_MAX];
    snprintf(pattern, sizeof pattern, "%s/cldag-XXXXXX", parent && *parent ? parent : "/tmp");
    ck_assert(mkdtemp(pattern) && realpath(pattern, scratch_root));
}

static inline int scratch_remove_entry(const char *path, const struct stat *, int, struct FTW *)
{
    return remove(path);
}

static inline void scratch_remove(void)
{
    ck_assert_int_eq(nftw(scratch_root, scratch_remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

static inline void scratch_enter(void)
{
    char folder[] = "test-XXXXXX";
    ck_assert(chdir(scratch_root) == 0 && mkdtemp(folder) && chdir(folder) == 0);
}

/* The runner removes the folders, so that a failed test leaves none behind. */
static inline void scratch_use(TCase *tests)
{
    tcase_add_unchecked_fixture(tests, scratch_create, scratch_remove);
    tcase_add_checked_fixture(tests, scratch_enter, nullptr);
}

/* Makes the folders on the way too. */
static inline void save_bytes(const char *path, const char *bytes, size_t length)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char folder[PATH_MAX];
        snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
        (void)mkdir(folder, 0700);
    }
    FILE *const file = fopen(path, "wb");
    ck_assert_msg(file, "cannot write %s", path);
    ck_assert_uint_eq(fwrite(bytes, 1, length, file), length);
    ck_assert_int_eq(fclose(file), 0);
}

static inline void save(const char *path, const char *text)
{
    save_bytes(path, text, strlen(text));
}

#endif
