/* Draws random cases whose kernels have no races, and whose results have no NaN. */
#ifndef CLDAG_TESTS_RANDOM_GENERATE_H
#define CLDAG_TESTS_RANDOM_GENERATE_H

#include "random/case.h"

void generate_case(int seed, bool is_mergeable, struct random_case *script);

#endif
