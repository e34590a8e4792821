/* The serial reading of a case: its nodes one by one, on plain arrays. */
#ifndef CLDAG_TESTS_RANDOM_MODEL_H
#define CLDAG_TESTS_RANDOM_MODEL_H

#include "random/case.h"

/* What happened in a case's runs. */
enum event {
    EVENT_NO_ITERATION = 1 << 0, /* these three are of while loops that allow several */
    EVENT_STOPPED = 1 << 1,
    EVENT_LIMIT = 1 << 2, /* while the condition still held */
    EVENT_ELSE = 1 << 3,
    EVENT_THEN_FLIPS = 1 << 4,    /* it made the condition fail, and there is an else */
    EVENT_OUTER_INDEX = 1 << 5,   /* past its first iteration */
    EVENT_ORDER_MATTERS = 1 << 6, /* a sum of floats from left to right would differ */
    EVENT_DOT = 1 << 7,
    EVENT_REBOUND = 1 << 8,
    EVENT_TEST_OF_UPLOAD = 1 << 9, /* these four say what last changed a tested value */
    EVENT_TEST_OF_KERNEL = 1 << 10,
    EVENT_TEST_OF_HOST = 1 << 11,
    EVENT_TEST_OF_REDUCTION = 1 << 12,
    EVENT_NAN = 1 << 13
};

struct model {
    const struct random_case *script;
    unsigned char *host;
    unsigned char *buffers[CASE_BUFFERS];
    unsigned char variables[CASE_VARIABLES][LARGEST_ELEMENT];
    unsigned calls; /* a hash of the host functions that were called, in order */
    int node_counts[CASE_GRAPHS];
    int host_offsets[CASE_GRAPHS][CASE_NODES];
    int iterations[CASE_GRAPHS][CASE_NODES]; /* of whiles and ifs, when last reached */
    int indices[CASE_GRAPHS];                /* of the loop over each body; 0 outside it */
    unsigned writers[CASE_SCALARS];          /* the event that a test of each would be */
    unsigned events;
};

struct model model_open(const struct random_case *script);
void model_step(struct model *model, const struct step *step);
void model_close(struct model *model);

/* Plays a whole case. */
unsigned model_events(const struct random_case *script);

/* The pairwise tree over the elements in order, padded with the identity. */
void model_reduce(struct model *model, const struct case_reduction *reduction);

#endif
