/* What the tests of whole applications share. Every context is opened through the strict layer. */
#ifndef CLDAG_TESTS_APPS_FIXTURE_H
#define CLDAG_TESTS_APPS_FIXTURE_H

#include "api/fixture.h"
#include "base/array.h"
#include "layer/layer.h"

#include <stdatomic.h>

/* PoCL compiles a kernel anew for each size, so most buffers have this one. */
enum { N = 96 };

/* One program for all tests, so that it is built once. See fixture.c for its kernels. */
extern const char apps_source[];

/* On that many logical devices, with CLDAG_LINK=relay and CLDAG_SPLIT=always. */
struct fixture apps_open(int devices);

/* Frees the context, and asserts that no OpenCL object is left. */
void apps_close(struct fixture fixture);

/* Tests in the first list run with an `_i` of 1 and of 3 devices, and those in the second once. */
#define TESTS(...) ((const TTest *const[]){__VA_ARGS__, nullptr})
Suite *apps_suite(const char *name, const TTest *const *whole_and_split, const TTest *const *once);

cldag_buffer *new_ints(const struct fixture *fixture, size_t count);

/* A buffer of N ints that holds 0, 1, 2 and so on, shared out evenly among the devices. */
cldag_buffer *new_ramp(const struct fixture *fixture);

/* Adds uploads that give each device an even share of a buffer of one dimension. */
void add_spread(cldag_graph *graph, size_t devices, cldag_buffer *buffer, const void *host,
                size_t count, size_t element_size);

/* Adds a kernel that adds a value to each of `count` ints. */
cldag_node *add_increase(const struct fixture *fixture, cldag_graph *graph, cldag_buffer *buffer,
                         size_t count, cldag_arg value);

/* These two use graphs of their own. The second asserts that element i of N is i + `offset`. */
int read_int(const struct fixture *fixture, cldag_buffer *buffer);
#define ASSERT_RAMP(fixture, buffer, offset) assert_ramp(fixture, buffer, offset, __LINE__)
void assert_ramp(const struct fixture *fixture, cldag_buffer *buffer, int offset, int line);

/* The bytes that the driver has been asked to read, write or copy so far. */
size_t bytes_moved(void);

/* Waits for another thread to raise `flag` to `value`. Gives false after half a minute. */
bool await(const atomic_int *flag, int value);

void pause_for(int milliseconds);

/* A host function that holds its run: it counts an arrival, and waits for as many passes. */
struct gate {
    atomic_int arrivals, passes;
};
int wait_at_gate(void *gate, void *const *arguments);

/* A host function that appends its first argument, an int, to a log. */
struct log {
    size_t count;
    int values[64];
};
int log_int(void *log, void *const *arguments);

#define ASSERT_LOG(log, ...)                                                                       \
    assert_log(&(log), (const int[]){__VA_ARGS__},                                                 \
               sizeof((const int[]){__VA_ARGS__}) / sizeof(int), __LINE__)
void assert_log(const struct log *log, const int *expected, size_t count, int line);

#endif
