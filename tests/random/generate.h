/* Makes random cases. Each depends on its seed alone. */
#ifndef CLDAG_TESTS_RANDOM_GENERATE_H
#define CLDAG_TESTS_RANDOM_GENERATE_H

#include "random/case.h"

void generate_case(int seed, struct random_case *script);

/* Fills in a launch that has no race, given its `buffers`. */
void generate_launch(uint64_t *state, const struct random_case *script, struct case_launch *launch);

#endif
