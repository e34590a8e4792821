/* What the tests of the cache share. Each test has an empty folder to work in, and the layer. */
#ifndef CLDAG_TESTS_CACHE_FIXTURE_H
#define CLDAG_TESTS_CACHE_FIXTURE_H

#include "layer/layer.h"
#include "support/suite.h"

/* CLDAG_CACHE, within the working folder. */
#define FOLDER "cache"

/* A kernel `fill` that writes VALUE plus its id. */
#define FILL                                                                                       \
    "kernel void fill(global int *out) { out[get_global_id(0)] = VALUE + get_global_id(0); }\n"

/* Source builds after which a program of one kernel is stored, on any driver. */
enum { WARMING_BUILDS = 2 };

TCase *add_cache_tests(Suite *suite);

cldag_context *open_one_device(void);

/* Runs `fill`, checks what it wrote, and frees the program. Gives the number of devices used. */
size_t assert_fills(cldag_context *context, cldag_program *program, int value);

/* Builds FILL and checks it. Says whether that took no source build. */
bool fill_is_hit(cldag_context *context, int value);

/* Builds FILL until it is stored, and asserts that. */
void warm_fill(cldag_context *context, int value);

/* A context stores them once a second, so whether it has depends on the machine's speed. The two
 * functions below leave their file out. */
bool costs_are_stored(void);

size_t count_files(const char *pattern);

/* The path of the only file in FOLDER. Valid until the next call. */
const char *only_entry(void);

#endif
