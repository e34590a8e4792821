/* Everything that runs a context's plans. It runs one at a time. */
#ifndef CLDAG_RUN_RUNNER_H
#define CLDAG_RUN_RUNNER_H

#include "opencl/memory.h"
#include "plan/plan.h"
#include "run/team.h"

#include <stdatomic.h>

typedef ARRAY(struct allocation *) allocation_pool;

struct runner {
    struct driver driver;
    struct team team;
    /* Plans share these, since they hold nothing between runs. */
    allocation_pool scratch[DEVICE_LIMIT], staging[DEVICE_LIMIT];

    /* What a plan's opaque handles stand for. */
    struct allocation *(*slabs_of)(void *buffer); /* one for each device */
    void (*blame_node)(const void *node);
};

/* Opens the domains of runner->driver, whose devices are chosen. Whether or not it was called or
 * failed, the caller calls runner_close. */
cldag_status runner_open(struct runner *runner);
void runner_close(struct runner *runner);

/* Whether this thread is in one of the user's functions, called by a run of `runner`. */
bool runner_is_calling(const struct runner *runner);

/* A plan with the memory and kernels that it needs. */
struct binding {
    const struct plan *plan;
    domain_set domains;
    bool uses_lane[LANE_LIMIT];
    double commands;            /* in a run, at most */
    struct allocation **stores; /* NULL for the user's array */
    struct bound_instruction {
        cl_kernel kernel;
        bool is_wrapped, carries_size;
        bool is_private;    /* its own kernel, whose arguments a run sets once */
        bool ends_lane;     /* it is the last there, and in no loop */
        bool waits_on_host; /* rather than by a wait list */
    } * instructions;
};

/* Builds kernels and gets host memory. Allocations only grow, so a binding holds for good. On
 * failure too, the caller calls binding_free. */
cldag_status runner_bind(struct runner *runner, const struct plan *plan, struct binding *binding);
void binding_free(struct binding *binding);

/* Gets a domain's device memory, and changes no buffer's contents. That takes commands, so it is
 * part of the run, where a slow device holds up no other. */
cldag_status binding_allocate(struct runner *runner, const struct binding *binding,
                              uint32_t domain);

struct run_control {
    cldag_progress_function *report; /* or NULL */
    void *user;
    atomic_bool is_cancelled; /* any thread may set this */
    atomic_bool has_started;  /* some instruction was done or submitted */
};

/* Runs a plan to its end. Nothing is in flight afterwards, also on failure. */
cldag_status runner_replay(struct runner *runner, const struct binding *binding,
                           struct run_control *control);

#endif
