/* A context, a program and an empty graph, and the assertions that the API's tests share. */
#ifndef CLDAG_TESTS_API_FIXTURE_H
#define CLDAG_TESTS_API_FIXTURE_H

#include "support/device.h"
#include "support/suite.h"

struct fixture {
    cldag_context *context;
    cldag_program *program;
    cldag_graph *graph;
};

/* Takes over the context. */
struct fixture fixture_on(cldag_context *context, const char *source);

/* On that many logical devices, linked by wait lists, with CLDAG_SPLIT=always. */
struct fixture fixture_open(int devices, const char *source);

/* Adds a kernel of the fixture's program to its graph. */
#define ADD_KERNEL(fixture, ...) cldag_add_kernel((fixture).graph, (fixture).program, __VA_ARGS__)

/* Gives the fixture a new, empty graph. */
void fixture_renew(struct fixture *fixture);

/* Adds a download, runs the graph with success, and renews it. */
void fixture_read(struct fixture *fixture, cldag_buffer *buffer, void *host);

/* Asserts that the graph refuses to run with a message that has all the words, and renews it. */
#define ASSERT_REFUSED(fixture, status, ...)                                                       \
    assert_refused(fixture, status, (const char *const[]){__VA_ARGS__, nullptr}, __FILE__, __LINE__)
void assert_refused(struct fixture *fixture, cldag_status status, const char *const *words,
                    const char *file, int line);

/* Asserts `condition` for each `index` below `count`. Check records every assertion that passes,
 * which is too slow for large arrays. */
#define ASSERT_EACH(index, count, condition)                                                       \
    for (size_t index = 0; index < (size_t)(count); index++)                                       \
        if (!(condition))                                                                          \
    ck_abort_msg("%s fails at %zu", #condition, index)

/* A suite of one case. */
#define SUITE_OF(name, ...) suite_of(name, (const TTest *const[]){__VA_ARGS__, nullptr})
Suite *suite_of(const char *name, const TTest *const *tests);

#endif
