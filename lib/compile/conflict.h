/* Where an access lands, so that two conflict only if they overlap in one store and one writes. */
#ifndef CLDAG_COMPILE_CONFLICT_H
#define CLDAG_COMPILE_CONFLICT_H

#include "plan/plan.h"

/* Changes its store and box to: elements; bytes, for a window or for host arrays that overlap
 * askew; or a point, for a store that is used as a whole. */
void locate_access(const struct plan *plan, struct access *access);

#endif
