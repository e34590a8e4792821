/* What the public handles point to. */
#ifndef CLDAG_API_HANDLES_H
#define CLDAG_API_HANDLES_H

#include "api/ledger.h"
#include "api/null.h"
#include "api/tuning.h"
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
    /* Guards the objects and the queue. It is not held while the user's programs build or plans
     * run; the plans, the slabs and the runner belong to whoever has the queue's turn. */
    pthread_mutex_t lock;
    pthread_cond_t changed; /* a run was queued, planned or ended */
    struct handle handles;
    struct runner runner;
    struct ledger ledger;
    ARRAY(struct built_in) built_ins;
    ARRAY(struct allocation) pinned;

    struct request *first_request, *last_request;
    pthread_t coordinator; /* does the runs that cldag_start queues */
    bool has_coordinator, is_closing;
    uint64_t walks; /* over graphs, to mark those that are seen */
    uint64_t buffers_made, graphs_made, plans_made, buffers_shared, names_given;
    uint64_t reports_made, open_reports;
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
    uint64_t shared_number;  /* by which ranks know it, from its first plan on; else 0 */
    struct tenant tenants[]; /* for each device */
};

enum { PLANS_PER_GRAPH = 4 };

struct cldag_graph {
    struct graph graph;
    struct handle handle;
    struct ready_plan *plans[PLANS_PER_GRAPH]; /* the latest used first */
    struct tuning tuning;
    bool ignores_addresses; /* as in compile/compile.h, once ranks have disagreed */
    cldag_progress_function *report;
    void *report_user;

    size_t runs;           /* queued or under way */
    size_t unplanned_runs; /* queued ones that include this graph, which hold back edits */
    uint64_t last_walk;
    cldag_status started_status; /* the first failure of cldag_start's runs since the last wait */
    char *started_message;
};

static_assert(offsetof(cldag_buffer, buffer) == 0 && offsetof(cldag_graph, graph) == 0,
              "buffer_of and graph_of rely on it");

static inline cldag_graph *public_graph(struct graph *graph)
{
    return CONTAINER_OF(graph, cldag_graph, graph);
}

static inline cldag_buffer *public_buffer(struct buffer *buffer)
{
    return CONTAINER_OF(buffer, cldag_buffer, buffer);
}

static inline cldag_context *graph_context(struct graph *graph)
{
    return public_graph(graph)->handle.context;
}

static inline const struct machine *context_machine(const cldag_context *context)
{
    return &context->runner.driver.machine;
}

/* Takes the context's lock, unless `context` is NULL or was made before a fork. */
cldag_status context_enter(cldag_context *context);
void context_leave(cldag_context *context);

/* Gives `object` its first reference. */
void handle_init(struct handle *handle, cldag_context *context, struct object *object,
                 void (*destroy)(struct object *));

/* Makes that reference the user's, which the context gives up at its end. The caller holds the
 * lock. */
void handle_open(struct handle *handle);

/* Gives that reference up. The caller holds the lock. */
void handle_close(struct handle *handle);

/* The same, taking the lock. */
void handle_free(struct handle *handle);

/* These two make an object whose first reference is the caller's own, not the user's. */
cldag_status buffer_make(cldag_context *context, cldag_type type, const cldag_shape *shape,
                         cldag_buffer **made);
cldag_status program_make(cldag_context *context, const char *text, const char *options,
                          cldag_program **made);

/* Whether the bytes are among those that the context, `user`, has pinned. */
bool pinned_holds(const void *user, const void *host, size_t bytes);
void pinned_free_all(cldag_context *context);

#endif
