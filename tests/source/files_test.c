/* Kernel files as people save them, built and run through the public API. */
#include "base/array.h"
#include "source/scratch.h"
#include "support/device.h"
#include "support/suite.h"

#define KERNEL(value)                                                                              \
    "kernel void k(global int *out) { int x = get_global_id(0); out[x] = " value "; }"
#define FOLDER "my caf\xC3\xA9/"

enum { LENGTH = 8 };

static cldag_context *context;

static void open_context(void)
{
    context = test_context(1, "auto", "auto");
}

static void close_context(void)
{
    cldag_context_free(context);
}

static void assert_triples_and_adds_one(cldag_program *program)
{
    int values[LENGTH] = {};
    cldag_buffer *const out = cldag_buffer_new(context, CLDAG_INT, CLDAG_SHAPE(LENGTH));
    cldag_graph *const graph = cldag_graph_new(context);
    cldag_add_kernel(graph, program, "k", CLDAG_RANGE(LENGTH), cldag_out(out, "[x]"));
    cldag_add_download(graph, out, values);
    ASSERT_OK(cldag_run(graph));
    for (int x = 0; x < LENGTH; x++)
        ck_assert_int_eq(values[x], 3 * x + 1);
}

static const struct form {
    const char *start, *newline, *end;
} forms[] = {
    {"", "\n", "\n"},
    {"\xEF\xBB\xBF", "\n", "\n"},
    {"", "\r\n", "\r\n"},
    {"", "\r", "\r"},
    {"", "\n", ""},
    {"/* caf\xE9 */", "\n", " // na\xEFve"},
    {"\xEF\xBB\xBF", "\r\n", "\r\n#define LAST \\"},
};

static void save_in_form(const char *path, const char *text, const struct form *form)
{
    FILE *const file = fopen(path, "wb");
    ck_assert_ptr_nonnull(file);
    fputs(form->start, file);
    for (; *text; text++) {
        if (*text == '\n')
            fputs(form->newline, file);
        else
            fputc(*text, file);
    }
    fputs(form->end, file);
    ck_assert_int_eq(fclose(file), 0);
}

START_TEST(saved_forms_compute_alike_and_keep_their_lines)
{
    save_in_form("h.h",
                 "#define TRIPLE(x) \\\n"
                 "    (3 * (x))\n"
                 "#ifdef BREAK\n"
                 "constant int a = wrong_in_header;\n"
                 "#endif",
                 &forms[_i]);
    save_in_form("k.cl",
                 "#include \"h.h\"\n"
                 "#define ONE \\\n"
                 "    1\n"
                 "#ifdef BREAK\n"
                 "constant int b = wrong_in_file;\n"
                 "#endif\n" KERNEL("TRIPLE(x) + ONE"),
                 &forms[_i]);
    assert_triples_and_adds_one(cldag_program_from_file(context, "k.cl", nullptr));
    ck_assert_ptr_null(cldag_program_from_file(context, "k.cl", "-DBREAK"));
    ASSERT_ERROR_SAYS("h.h:4:");
    ASSERT_ERROR_SAYS("k.cl:5:");
}

START_TEST(folders_may_have_spaces_and_accents)
{
    save(FOLDER "k.cl", "#include \"h.h\"\n#include <one.h>\n" KERNEL("THREE * x + ONE"));
    save(FOLDER "h.h", "#define THREE 3");
    save(FOLDER "more headers/one.h", "#define ONE 1");
    ck_assert(mkdir("elsewhere", 0700) == 0 && chdir("elsewhere") == 0);
    assert_triples_and_adds_one(
        cldag_program_from_file(context, "../" FOLDER "k.cl", "-I \"../" FOLDER "more headers\""));
    ck_assert_ptr_null(cldag_program_from_file(context, "../" FOLDER "k.cl", nullptr));
    ASSERT_ERROR_SAYS("../" FOLDER "k.cl:2:");
    ASSERT_ERROR_SAYS("cannot include <one.h>");
}

START_TEST(lines_are_right_after_a_skipped_include)
{
    save("h.h", "\n\n\n\n\n\n\n\n");
    save("k.cl", "#if 0\n#include \"h.h\"\n#include <absent.h>\n#else\n"
                 "constant int a = wrong;\n#endif\n"
                 "#if 0\n#include \"h.h\"\n#endif\n"
                 "constant int b = wrong_too;\n");
    ck_assert_ptr_null(cldag_program_from_file(context, "k.cl", nullptr));
    ASSERT_ERROR_SAYS("k.cl:5:");
    ASSERT_ERROR_SAYS("k.cl:10:");
}

START_TEST(headers_work_as_in_c)
{
    save("a.h", "#ifndef A_H\n#define A_H\n#include \"b.h\"\nconstant int three = 3;\n#endif");
    save("b.h", "#pragma once\n#include \"a.h\"\nconstant int one = 1;");
    save("list.h", "X(zero) X(unit)");
    save("k.cl", "#ifdef T\n"
                 "T NAME(T x) { return x; }\n"
                 "#else\n"
                 "#if 0\n#include \"b.h\"\n#endif\n"
                 "#include \"a.h\"\n#include \"b.h\"\n"
                 "#define X(name) name,\nenum {\n#include \"list.h\"\n};\n#undef X\n"
                 "#define X(name) + name\nconstant int sum = 0\n#include \"list.h\"\n;\n"
                 "#define T int\n#define NAME same\n#include \"k.cl\"\n"
                 "#define VALUE three * same(x) + one * sum\n"
                 "#include \"kernel.h\"\n#endif");
    save("kernel.h", KERNEL("VALUE"));
    assert_triples_and_adds_one(cldag_program_from_file(context, "k.cl", nullptr));
}

START_TEST(a_computed_include_is_found)
{
    save("d/k.cl", "#define NEAR \"h.h\"\n#include NEAR\n#include FAR\n" KERNEL("THREE * x + ONE"));
    save("d/h.h", "#define THREE 3\n");
    save("inc/one.h", "#define ONE 1\n");
    assert_triples_and_adds_one(cldag_program_from_file(context, "d/k.cl", "-Iinc -DFAR=<one.h>"));
}

START_TEST(an_unguarded_cycle_is_a_build_error)
{
    save("k.cl", "#include \"h.h\"\n" KERNEL("1"));
    save("h.h", "\n#include \"k.cl\"");
    ck_assert_ptr_null(cldag_program_from_file(context, "k.cl", nullptr));
    ASSERT_ERROR_SAYS("h.h:2:");
    ASSERT_ERROR_SAYS("includes itself");
}

START_TEST(a_changed_nested_header_runs_its_new_code)
{
    save("k.cl", "#include \"outer.h\"\n" KERNEL("N * x + 1"));
    save("outer.h", "#include \"inner.h\"");
    save("inner.h", "#define N 2");
    ck_assert_ptr_nonnull(cldag_program_from_file(context, "k.cl", nullptr));
    save("inner.h", "#define N 3");
    assert_triples_and_adds_one(cldag_program_from_file(context, "k.cl", nullptr));
}

Suite *test_suite(void)
{
    Suite *const suite = suite_create("kernel files");
    TCase *const tests = tcase_create("files");
    scratch_use(tests);
    tcase_add_checked_fixture(tests, open_context, close_context);
    tcase_set_timeout(tests, 120);
    tcase_add_loop_test(tests, saved_forms_compute_alike_and_keep_their_lines, 0, COUNT_OF(forms));
    tcase_add_test(tests, folders_may_have_spaces_and_accents);
    tcase_add_test(tests, lines_are_right_after_a_skipped_include);
    tcase_add_test(tests, headers_work_as_in_c);
    tcase_add_test(tests, a_computed_include_is_found);
    tcase_add_test(tests, an_unguarded_cycle_is_a_build_error);
    tcase_add_test(tests, a_changed_nested_header_runs_its_new_code);
    suite_add_tcase(suite, tests);
    return suite;
}
