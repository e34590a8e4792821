/* A context's open reports: those that variables asked for, and those that calls began. */
#ifndef CLDAG_API_REPORTS_H
#define CLDAG_API_REPORTS_H

#include "api/handles.h"
#include "report/report.h"

/* Opens those of the variables, for a context that has its devices. */
cldag_status reports_open(cldag_context *context);

/* Writes and frees them all, once the context has no runs left. */
void reports_close(cldag_context *context);

/* What the reports want to know of one request. With no report open, these functions do nothing.
 * The caller holds the context's lock for each. */
struct watch {
    cldag_context *context;
    uint64_t reports_made; /* those that are begun later miss the run */
    int64_t began;
    struct recording *recording; /* or NULL */
};

/* Before planning. */
struct watch watch_begin(cldag_context *context);

/* After it. Unless `control` is NULL, the plan is about to run, and may be given an observer. */
cldag_status watch_plan(struct watch *watch, const struct planned_graph *graph,
                        struct run_control *control);

/* Gives the request's status, or if that is CLDAG_OK, any failure to record the run. */
cldag_status watch_end(struct watch *watch, cldag_status status);

#endif
