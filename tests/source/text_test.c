/* Loading, options and logs: the text that a driver is handed, without a driver. */
#include "base/array.h"
#include "source/log.h"
#include "source/scratch.h"
#include "support/suite.h"

static struct source source;

static void free_source(void)
{
    source_free(&source);
}

/* Asserts where a compiler that counts the lines of the text is said to have found `word`. */
static void assert_origin(const char *word, const char *origin)
{
    const char *const found = strstr(source.text, word);
    ck_assert_msg(found, "%s is not in the text", word);
    int line = 1;
    for (const char *at = source.text; at < found; at++)
        line += *at == '\n';
    char log[32];
    char *translated;
    snprintf(log, sizeof log, "<kernel>:%d", line);
    ASSERT_OK(source_translate_log(&source, log, &translated));
    ck_assert_str_eq(translated, origin);
    free(translated);
}

static const char *const saved_forms[] = {
    "#define A \\\n 1\n\n// caf\xE9\n",
    "\xEF\xBB\xBF#define A \\\n 1\n\n// caf\xE9\n",
    "#define A \\\r\n 1\r\n\r\n// caf\xE9\r\n",
    "#define A \\\r 1\r\r// caf\xE9\r",
    "#define A \\\r\r\n 1\r\r\n\r\r\n// caf\xE9\r\r\n",
    "#define A \\\r\n 1\n\r// caf\xE9\n",
};

START_TEST(saved_forms_give_one_text)
{
    ASSERT_OK(source_from_string(saved_forms[_i], nullptr, &source));
    ck_assert_str_eq(source.text, "#line 1 \"<source>\"\n#define A \\\n 1\n\n// caf\xE9\n\n\n");
    free_source();
    save("h.h", saved_forms[_i]);
    ASSERT_OK(source_from_string("#include \"h.h\"", nullptr, &source));
    ck_assert(strstr(source.text, "\"h.h\"\n#define A \\\n 1\n\n// caf\xE9\n"));
}

START_TEST(no_break_spaces_in_code_become_blanks)
{
    ASSERT_OK(source_from_string("int\xC2\xA0x = f(\"\xC2\xA0\");", nullptr, &source));
    ck_assert(strstr(source.text, "int  x = f(\"\xC2\xA0\");"));
}

static const char *const abrupt_ends[] = {"", "int a;", "// note", "#define A \\", "// note \\ "};

START_TEST(a_header_without_a_last_newline_swallows_nothing)
{
    save("h.h", abrupt_ends[_i]);
    ASSERT_OK(source_from_string("#include \"h.h\"\nafter", nullptr, &source));
    assert_origin("after", "<source>:2");
    ck_assert_str_eq(strstr(source.text, "after"), "after\n\n");
}

START_TEST(files_that_are_not_text_are_refused)
{
    save_bytes("wide.cl", "\xFF\xFEk\0", 4);
    ck_assert_int_eq(source_from_file("wide.cl", nullptr, &source), CLDAG_ERROR_FILE);
    ASSERT_ERROR_SAYS("wide.cl is in UTF-16 or UTF-32; save it as UTF-8");
    save_bytes("nul.h", "int\0a;", 6);
    ck_assert_int_eq(source_from_string("\n#include \"nul.h\"", nullptr, &source),
                     CLDAG_ERROR_FILE);
    ASSERT_ERROR_SAYS("<source>:2: nul.h has a NUL byte at offset 3");
    ck_assert_int_eq(source_from_file(".", nullptr, &source), CLDAG_ERROR_FILE);
    ASSERT_ERROR_SAYS(". is a folder");
    ck_assert_int_eq(source_from_file("absent.cl", nullptr, &source), CLDAG_ERROR_FILE);
    ASSERT_ERROR_SAYS("cannot read \"absent.cl\"");
}

START_TEST(a_huge_file_is_refused)
{
    save("huge.cl", "");
    ck_assert_int_eq(truncate("huge.cl", (off_t)SOURCE_MAX_BYTES + 1), 0);
    ck_assert_int_eq(source_from_file("huge.cl", nullptr, &source), CLDAG_ERROR_FILE);
    ASSERT_ERROR_SAYS("huge.cl is larger than the limit of 64 MiB");
}

static const struct {
    const char *header, *message;
} left_open[] = {
    {"\n/* note", "h.h:2: this comment lacks its */"},
    {"\n#ifndef H\n#if 1\n#endif\n", "h.h:2: this #if lacks its #endif"},
    {"int a;\n#endif\n", "h.h:2: this #else, #elif or #endif has no #if"},
};

START_TEST(a_header_must_close_what_it_opens)
{
    save("h.h", left_open[_i].header);
    ck_assert_int_eq(source_from_string("#if 1\n#include \"h.h\"\n#endif", nullptr, &source),
                     CLDAG_ERROR_BUILD);
    ASSERT_ERROR_SAYS(left_open[_i].message);
}

static const struct {
    const char *header, *options;
} folders[] = {
    {"inc/h.h", "-DA=1 -I inc -w"},
    {"inc/h.h", "\t-Iinc/\n-DA=1  -w "},
    {"my inc/h.h", "-DA=1 -I \"my inc\" -w"},
    {"my inc/h.h", "-DA=1 -I\"my inc\" -w"},
    {"my inc/h.h", "-DA=1 -w -I'my inc'"},
    {"my inc/h.h", "-I my\\ inc -DA=1 -w"},
    {"o'neil/h.h", "-I o'neil -DA=1 -I o'brien -w"},
};

START_TEST(folders_are_taken_from_the_options)
{
    save(folders[_i].header, "found");
    ASSERT_OK(source_from_string("#include <h.h>", folders[_i].options, &source));
    ck_assert(strstr(source.text, "\nfound\n"));
    ck_assert_str_eq(source.options, "-DA=1 -w");
    ck_assert(!source.incomplete);
}

START_TEST(other_options_stay_as_written)
{
    ASSERT_OK(source_from_string("", "-D NOTE=\"a  -I b\" -D Q='\"' -I inc", &source));
    ck_assert_str_eq(source.options, "-D NOTE=\"a  -I b\" -D Q='\"'");
}

START_TEST(a_broken_folder_option_is_refused)
{
    ck_assert_int_eq(source_from_string("", "-w -I ", &source), CLDAG_ERROR_ARGUMENT);
    ASSERT_ERROR_SAYS("put a folder after it");
    ck_assert_int_eq(source_from_string("", "-I \"my inc", &source), CLDAG_ERROR_ARGUMENT);
    ASSERT_ERROR_SAYS("closing quote");
}

START_TEST(lines_keep_their_origin)
{
    save("d/k.cl", "first\n"
                   "#if A\n"
                   "/* a\n */ # include /* b */ \"h.h\" /* c\n */\n"
                   "second\n"
                   "#else\n"
                   "third\n"
                   "#endif\n"
                   "#line 70 \"made.py\"\n"
                   "#inc\\\nlude \"h.h\"\n"
                   "fourth\n");
    save("d/h.h", "#pragma once\n\ninner");
    ASSERT_OK(source_from_file("d/k.cl", nullptr, &source));
    ck_assert_str_eq(source.name, "d/k.cl");
    assert_origin("first", "d/k.cl:1");
    assert_origin("inner", "d/h.h:3");
    assert_origin("second", "d/k.cl:6");
    assert_origin("third", "d/k.cl:8");
    assert_origin("fourth", "made.py:72");
    ck_assert(strstr(source.text, "#else\n#line 8 \"d/k.cl\"\n"));
    ck_assert(strstr(source.text, "#endif\n#line 10 \"d/k.cl\"\n"));
}

START_TEST(any_path_can_be_an_origin)
{
    save("a\"b\\1?\n\xE9.cl", "word");
    ASSERT_OK(source_from_file("a\"b\\1?\n\xE9.cl", nullptr, &source));
    ck_assert_str_eq(source.text, "#line 1 \"a\\042b\\1341\\077\\012\\351.cl\"\nword\n\n");
    assert_origin("word", "a\"b\\1?\n\xE9.cl:1");
}

static const struct {
    const char *file, *log, *translated;
} logs[] = {
    {"k.cl", "<kernel>:3:7: error\n<kernel>:2:1: note", "k.cl:2:7: error\nk.cl:1:1: note"},
    {"k.cl", "<kernel>:1:1 <kernel>:99:1 <kernel>: 2", "<kernel>:1:1 <kernel>:99:1 <kernel>: 2"},
    {"k.cl", "input.cl:3:7: error\nd/input.cl:3:7", "k.cl:2:7: error\nd/input.cl:3:7"},
    {"input.cl", "input.cl:2:7: error", "input.cl:2:7: error"},
    {"k.cl", "", ""},
};

START_TEST(logs_change_only_in_their_places)
{
    char *translated;
    save(logs[_i].file, "one\ntwo\n");
    ASSERT_OK(source_from_file(logs[_i].file, nullptr, &source));
    ASSERT_OK(source_translate_log(&source, logs[_i].log, &translated));
    ck_assert_str_eq(translated, logs[_i].translated);
    free(translated);
}

Suite *test_suite(void)
{
    Suite *const suite = suite_create("source text");
    TCase *const tests = tcase_create("text");
    scratch_use(tests);
    tcase_add_checked_fixture(tests, nullptr, free_source);
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, saved_forms_give_one_text, 0, COUNT_OF(saved_forms));
    tcase_add_loop_test(tests, a_header_without_a_last_newline_swallows_nothing, 0,
                        COUNT_OF(abrupt_ends));
    tcase_add_test(tests, no_break_spaces_in_code_become_blanks);
    tcase_add_test(tests, files_that_are_not_text_are_refused);
    tcase_add_test(tests, a_huge_file_is_refused);
    tcase_add_loop_test(tests, a_header_must_close_what_it_opens, 0, COUNT_OF(left_open));
    tcase_add_loop_test(tests, folders_are_taken_from_the_options, 0, COUNT_OF(folders));
    tcase_add_test(tests, other_options_stay_as_written);
    tcase_add_test(tests, a_broken_folder_option_is_refused);
    tcase_add_test(tests, lines_keep_their_origin);
    tcase_add_test(tests, any_path_can_be_an_origin);
    tcase_add_loop_test(tests, logs_change_only_in_their_places, 0, COUNT_OF(logs));
    suite_add_tcase(suite, tests);
    return suite;
}
