/* The variables that a new context reads. An empty one counts as unset. */
#ifndef CLDAG_API_ENVIRONMENT_H
#define CLDAG_API_ENVIRONMENT_H

#include "opencl/driver.h"
#include "run/check/checker.h"

/* NULL if it is unset. */
const char *environment_devices(void);

cldag_status environment_split(enum split_mode *split);
cldag_status environment_merge(enum merge_mode *merge);
cldag_status environment_check(enum check_mode *check);
cldag_status environment_link(enum link_mode *link);

/* UINT64_MAX if it is unset. */
cldag_status environment_memory_limit(uint64_t *bytes);

struct report_request {
    const char *variable;
    bool is_wanted;
    const char *path; /* NULL for stderr */
};
cldag_status environment_report(cldag_report_kind kind, struct report_request *request);

#endif
