/* After a run fails part way, what it writes is in doubt, and may not be read until written anew.
 */
#ifndef CLDAG_API_DOUBT_H
#define CLDAG_API_DOUBT_H

#include "api/handles.h"

/* Keeps the last error. */
void doubt_writes(const struct plan *plan);

/* Refuses a plan that reads an element in doubt. Otherwise sets `after` to NULL if none of its
 * buffers is in doubt, or to a map for each of what will still be so once it has run. On failure
 * too, the caller frees that with plan_maps_free. */
cldag_status doubt_check(const struct plan *plan, struct region_map **after);

#endif
