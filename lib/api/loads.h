#ifndef CLDAG_API_LOADS_H
#define CLDAG_API_LOADS_H

#include "api/handles.h"

/* Tells each of a plan's nodes where it runs. The caller holds the context's lock. */
cldag_status report_loads(const struct plan *plan, const struct machine *machine);

#endif
