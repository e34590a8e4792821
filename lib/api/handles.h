/* What the public handles point to. */
#ifndef CLDAG_API_HANDLES_H
#define CLDAG_API_HANDLES_H

#include "graph/graph.h"
#include "opencl/program.h"
#include "run/runner.h"

/* The user's own reference to an object, in its context's ring of those. */
struct handle {
    cldag_context *context;
    struct object *object;
    struct handle *previous, *next;
};

struct cldag_context {
    pthread_mutex_t lock; /* held throughout each call */
    struct handle handles;
    struct runner runner;
    uint64_t plans_made;
    uint64_t plan_reported; /* the number of the plan whose loads the nodes show */
};

struct cldag_program {
    struct object object;
    struct handle handle;
    struct program program;
};

struct cldag_buffer {
    struct buffer buffer;
    struct handle handle;
    struct region_map doubt; /* 1 for the elements that a failed run may have written */
    bool doubts_all;         /* there was no memory to say which */
    struct allocation slabs[];
};

enum { PLANS_PER_GRAPH = 4 };

struct cldag_graph {
    struct graph graph;
    struct handle handle;
    struct ready_plan *plans[PLANS_PER_GRAPH]; /* the latest used first */
};

static inline cldag_buffer *public_buffer(struct buffer *buffer)
{
    return CONTAINER_OF(buffer, cldag_buffer, buffer);
}

static inline cldag_context *graph_context(struct graph *graph)
{
    return CONTAINER_OF(graph, cldag_graph, graph)->handle.context;
}

static inline const struct machine *context_machine(const cldag_context *context)
{
    return &context->runner.driver.machine;
}

/* Takes the context's lock, unless `context` is NULL or was made before a fork. */
cldag_status context_enter(cldag_context *context);
void context_leave(cldag_context *context);

/* Gives the user the first reference to `object`. The caller holds the lock. */
void handle_open(struct handle *handle, cldag_context *context, struct object *object,
                 void (*destroy)(struct object *));

/* Gives that reference up. The caller holds the lock. */
void handle_close(struct handle *handle);

/* The same, taking the lock. */
void handle_free(struct handle *handle);

/* Fails for a NULL handle, keeping the message of the failure that gave it, if there was one. */
static inline cldag_status refuse_null(const char *what)
{
    const cldag_status earlier = error_last()->status;
    if (earlier != CLDAG_OK)
        return earlier;
    return FAIL(CLDAG_ERROR_ARGUMENT, "the %s is NULL", what);
}

/* Fails unless the handle is of `context`. */
cldag_status handle_check(const struct handle *handle, const cldag_context *context,
                          const char *what);

#endif
