#ifndef CLDAG_TESTS_RANDOM_SHRINK_H
#define CLDAG_TESTS_RANDOM_SHRINK_H

#include "machine/machine.h"
#include "random/case.h"

/* Allocations are rounded, and some hold partial results, so no device gets less than this. */
enum { SPARE_BYTES = 1024 };

/* These two scale a machine down to a case, by its seed, so that its transfers are cut and staged,
 * or its buffers paged. */
void shrink_blocks(struct machine *machine, const struct random_case *script);
void shrink_memory(struct machine *machine, const struct random_case *script);

#endif
