/* A context's runs, which take turns in the order they were started. */
#ifndef CLDAG_API_QUEUE_H
#define CLDAG_API_QUEUE_H

#include "api/forecast.h"
#include "api/snapshot.h"

enum purpose { PURPOSE_RUN, PURPOSE_PLAN, PURPOSE_PREDICT };

struct request {
    enum purpose purpose;
    struct forecast forecast;
    cldag_graph *graph; /* a counted reference */
    struct snapshot snapshot;
    struct run_control control;
    bool is_started; /* by cldag_start, so that it is the coordinator's to run and to free */
    /* Why its graph cannot run, which other ranks must hear in its turn. */
    cldag_status refusal;
    char *reason;
    struct request *next;
};

/* Plans and runs a request whose turn it is. The caller holds the lock, which is let go meanwhile.
 */
cldag_status request_execute(struct request *request);

/* Cancels all runs and waits for their end. */
void queue_close(cldag_context *context);

#endif
