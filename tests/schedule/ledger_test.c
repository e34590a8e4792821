/* Measuring real runs, and keeping the costs on disk. */
#include "schedule/limited.h"
#include "source/scratch.h"

#include <glob.h>
#include <sys/wait.h>

enum { RUNS = 12 };

static struct fixture open_work(int devices, cldag_buffer **buffer)
{
    layer_request();
    const struct fixture f = fixture_on(test_context(devices, "relay", "auto"), limited_source);
    *buffer = new_ints(&f, COUNT);
    add_increase(&f, f.graph, *buffer, COUNT, cldag_int(1));
    return f;
}

/* Gives the prediction, in a process of its own, after so many runs there. */
static double predict_after(int runs)
{
    int ends[2];
    double seconds = 0;
    ck_assert_int_eq(pipe(ends), 0);
    const pid_t child = check_fork();
    if (child == 0) {
        cldag_buffer *buffer;
        const struct fixture f = open_work(1, &buffer);
        for (int i = 0; i < runs; i++)
            ASSERT_OK(cldag_run(f.graph));
        ASSERT_OK(cldag_predict(f.graph, nullptr, 0, &seconds));
        apps_close(f);
        _exit(write(ends[1], &seconds, sizeof seconds) != sizeof seconds);
    }
    close(ends[1]);
    ck_assert_int_eq(read(ends[0], &seconds, sizeof seconds), sizeof seconds);
    ck_assert_int_eq(waitpid(child, nullptr, 0), child);
    close(ends[0]);
    return seconds;
}

static void cut_entries_short(void)
{
    glob_t found;
    ck_assert_int_eq(glob("cache/*", 0, nullptr, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct stat facts;
        ck_assert_int_eq(stat(found.gl_pathv[i], &facts), 0);
        ck_assert_int_eq(truncate(found.gl_pathv[i], facts.st_size - 5), 0);
    }
    globfree(&found);
}

START_TEST(costs_last_between_processes_unless_damaged)
{
    ck_assert_int_eq(setenv("CLDAG_CACHE", "cache", 1), 0);
    const double estimated = predict_after(0);
    const double measured = predict_after(RUNS);
    ck_assert_double_ne(measured, estimated);
    ck_assert_double_eq(predict_after(0), measured);
    cut_entries_short();
    ck_assert_double_eq(predict_after(0), estimated);
}
END_TEST

START_TEST(without_a_cache_costs_end_with_the_process)
{
    ck_assert_int_eq(setenv("CLDAG_CACHE", "0", 1), 0);
    const double estimated = predict_after(0);
    ck_assert_double_ne(predict_after(RUNS), estimated);
    ck_assert_double_eq(predict_after(0), estimated);
}
END_TEST

/* The kernel adds to its buffer, so any extra launch on the user's data would show there. */
START_TEST(measuring_launches_no_kernel_an_extra_time)
{
    ck_assert_int_eq(setenv("CLDAG_CACHE", "0", 1), 0);
    cldag_buffer *buffer;
    const struct fixture f = open_work(_i, &buffer);
    add_increase(&f, f.graph, buffer, COUNT, cldag_int(100));
    for (int i = 0; i < RUNS; i++) {
        const size_t before = layer_launches("increase");
        ASSERT_OK(cldag_run(f.graph));
        if (_i == 1)
            ck_assert_uint_eq(layer_launches("increase") - before, 2);
    }
    const int *const found = read_ints(&f, buffer);
    ASSERT_EACH(i, COUNT, found[i] == 101 * RUNS);
    apps_close(f);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("ledger");
    TCase *const tests = tcase_create("ledger");
    scratch_use(tests);
    tcase_add_test(tests, costs_last_between_processes_unless_damaged);
    tcase_add_test(tests, without_a_cache_costs_end_with_the_process);
    tcase_add_loop_test(tests, measuring_launches_no_kernel_an_extra_time, 1, 3);
    suite_add_tcase(suite, tests);
    return suite;
}
