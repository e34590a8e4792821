/* Everything that runs a context's plans. It runs one at a time. */
#ifndef CLDAG_RUN_RUNNER_H
#define CLDAG_RUN_RUNNER_H

#include "opencl/memory.h"
#include "plan/plan.h"
#include "run/team.h"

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

/* `runner` starts as zeros. On failure too, the caller calls runner_close. */
cldag_status runner_open(struct runner *runner, const char *selector, enum link_mode link);
void runner_close(struct runner *runner);

/* A plan with the memory and kernels that it needs. */
struct binding {
    const struct plan *plan;
    domain_set domains;
    struct allocation **stores; /* NULL for a host array */
    struct bound_launch {
        cl_kernel kernel;
        bool is_wrapped, carries_size;
        bool
            is_private; /* the kernel is this launch's own, so a run sets its arguments only once */
    } * launches;       /* for each instruction */
};

/* Allocates and builds, and changes no buffer's contents. Slabs only grow, so a binding holds for
 * good. On failure too, the caller calls binding_free. */
cldag_status runner_bind(struct runner *runner, const struct plan *plan, struct binding *binding);
void binding_free(struct binding *binding);

/* Runs a plan to its end. Nothing is in flight afterwards, also on failure. */
cldag_status runner_replay(struct runner *runner, const struct binding *binding);

#endif
