/* Writes that cannot finish. A driver's own files would suffer too, so this test uses none. */
#include "cache/store.h"
#include "source/scratch.h"
#include "support/suite.h"

#include <glob.h>
#include <sys/resource.h>

enum { LARGE = 1 << 20 };

static const struct cache_folder folder = {"cache"};
static char large[LARGE];

static void assert_only_file_holds(const char *expected)
{
    size_t size;
    char *const found = cache_load(&folder, cache_key_start(), &size);
    ck_assert_pstr_eq(found, expected);
    free(found);
    glob_t files;
    ck_assert_int_eq(glob("cache/*", 0, nullptr, &files), 0);
    ck_assert_uint_eq(files.gl_pathc, 1);
    globfree(&files);
}

START_TEST(a_file_size_limit_keeps_the_old_entry)
{
    ck_assert_int_eq(setrlimit(RLIMIT_FSIZE, &(struct rlimit){LARGE / 2, LARGE / 2}), 0);
    cache_save(&folder, cache_key_start(), "old", sizeof "old");
    cache_save(&folder, cache_key_start(), large, sizeof large);
    assert_only_file_holds("old");
}
END_TEST

/* The link sends the library's calls of write here. A disk that fills up takes only a part. */
static size_t disk_room = LARGE;
/* NOLINTBEGIN(bugprone-reserved-identifier): the linker sets these names */
ssize_t __real_write(int file, const void *bytes, size_t size);
ssize_t __wrap_write(int file, const void *bytes, size_t size)
{
    return __real_write(file, bytes, size < disk_room ? size : disk_room);
}
/* NOLINTEND(bugprone-reserved-identifier) */

START_TEST(a_full_disk_keeps_the_old_entry)
{
    cache_save(&folder, cache_key_start(), "old", sizeof "old");
    disk_room = LARGE / 2;
    cache_save(&folder, cache_key_start(), large, sizeof large);
    assert_only_file_holds("old");
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("cache store");
    TCase *const tests = tcase_create("store");
    scratch_use(tests);
    tcase_add_test(tests, a_file_size_limit_keeps_the_old_entry);
    tcase_add_test(tests, a_full_disk_keeps_the_old_entry);
    suite_add_tcase(suite, tests);
    return suite;
}
