/* The serial reading of a case: its nodes one by one, on plain arrays. */
#ifndef CLDAG_TESTS_RANDOM_MODEL_H
#define CLDAG_TESTS_RANDOM_MODEL_H

#include "random/case.h"

struct model {
    const struct random_case *script;
    unsigned char *host;
    unsigned char *buffers[CASE_BUFFERS];
    int node_counts[CASE_GRAPHS];
};

struct model model_open(const struct random_case *script);
void model_step(struct model *model, const struct step *step);
void model_close(struct model *model);

#endif
