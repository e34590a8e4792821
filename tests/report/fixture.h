/* What the tests of reports share. Each test has a working folder of its own. */
#ifndef CLDAG_TESTS_REPORT_FIXTURE_H
#define CLDAG_TESTS_REPORT_FIXTURE_H

#include "apps/fixture.h"

#include <jansson.h>

/* The tests of `twice` run with an `_i` of 0 and of 1. */
Suite *report_suite(const char *name, const TTest *const *once, const TTest *const *twice);

/* Runs the fixture's graph under a report of its own. */
void report_run(const struct fixture *fixture, cldag_report_kind kind, const char *path);

cldag_node *named(cldag_node *node, const char *name);
cldag_buffer *new_named(const struct fixture *fixture, const char *name, size_t count);
cldag_node *add_rotation(const struct fixture *fixture, cldag_graph *graph, cldag_buffer *from,
                         cldag_buffer *to);

/* Adds "upload u", then `times` times "left" from u to v and "again" back, then "download u". */
void add_ring(const struct fixture *fixture, size_t times);

/* A host function that returns its `user`. */
int answer(void *user, void *const *arguments);

/* These results last until the next call of any of them. */
const char *file_text(const char *path);
/* What a program prints. It must succeed, and say nothing on stderr. */
#define OUTPUT_OF(...) output_of((const char *const[]){__VA_ARGS__, nullptr})
const char *output_of(const char *const *command);
/* The string value of an XPath expression, by xmllint. */
const char *xpath(const char *path, const char *expression);

/* The caller releases these. The second is Graphviz's layout of a file. */
json_t *load_json(const char *path);
json_t *load_dot(const char *path);

/* "" if there is none. */
const char *json_text(const json_t *object, const char *key);

/* The pattern is an extended regular expression, in which ^ and $ match at each line. */
bool matches(const char *text, const char *pattern);
#define ASSERT_MATCHES(text, pattern)                                                              \
    ck_assert_msg(matches(text, pattern), "no \"%s\" in:\n%.3000s", pattern, text)
#define ASSERT_LACKS(text, pattern)                                                                \
    ck_assert_msg(!matches(text, pattern), "\"%s\" is in:\n%.3000s", pattern, text)

#endif
