/* Which headers are put in place, and how often. */
#include "base/text.h"
#include "source/scratch.h"
#include "source/source.h"
#include "support/suite.h"

static struct source source;

static void free_source(void)
{
    source_free(&source);
}

static int copies_of(const char *words)
{
    int count = 0;
    for (const char *at = strstr(source.text, words); at; at = strstr(at + 1, words))
        count++;
    return count;
}

static void save_header(int number, struct text *text)
{
    char path[32];
    char *content;
    snprintf(path, sizeof path, "%d.h", number);
    ASSERT_OK(text_finish(text, &content));
    save(path, content);
    free(content);
}

START_TEST(the_nearest_header_wins)
{
    static const char *const places[] = {"d/h.h", "one/h.h", "two/h.h", "h.h"};
    save("d/k.cl", "#include \"h.h\"");
    for (int i = _i; i < (int)COUNT_OF(places); i++)
        save(places[i], i == _i ? "right" : "wrong");
    ASSERT_OK(source_from_file("d/k.cl", "-Ione -Itwo", &source));
    ck_assert_int_eq(copies_of("right"), 1);
}

START_TEST(a_string_looks_in_the_working_folder_and_angles_do_not)
{
    save("h.h", "here");
    save("inc/h.h", "there");
    save("first/h.h/in_a_folder", "");
    ASSERT_OK(source_from_string("#include \"h.h\"\n#include <h.h>", "-Ifirst -Iinc", &source));
    ck_assert_int_eq(copies_of("\nhere"), 1);
    ck_assert(strstr(strstr(source.text, "\nhere"), "\nthere"));
}

START_TEST(a_change_in_a_nested_header_changes_the_text)
{
    save("d/outer.h", "#include \"../e/middle.h\"");
    save("e/middle.h", "#include \"inner.h\"");
    static const char *const values[] = {"#define N 1", "#define N 2"};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        save("e/inner.h", values[i]);
        ASSERT_OK(source_from_string("#include \"d/outer.h\"", nullptr, &source));
        ck_assert_int_eq(copies_of(values[i]), 1);
        free_source();
    }
}

#define H "#include \"h.h\"\n"
#define GUARDED "/* licence */\n#ifndef H\n#define H\nbody\n#endif // H\n"

static const struct {
    const char *header, *program;
    int copies;
} inclusions[] = {
    {"body", "// " H, 0},
    {"body", "// continued \\\n" H, 0},
    {"body", "/*\n" H "*/", 0},
    {"body", "char *s = \"\\\n" H, 0},
    {"body", "int a; /*\n*/ " H, 0},
    {"body", "char *s = \"/*\", c = '\"';\n" H, 1},
    {"body", "#if 0\ndon't /*\n#endif\n" H, 1},
    {"body", "\t%: include\"h.h\"// note\n", 1},
    {"body", H H, 2},
    {GUARDED, H H, 1},
    {GUARDED, H "#if A\n" H "#endif\n", 1},
    {GUARDED, "#if A\n" H "#else\n" H "#endif\n" H H, 3},
    {GUARDED, H "#undef H\n" H, 2},
    {"#if !defined(H)\n#define H 1\nbody\n#endif", H H, 1},
    {"#if !defined(H) || B\n#define H\nbody\n#endif", H H, 2},
    {"#ifndef H\n#define H\n#else\nbody\n#endif", H H, 2},
    {"#ifndef H\n#define H\n#endif\nbody", H H, 2},
    {"#ifndef H\nbody\n#endif", H H, 2},
    {"#pragma once\nbody", H "#include \"./h.h\"\n", 1},
    {"#if A\n#pragma once\n#endif\nbody", H H, 2},
    /* The first include may be skipped, since the macro round it may be defined already. */
    {GUARDED, "#if A\n#define G\n#endif\n#ifndef G\n#define G\n" H "#endif\n" H, 2},
    {GUARDED, "#ifndef OPTION\n#define OPTION\n" H "#endif\n" H, 2},
    {GUARDED, "#ifndef M_PI\n#define M_PI 3.14\n" H "#endif\n" H, 2},
    {GUARDED, "#ifndef cl_khr_fp64\n" H "#endif\n" H, 2},
};

START_TEST(a_header_is_left_out_only_where_it_would_add_nothing)
{
    save("h.h", inclusions[_i].header);
    ASSERT_OK(source_from_string(inclusions[_i].program, "-DOPTION", &source));
    ck_assert_int_eq(copies_of("body"), inclusions[_i].copies);
}

START_TEST(a_missing_header_fails_only_where_it_is_reached)
{
    ASSERT_OK(source_from_string("#if A\n#include <sys//no.h>\n#endif", nullptr, &source));
    ck_assert_int_eq(copies_of("#if A\n#error cannot include <sys//no.h>: file not found"), 1);
    ck_assert(!source.incomplete);
}

START_TEST(the_name_of_a_missing_header_opens_no_comment)
{
    ASSERT_OK(source_from_string("#if A\n#include <sys/*.h>\n#endif", nullptr, &source));
    ck_assert_int_eq(copies_of("#error cannot include <sys/?.h>"), 1);
    ck_assert_int_eq(copies_of("/*"), 0);
}

START_TEST(guards_end_a_cycle)
{
    save("a.h", "#ifndef A\n#define A\n#include \"b.h\"\nalpha\n#endif");
    save("b.h", "#pragma once\n#include \"a.h\"\n#include \"b.h\"\nbeta");
    ASSERT_OK(source_from_file(_i ? "a.h" : "b.h", nullptr, &source));
    ck_assert_int_eq(copies_of("alpha"), 1);
    ck_assert_int_eq(copies_of("beta"), 1);
    ck_assert_int_eq(copies_of("#error"), 0);
    ck_assert_int_eq(strncmp(source.text, "#line 1 ", 8), 0);
}

START_TEST(an_unguarded_cycle_becomes_an_error)
{
    save("a.h", "alpha\n#include \"b.h\"");
    save("b.h", _i ? "#if B\n#include \"a.h\"\n#endif" : "#include \"a.h\"");
    ASSERT_OK(source_from_file("a.h", nullptr, &source));
    ck_assert_int_eq(copies_of("#error cannot include \"a.h\": it includes itself"), 1);
    ck_assert_int_eq(copies_of("alpha"), _i ? SOURCE_MAX_REENTRY : 1);
}

/* In these, @ stands for a header's number. */
static const struct style {
    const char *before, *include, *after;
} styles[] = {
    {"#ifndef H@\n#define H@\n", "#include \"@.h\"\n", "#endif\n"},
    {"#pragma once\n", "#include \"@.h\"\n", ""},
    {"#ifndef H@\n#define H@\n#pragma once\n", "#include \"@.h\"\n", "#endif\n"},
    {"#ifndef H@\n#define H@\n#if A\n#pragma once\n#endif\n", "#include \"@.h\"\n", "#endif\n"},
    {"#ifndef H@\n#define H@\n", "#ifndef H@\n#include \"@.h\"\n#endif\n", "#endif\n"},
    {"#ifndef H@\n", "#include \"@.h\"\n", "#define H@\n#endif\n"},
    {"", "#include \"@.h\"\n", ""},
};
enum { UNGUARDED = COUNT_OF(styles) - 1, SHARED_HEADERS = 40 };

static void add_numbered(struct text *text, const char *pattern, int number)
{
    for (; *pattern; pattern++) {
        if (*pattern == '@')
            text_format(text, "%d", number);
        else
            text_append(text, pattern, 1);
    }
}

/* Each header includes all those below it. */
static void save_shared_headers(const struct style *style)
{
    for (int i = 0; i <= SHARED_HEADERS; i++) {
        struct text text = {};
        add_numbered(&text, style->before, i);
        for (int below = i - 1; below >= 0; below--)
            add_numbered(&text, style->include, below);
        text_format(&text, "body\n");
        add_numbered(&text, style->after, i);
        save_header(i, &text);
    }
}

START_TEST(widely_shared_headers_appear_once)
{
    save_shared_headers(&styles[_i]);
    ASSERT_OK(source_from_file("40.h", nullptr, &source));
    ck_assert_int_eq(copies_of("body"), SHARED_HEADERS + 1);
}

START_TEST(exponential_text_is_refused)
{
    save_shared_headers(&styles[UNGUARDED]);
    ck_assert_int_eq(source_from_file("40.h", nullptr, &source), CLDAG_ERROR_BUILD);
    ASSERT_ERROR_SAYS("40.h passes the limit of 64 MiB or 100000 includes");
}

START_TEST(includes_nest_up_to_the_limit)
{
    save("0.h", "bottom");
    for (int i = 1; i <= SOURCE_MAX_DEPTH + 1; i++) {
        struct text text = {};
        text_format(&text, "#include \"%d.h\"", i - 1);
        save_header(i, &text);
    }
    ck_assert_int_eq(source_from_file("201.h", nullptr, &source), CLDAG_ERROR_BUILD);
    ASSERT_ERROR_SAYS("1.h:1: includes nest deeper than the limit of 200");
    ASSERT_OK(source_from_file("200.h", nullptr, &source));
    ck_assert_int_eq(copies_of("bottom"), 1);
}

static cldag_status include_often(size_t times, const char *header)
{
    struct text text = {};
    char *program;
    save("h.h", header);
    for (size_t i = 0; i < times; i++)
        text_format(&text, "#include \"h.h\"\n");
    ASSERT_OK(text_finish(&text, &program));
    const cldag_status status = source_from_string(program, nullptr, &source);
    free(program);
    return status;
}

START_TEST(includes_are_counted_up_to_the_limit)
{
    ck_assert_int_eq(include_often(SOURCE_MAX_INCLUDES + 1, "#pragma once\nx"), CLDAG_ERROR_BUILD);
    ASSERT_ERROR_SAYS("100000 includes");
    ASSERT_OK(include_often(SOURCE_MAX_INCLUDES, "#pragma once\nx"));
}

/* The lines that say where the text comes from count too. */
START_TEST(text_grows_up_to_the_limit)
{
    static char header[(SOURCE_MAX_BYTES >> 6) - 64];
    memset(header, '/', sizeof header - 1);
    ck_assert_int_eq(include_often(65, header), CLDAG_ERROR_BUILD);
    ASSERT_ERROR_SAYS("the limit of 64 MiB");
    ASSERT_OK(include_often(64, header));
}

START_TEST(the_driver_gets_the_folders_when_it_must_look_itself)
{
    save("d/k.cl", _i ? "#include NAME" : "#if __has_include(<h.h>)\n#endif");
    ASSERT_OK(source_from_file("d/k.cl", "-Iinc -w -I 'my inc'", &source));
    ck_assert(source.incomplete);
    ck_assert_str_eq(source.options, "-w -I d/ -I inc -I \"my inc\"");
}

Suite *test_suite(void)
{
    Suite *const suite = suite_create("source includes");
    TCase *const tests = tcase_create("includes");
    scratch_use(tests);
    tcase_add_checked_fixture(tests, nullptr, free_source);
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, the_nearest_header_wins, 0, 4);
    tcase_add_test(tests, a_string_looks_in_the_working_folder_and_angles_do_not);
    tcase_add_test(tests, a_change_in_a_nested_header_changes_the_text);
    tcase_add_loop_test(tests, a_header_is_left_out_only_where_it_would_add_nothing, 0,
                        COUNT_OF(inclusions));
    tcase_add_test(tests, a_missing_header_fails_only_where_it_is_reached);
    tcase_add_test(tests, the_name_of_a_missing_header_opens_no_comment);
    tcase_add_loop_test(tests, guards_end_a_cycle, 0, 2);
    tcase_add_loop_test(tests, an_unguarded_cycle_becomes_an_error, 0, 2);
    tcase_add_loop_test(tests, widely_shared_headers_appear_once, 0, UNGUARDED);
    tcase_add_test(tests, exponential_text_is_refused);
    tcase_add_test(tests, includes_nest_up_to_the_limit);
    tcase_add_test(tests, includes_are_counted_up_to_the_limit);
    tcase_add_test(tests, text_grows_up_to_the_limit);
    tcase_add_loop_test(tests, the_driver_gets_the_folders_when_it_must_look_itself, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
