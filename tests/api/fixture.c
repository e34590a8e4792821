#include "api/fixture.h"

struct fixture fixture_on(cldag_context *context, const char *source)
{
    cldag_program *const program = cldag_program_from_source(context, source, nullptr);
    ck_assert_msg(program, "%.2000s", cldag_last_error());
    return (struct fixture){context, program, cldag_graph_new(context)};
}

struct fixture fixture_open(int devices, const char *source)
{
    return fixture_on(test_context(devices, "auto", "always"), source);
}

void fixture_renew(struct fixture *fixture)
{
    cldag_graph_free(fixture->graph);
    fixture->graph = cldag_graph_new(fixture->context);
}

void fixture_read(struct fixture *fixture, cldag_buffer *buffer, void *host)
{
    cldag_add_download(fixture->graph, buffer, host);
    ASSERT_OK(cldag_run(fixture->graph));
    fixture_renew(fixture);
}

void assert_refused(struct fixture *fixture, cldag_status status, const char *const *words,
                    const char *file, int line)
{
    const cldag_status actual = cldag_run(fixture->graph);
    ck_assert_msg(actual == status, "%s:%d: the status is %d, not %d; the last error is \"%s\"",
                  file, line, actual, status, cldag_last_error());
    for (; *words; words++)
        assert_error_says(*words, file, line);
    fixture_renew(fixture);
}

Suite *suite_of(const char *name, const TTest *const *tests)
{
    Suite *const suite = suite_create(name);
    TCase *const all = tcase_create(name);
    for (; *tests; tests++)
        tcase_add_test(all, *tests);
    suite_add_tcase(suite, all);
    return suite;
}
