/* Runs a test on each arrangement of devices that suits it, always through the strict layer. */
#ifndef CLDAG_TESTS_FIELD_RIG_H
#define CLDAG_TESTS_FIELD_RIG_H

#include "layer/layer.h"
#include "support/suite.h"

/* What a test can ask of an arrangement. */
enum rig_trait {
    RIG_ANY = 0,
    RIG_SEVERAL = 1 << 0,      /* two or more logical devices */
    RIG_POCL = 1 << 1,         /* two of PoCL's, whatever the test device is */
    RIG_TWO_CONTEXTS = 1 << 2, /* the layer's devices 0 and 1 are cldag's */
    RIG_USER_EVENTS = 1 << 3,  /* the driver can wait for them */
    RIG_SAMPLE = 1 << 4,       /* one of a few, for tests that are slow */
    RIG_THREADLESS = 1 << 5,   /* the driver runs each command as it is enqueued, which is cheap */
    RIG_UP_TO_FIVE = 1 << 6    /* else it has at most three devices, since each costs builds */
};

struct rig {
    cldag_context *context;
    size_t devices;
    cldag_graph *graph;
};

/* Adds a test once for each arrangement that has all the traits. Its `_i` says which. */
void rig_add_test(Suite *suite, const TTest *test, unsigned traits);

/* Opens an arrangement with CLDAG_SPLIT=always, and gives it an empty graph. */
struct rig rig_open(int arrangement);

/* Frees the context, and asserts that no OpenCL object is left. */
void rig_close(struct rig rig);

/* Asserts that two arrays of 4-byte elements have the same bits, and says where they differ. */
#define ASSERT_SAME_WORDS(actual, expected, count)                                                 \
    assert_same_words(actual, expected, count, __LINE__)
void assert_same_words(const void *actual, const void *expected, size_t count, int line);

#endif
