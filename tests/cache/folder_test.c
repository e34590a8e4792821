/* Where the cache lies, and that nothing in or about its folder can fail a run. */
#define _DEFAULT_SOURCE /* NOLINT(bugprone-reserved-identifier): for syscall */

#include "cache/fixture.h"
#include "source/scratch.h"
#include "support/device.h"

#include <fcntl.h>
#include <linux/capability.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <sys/wait.h>

enum { CROWD = 8, FORMAT_OFFSET = 8, SIZE_OFFSET = 32, MAX_FILES = 2048, MAX_BYTES = 256 << 20 };

static struct stat facts_of(const char *path)
{
    struct stat facts;
    ck_assert_msg(stat(path, &facts) == 0, "%s is missing", path);
    return facts;
}

/* A leading slash stands for the working folder. */
static void set_path(const char *variable, const char *value)
{
    char here[PATH_MAX] = "";
    char path[2 * PATH_MAX];
    if (*value == '/')
        ck_assert_ptr_nonnull(getcwd(here, sizeof here));
    snprintf(path, sizeof path, "%s%s", here, value);
    ck_assert_int_eq(setenv(variable, path, 1), 0);
}

static const struct {
    const char *chosen, *caches, *home, *entries;
} places[] = {
    {"/a b/é", "/xdg", "/home", "a b/é/*.cldag"},
    {"", "/xdg", "/home", "xdg/cldag/*.cldag"},
    {"", "", "/home", "home/.cache/cldag/*.cldag"},
    {"", "relative", "/home", "home/.cache/cldag/*.cldag"},
};

START_TEST(variables_place_the_folder)
{
    cldag_context *const context = open_one_device();
    set_path("CLDAG_CACHE", places[_i].chosen);
    set_path("XDG_CACHE_HOME", places[_i].caches);
    set_path("HOME", places[_i].home);
    warm_fill(context, 1);
    ck_assert_uint_eq(count_files(places[_i].entries), 1);
    cldag_context_free(context);
}
END_TEST

START_TEST(files_are_private)
{
    cldag_context *const context = open_one_device();
    fill_is_hit(context, 1);
    ck_assert_uint_eq(facts_of(FOLDER).st_mode & 0777, 0700);
    ck_assert_uint_eq(facts_of(only_entry()).st_mode & 0777, 0600);
    cldag_context_free(context);
}
END_TEST

/* Asserts that builds are right, never hit, and say nothing. */
static void assert_quiet_misses(cldag_context *context, int value)
{
    const int output = open("output", O_WRONLY | O_CREAT, 0600);
    ck_assert_int_ge(output, 0);
    ck_assert(dup2(output, STDOUT_FILENO) >= 0 && dup2(output, STDERR_FILENO) >= 0);
    for (int i = 0; i <= WARMING_BUILDS; i++)
        ck_assert(!fill_is_hit(context, value));
    ck_assert_int_eq(fflush(nullptr), 0);
    ck_assert_int_eq(facts_of("output").st_size, 0);
    ck_assert_str_eq(cldag_last_error(), "");
}

static const char *const no_places[] = {"0", "file", "file/below", ""};

START_TEST(runs_need_no_cache)
{
    save("file", "text");
    cldag_context *const context = open_one_device();
    set_path("CLDAG_CACHE", no_places[_i]);
    set_path("XDG_CACHE_HOME", "");
    set_path("HOME", "");
    assert_quiet_misses(context, 1);
    ck_assert_uint_eq(count_files("*"), 2);
    cldag_context_free(context);
}
END_TEST

/* Root would write to a read-only folder. */
static void obey_write_permissions(void)
{
    struct __user_cap_header_struct header = {.version = _LINUX_CAPABILITY_VERSION_3};
    struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = {{}};
    ck_assert_int_eq(syscall(SYS_capget, &header, sets), 0);
    sets[0].effective &= ~(1U << CAP_DAC_OVERRIDE);
    ck_assert_int_eq(syscall(SYS_capset, &header, sets), 0);
}

START_TEST(a_read_only_folder_serves_what_it_has)
{
    cldag_context *const context = open_one_device();
    warm_fill(context, 1);
    ck_assert(chmod(only_entry(), 0400) == 0 && chmod(FOLDER, 0500) == 0);
    obey_write_permissions();
    ck_assert(fill_is_hit(context, 1));
    assert_quiet_misses(context, 2);
    ck_assert_int_eq(chmod(FOLDER, 0700), 0);
    cldag_context_free(context);
}
END_TEST

static void flip_byte(const char *path, off_t offset)
{
    const int file = open(path, O_RDWR);
    unsigned char byte = 0;
    ck_assert_int_eq(pread(file, &byte, 1, offset), 1);
    byte ^= 2;
    ck_assert_int_eq(pwrite(file, &byte, 1, offset), 1);
    ck_assert_int_eq(close(file), 0);
}

START_TEST(a_damaged_entry_is_replaced)
{
    cldag_context *const context = open_one_device();
    warm_fill(context, 1);
    const off_t size = facts_of(only_entry()).st_size;
    const off_t lengths[] = {0, 20, size / 2, size - 1, size + 1};
    const off_t offsets[] = {0, FORMAT_OFFSET, 20, SIZE_OFFSET + 7, 72, size / 2};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        ck_assert_int_eq(truncate(only_entry(), lengths[i]), 0);
        ck_assert(!fill_is_hit(context, 1));
        warm_fill(context, 1);
    }
    for (size_t i = 0; i < sizeof offsets / sizeof *offsets; i++) {
        flip_byte(only_entry(), offsets[i]);
        ck_assert(!fill_is_hit(context, 1));
        warm_fill(context, 1);
    }
    cldag_context_free(context);
}
END_TEST

START_TEST(an_entry_that_others_may_write_is_not_run)
{
    cldag_context *const context = open_one_device();
    warm_fill(context, 1);
    ck_assert_int_eq(chmod(only_entry(), 0666), 0);
    ck_assert(!fill_is_hit(context, 1));
    cldag_context_free(context);
}
END_TEST

static void *build_often(void *unused)
{
    cldag_context *const context = cldag_context_new(test_device());
    for (int i = 0; i <= WARMING_BUILDS; i++)
        fill_is_hit(context, 1);
    cldag_context_free(context);
    return unused;
}

START_TEST(processes_share_an_empty_cache)
{
    for (int i = 0; i < CROWD; i++) {
        const pid_t child = check_fork();
        ck_assert_int_ge(child, 0);
        if (child == 0) {
            build_often(nullptr);
            _exit(EXIT_SUCCESS);
        }
    }
    for (int i = 0; i < CROWD; i++) {
        int status;
        ck_assert(wait(&status) > 0 && status == 0);
    }
    cldag_context *const context = open_one_device();
    ck_assert(count_files(FOLDER "/*") == 1 && costs_are_stored());
    /* A slow process may have put its count of builds over a binary. */
    fill_is_hit(context, 1);
    ck_assert(fill_is_hit(context, 1));
    cldag_context_free(context);
}
END_TEST

START_TEST(threads_share_an_empty_cache)
{
    pthread_t threads[CROWD / 2];
    for (int i = 0; i < CROWD / 2; i++)
        ck_assert_int_eq(pthread_create(&threads[i], nullptr, build_often, nullptr), 0);
    for (int i = 0; i < CROWD / 2; i++)
        ck_assert_int_eq(pthread_join(threads[i], nullptr), 0);
    ck_assert_uint_gt(layer_binary_programs(), 0);
    ck_assert_uint_eq(count_files(FOLDER "/*.cldag.*"), 0);
    ck_assert_int_eq(layer_live_objects(), 0);
}
END_TEST

static void set_last_use(const char *path, time_t second)
{
    const struct timespec times[] = {{.tv_sec = second}, {.tv_sec = second}};
    ck_assert_int_eq(utimensat(AT_FDCWD, path, times, 0), 0);
}

/* The file is sparse, and its number is also the time of its last use. */
static void add_old_file(int number, const char *suffix, off_t size)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, FOLDER "/%032d.cldag%s", number, suffix);
    save(path, "");
    ck_assert_int_eq(truncate(path, size), 0);
    set_last_use(path, number);
}

static const struct {
    int count;
    off_t size;
    size_t kept; /* of the old files, beside two real entries */
} excesses[] = {{MAX_FILES, 1, MAX_FILES - 2}, {8, MAX_BYTES / 4, 3}};

START_TEST(the_least_recently_used_files_go)
{
    cldag_context *const context = open_one_device();
    warm_fill(context, 1);
    set_last_use(only_entry(), 1);
    save(FOLDER "/notes.cldag", "the user's");
    set_last_use(FOLDER "/notes.cldag", 1);
    add_old_file(2, ".abcdef", 1);
    for (int i = 0; i < excesses[_i].count; i++)
        add_old_file(100000 + i, "", excesses[_i].size);
    ck_assert(fill_is_hit(context, 1));

    ck_assert(!fill_is_hit(context, 2));
    ck_assert(fill_is_hit(context, 1));
    ck_assert_uint_eq(count_files(FOLDER "/0000000000*"),
                      excesses[_i].kept - (excesses[_i].count == MAX_FILES && costs_are_stored()));
    ck_assert_uint_eq(count_files(FOLDER "/0000000000*10000[01].cldag"), 0);
    ck_assert_uint_eq(count_files(FOLDER "/notes.cldag"), 1);
    cldag_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("cache folder");
    TCase *const tests = add_cache_tests(suite);
    tcase_add_loop_test(tests, variables_place_the_folder, 0, sizeof places / sizeof *places);
    tcase_add_test(tests, files_are_private);
    tcase_add_loop_test(tests, runs_need_no_cache, 0, sizeof no_places / sizeof *no_places);
    tcase_add_test(tests, a_read_only_folder_serves_what_it_has);
    tcase_add_test(tests, a_damaged_entry_is_replaced);
    tcase_add_test(tests, an_entry_that_others_may_write_is_not_run);
    tcase_add_test(tests, processes_share_an_empty_cache);
    tcase_add_test(tests, threads_share_an_empty_cache);
    tcase_add_loop_test(tests, the_least_recently_used_files_go, 0,
                        sizeof excesses / sizeof *excesses);
    return suite;
}
