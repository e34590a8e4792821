/* When reports are written, where, and what happens if they cannot be. */
#include "report/events.h"

#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static void capture_stderr(void)
{
    ck_assert_ptr_nonnull(freopen("stderr", "w", stderr));
}

static const char *captured(void)
{
    fflush(stderr);
    return file_text("stderr");
}

static struct fixture open_plain(void)
{
    cldag_context *const context = test_context(1, "auto", "auto");
    const struct fixture fixture = {context, nullptr, cldag_graph_new(context)};
    cldag_add_host(fixture.graph, answer, nullptr, cldag_int(0));
    return fixture;
}

static void run_times(const struct fixture *fixture, int times)
{
    for (int i = 0; i < times; i++)
        ASSERT_OK(cldag_run(fixture->graph));
}

static json_int_t runs_in(const char *path)
{
    struct events events = events_load(path);
    const json_int_t runs = events_total(&events, "runs");
    ck_assert_int_eq((json_int_t)events_called(&events, "host function"), runs);
    events_free(&events);
    return runs;
}

static void set_variables(void)
{
    setenv("CLDAG_STATS", "1", 1);
    setenv("CLDAG_TRACE", "trace.json", 1);
    setenv("CLDAG_DOT", "graph", 1);
}

START_TEST(nothing_is_printed_unasked)
{
    capture_stderr();
    setenv("CLDAG_STATS", "0", 1);
    setenv("CLDAG_TRACE", "0", 1);
    const struct fixture fixture = open_plain();
    run_times(&fixture, 1);
    ASSERT_OK(cldag_report_end(fixture.context));
    cldag_context_free(fixture.context);
    ck_assert_str_eq(captured(), "");
    ck_assert_int_ne(access("0", F_OK), 0);
}
END_TEST

START_TEST(each_context_that_runs_gets_its_own_files)
{
    capture_stderr();
    set_variables();
    cldag_context_free(open_plain().context);
    ck_assert_str_eq(captured(), "");
    ck_assert_int_eq(runs_in("trace.json"), 0);
    const struct fixture fixtures[] = {open_plain(), open_plain()};
    run_times(&fixtures[1], 2);
    run_times(&fixtures[0], 1);
    cldag_context_free(fixtures[0].context);
    const struct fixture third = open_plain();
    run_times(&third, 3);
    cldag_context_free(third.context);
    cldag_context_free(fixtures[1].context);
    ck_assert_int_eq(runs_in("trace.json"), 1);
    ck_assert_int_eq(runs_in("trace.2.json"), 2);
    ck_assert_int_eq(runs_in("trace.3.json"), 3);
    json_decref(load_dot("graph.3"));
    ASSERT_MATCHES(captured(), "^cldag: 1 run (.*\n)+cldag: 3 runs (.*\n)+cldag: 2 runs ");
}
END_TEST

static void in_child(void (*function)(void))
{
    int status;
    const pid_t child = fork();
    if (child == 0) {
        function();
        exit(EXIT_SUCCESS);
    }
    ck_assert(waitpid(child, &status, 0) == child && status == 0);
}

static void do_nothing(void)
{
}

static void run_and_forget(void)
{
    static struct fixture fixture;
    capture_stderr();
    fixture = open_plain();
    run_times(&fixture, 1);
    in_child(do_nothing);
    run_times(&fixture, 1);
    ck_assert_int_eq(chdir("/"), 0);
}

START_TEST(the_exit_writes_what_is_never_freed_but_a_childs_does_not)
{
    set_variables();
    in_child(run_and_forget);
    ck_assert_int_eq(runs_in("trace.json"), 2);
    ASSERT_MATCHES(file_text("stderr"), "^cldag: 2 runs ");
    ASSERT_LACKS(file_text("stderr"), "^cldag: 1 run ");
    json_decref(load_dot("graph"));
}
END_TEST

START_TEST(calls_cover_the_runs_between_them_and_leave_variables_alone)
{
    setenv("CLDAG_TRACE", "all.json", 1);
    const struct fixture fixture = open_plain();
    run_times(&fixture, 1);
    ASSERT_OK(cldag_report_begin(fixture.context, CLDAG_REPORT_TRACE, "some.json"));
    run_times(&fixture, 1);
    ASSERT_OK(cldag_start(fixture.graph));
    ASSERT_OK(cldag_wait(fixture.graph));
    ASSERT_OK(cldag_report_end(fixture.context));
    ck_assert_int_eq(runs_in("some.json"), 2);
    capture_stderr();
    report_run(&fixture, CLDAG_REPORT_STATS, nullptr);
    ASSERT_MATCHES(captured(), "^cldag: 1 run ");
    cldag_context_free(fixture.context);
    ck_assert_int_eq(runs_in("all.json"), 4);
}
END_TEST

static int switch_reports(void *context, void *const *)
{
    return cldag_report_end(context) != CLDAG_OK ||
           cldag_report_begin(context, CLDAG_REPORT_TRACE, "later.json") != CLDAG_OK;
}

START_TEST(a_run_counts_only_where_it_is_seen_whole)
{
    const struct fixture fixture = open_plain();
    cldag_add_host(fixture.graph, switch_reports, fixture.context, cldag_int(0));
    report_run(&fixture, CLDAG_REPORT_TRACE, "earlier.json");
    cldag_context_free(fixture.context);
    ck_assert_int_eq(runs_in("earlier.json"), 0);
    ck_assert_int_eq(runs_in("later.json"), 0);
}
END_TEST

static void assert_no_context(const char *variable, const char *value, const char *words)
{
    setenv(variable, value, 1);
    ck_assert_ptr_null(cldag_context_new(test_device()));
    ASSERT_ERROR_SAYS(words);
    unsetenv(variable);
}

START_TEST(a_wrong_variable_fails_the_context)
{
    capture_stderr();
    assert_no_context("CLDAG_STATS", "yes", "CLDAG_STATS is \"yes\"; write 1 or 0");
    assert_no_context("CLDAG_DOT", "1", "CLDAG_DOT is \"1\"; write the name of a file");
    setenv("CLDAG_STATS", "1", 1);
    assert_no_context("CLDAG_TRACE", "missing/t.json",
                      "CLDAG_TRACE: cannot write the report \"missing/t.json\": No such file");
    assert_no_context("CLDAG_DOT", ".", "CLDAG_DOT: cannot write the report \".\": Is a directory");
    setenv("CLDAG_TRACE", "same", 1);
    assert_no_context("CLDAG_DOT", "./same", "another report is being written to \"./same\"");
    ck_assert_str_eq(captured(), "");
}
END_TEST

START_TEST(a_wrong_call_fails_and_spoils_nothing)
{
    const struct fixture fixture = open_plain();
    cldag_context *const context = fixture.context;
    ck_assert_int_eq(cldag_report_begin(context, (cldag_report_kind)0, "x"), CLDAG_ERROR_ARGUMENT);
    ck_assert_int_eq(cldag_report_begin(context, CLDAG_REPORT_DOT, ""), CLDAG_ERROR_FILE);
    ck_assert_int_eq(cldag_report_begin(nullptr, CLDAG_REPORT_DOT, "x"), CLDAG_ERROR_ARGUMENT);
    ck_assert_int_eq(cldag_report_end(nullptr), CLDAG_ERROR_ARGUMENT);
    ck_assert_int_eq(cldag_report_begin(context, CLDAG_REPORT_TRACE, "x.PNG"),
                     CLDAG_ERROR_ARGUMENT);
    ASSERT_ERROR_SAYS("an .svg file for a picture");
    ck_assert_int_eq(cldag_report_begin(context, CLDAG_REPORT_DOT, "x.svg"), CLDAG_ERROR_ARGUMENT);
    ASSERT_ERROR_SAYS("name a .dot file");
    ck_assert_int_ne(access("x.svg", F_OK), 0);
    ASSERT_OK(cldag_report_begin(context, CLDAG_REPORT_STATS, "/dev/full"));
    ASSERT_OK(cldag_report_begin(context, CLDAG_REPORT_TRACE, "trace.json"));
    ck_assert_int_eq(cldag_report_begin(context, CLDAG_REPORT_DOT, "trace.json"), CLDAG_ERROR_FILE);
    run_times(&fixture, 1);
    ck_assert_int_eq(cldag_report_end(context), CLDAG_ERROR_FILE);
    ASSERT_ERROR_SAYS("cannot write the report \"/dev/full\": No space left");
    ck_assert_int_eq(runs_in("trace.json"), 1);
    cldag_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    return report_suite("files",
                        TESTS(nothing_is_printed_unasked, each_context_that_runs_gets_its_own_files,
                              the_exit_writes_what_is_never_freed_but_a_childs_does_not,
                              calls_cover_the_runs_between_them_and_leave_variables_alone,
                              a_run_counts_only_where_it_is_seen_whole,
                              a_wrong_variable_fails_the_context,
                              a_wrong_call_fails_and_spoils_nothing),
                        nullptr);
}
