/* Everything that runs a context's plans. It runs one at a time. */
#ifndef CLDAG_RUN_RUNNER_H
#define CLDAG_RUN_RUNNER_H

#include "plan/span.h"
#include "run/check/checker.h"
#include "run/copier.h"
#include "run/meter.h"
#include "run/network/network.h"
#include "run/residence.h"
#include "run/team.h"

#include <stdatomic.h>

struct runner {
    struct driver driver;
    struct team team;
    struct checker checker;
    struct network *network;      /* NULL without MPI */
    struct residence *residences; /* for each device, once it is open */
    struct copier *(
        *copiers)[LANES_PER_DEVICE - LANE_INBOUND]; /* likewise; made when first needed */
    uint64_t runs, bindings;

    /* What a plan's opaque handles stand for. */
    struct tenant *(*tenants_of)(void *buffer); /* one for each device */
    void (*blame_node)(const void *node);
};

/* `runner` starts as zeros. Afterwards the caller calls runner_close. */
void runner_init(struct runner *runner);

/* Opens the domains of runner->driver, whose devices are chosen. */
cldag_status runner_open(struct runner *runner);
void runner_close(struct runner *runner);

/* Whether this thread is in one of the user's functions, called by a run of `runner`. */
bool runner_is_calling(const struct runner *runner);

/* A plan with the memory and kernels that it needs. */
struct binding {
    const struct runner *runner;
    const struct plan *plan;
    uint64_t number; /* within the runner, from 1 */
    domain_set domains;
    bool *uses_lane;
    double commands, expected_commands; /* in a run: at most, and with typical while loops */
    struct bound_store *stores;
    /* For each domain, whose arguments were set last in this run. The next's are mostly the same.
     */
    struct last_batch {
        cl_kernel kernel;
        const struct instruction *launch;
    } *last_batches;
    struct allocation *windows; /* see run/view.h */
    struct bound_instruction {
        cl_kernel kernel; /* NULL for a native function, or members that must go one by one */
        bool is_wrapped, carries_size, needs_views;
        bool is_private;    /* its own kernel, whose arguments a run sets once */
        bool ends_lane;     /* it is the last there, and in no loop */
        bool waits_on_host; /* rather than by a wait list */
        bool reaches_out;   /* to a slab of another domain, which must have its memory first */
        bool may_be_checked;
    } *instructions;
};

/* Builds kernels and gets staging memory. A binding holds for good. On failure too, the caller
 * calls binding_free. */
cldag_status runner_bind(struct runner *runner, const struct plan *plan, struct binding *binding);
void binding_free(struct binding *binding);

/* Gets a domain's device memory, and changes no buffer's contents. That takes commands, so it is
 * part of the run, where a slow device holds up no other. */
cldag_status binding_allocate(struct runner *runner, const struct binding *binding,
                              uint32_t domain);

struct run_control {
    struct meter *meter;             /* or NULL */
    struct observer *observer;       /* or NULL */
    cldag_progress_function *report; /* or NULL */
    void *user;
    atomic_bool is_cancelled; /* any thread may set this */
    atomic_bool has_started;  /* some instruction was done or submitted */
    uint64_t commands_done;   /* set at the end */
};

/* Runs a plan to its end. Nothing is in flight afterwards, also on failure. */
cldag_status runner_replay(struct runner *runner, const struct binding *binding,
                           struct run_control *control);

#endif
