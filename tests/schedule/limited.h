/* Real devices with little memory, opened through the strict layer. */
#ifndef CLDAG_TESTS_SCHEDULE_LIMITED_H
#define CLDAG_TESTS_SCHEDULE_LIMITED_H

#include "apps/fixture.h"

/* A buffer of COUNT ints takes four times the limit. */
enum { LIMIT = 256 << 10, COUNT = LIMIT, GROUP = 64 };

/* See limited.c for its kernels. */
extern const char limited_source[];

/* With CLDAG_MEMORY_LIMIT at LIMIT, CLDAG_LINK=relay, and several devices always splitting. */
struct fixture limited_open(int devices);

/* Asserts that the limit was never passed, and that no OpenCL object is left. */
void limited_close(struct fixture fixture);

static inline int sample(size_t index)
{
    return (int)(index * 7919 % 1009);
}

/* A buffer that holds the first `count` samples, up to COUNT. */
cldag_buffer *new_samples(const struct fixture *fixture, size_t count);

/* Downloads up to COUNT ints by a graph of its own. They last until the next call. */
const int *read_ints(const struct fixture *fixture, cldag_buffer *buffer);

/* Asserts that each of `count` elements is its sample plus `offset`. */
void assert_samples(const struct fixture *fixture, cldag_buffer *buffer, size_t count, int offset);

#endif
