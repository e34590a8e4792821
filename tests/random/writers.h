/* Questions about what a launch writes, answered by going through its items. */
#ifndef CLDAG_TESTS_RANDOM_WRITERS_H
#define CLDAG_TESTS_RANDOM_WRITERS_H

#include "random/case.h"

bool has_one_writer_each(const struct random_case *script, const struct case_launch *launch);

/* Whether an operand is only written, and all over a footprint that plainly has no gaps. */
bool can_overwrite(const struct random_case *script, const struct case_launch *launch, int index);

#endif
