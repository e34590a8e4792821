/* What the user built: nodes in the order they were added. */
#ifndef CLDAG_GRAPH_GRAPH_H
#define CLDAG_GRAPH_GRAPH_H

#include "geometry/stride.h"
#include "graph/pool.h"
#include "graph/reduction.h"

enum { NOT_PINNED = UINT16_MAX, NESTING_LIMIT = 32, NODE_LIMIT = 1 << 24 };

enum node_kind : uint8_t {
    NODE_UPLOAD,
    NODE_DOWNLOAD,
    NODE_BARRIER,
    /* These have a `launch`. */
    NODE_KERNEL,
    NODE_FILL,
    NODE_COPY,
    NODE_REDUCE,
    NODE_NATIVE,
    NODE_HOST,
    /* These have a `block`. */
    NODE_REPEAT,
    NODE_WHILE,
    NODE_IF
};

struct transfer_node {
    struct buffer *buffer;
    struct box box;
    struct array_view view; /* of the host array */
    void *host;             /* for the run that is being planned or done */
    void *next_host;        /* for runs started from now on */
};

struct launch_node {
    struct kernel *kernel; /* NULL for a reduction or a function */
    const struct launch_shape *shape;
    struct argument **arguments;
    size_t argument_count;
    union { /* only a function or a reduction has room for this */
        struct {
            void (*function)(void);
            void *user;
        };
        struct reduce_kernels reduce;
    };
};

struct block_node {
    struct graph *bodies[2]; /* counted references; the second is an if's `otherwise`, or NULL */
    uint64_t times;          /* at most */
    struct buffer *tested;   /* NULL for a repeat */
    struct condition condition;
    _Atomic uint64_t iterations; /* in the last run */
};

/* An explicit edge from an earlier node. */
struct edge {
    const struct edge *next;
    size_t position;
};

struct cldag_node {
    enum node_kind kind;
    uint16_t pin;
    uint32_t position;
    struct graph *graph;
    struct object *held; /* the buffer or program that the node keeps alive */
    const struct edge *after;

    /* What the last run did. */
    uint64_t devices; /* a packed_set of the context's machine */
    double *items;    /* that each device launched; NULL until a launch node has used several */
    const char *why_whole;

    union { /* a node ends where its own kind's fields do */
        struct transfer_node transfer;
        struct launch_node launch;
        struct block_node block;
    };
};

static inline bool node_is_transfer(const cldag_node *node)
{
    return node->kind <= NODE_DOWNLOAD;
}

static inline bool node_is_launch(const cldag_node *node)
{
    return node->kind >= NODE_KERNEL && node->kind <= NODE_HOST;
}

/* A body of the node, 0 or 1, or NULL if it has no such. */
static inline struct graph *node_body(const cldag_node *node, size_t which)
{
    return node->kind >= NODE_REPEAT && which < 2 ? node->block.bodies[which] : nullptr;
}

struct graph {
    struct object object;
    uint64_t number; /* no other graph of its context ever has it */
    ARRAY(cldag_node *) nodes;
    /* Those with a host array or a body, which a run must look at. */
    ARRAY(cldag_node *) open_nodes;
    ARRAY(char *) names; /* by position, as far as any node has one; see graph/name.h */
    struct pool pool;
    uint64_t edits; /* a plan holds while this is unchanged, in the graph and its bodies */
    int depth;      /* the most blocks that it stands inside */
    /* How many nodes put it at each depth. A node that is refused may join two full nests. */
    uint32_t holds[2 * NESTING_LIMIT + 2];
    bool has_other_ranks; /* so a host array may be theirs alone */
    bool is_call;         /* cldag_call made it, so its nodes' numbers mean nothing to the user */
    /* The first failed edit. */
    cldag_status status;
    char *message;
};

/* A box of a buffer, and how it lies in a host array. */
struct host_box {
    const cldag_box *box; /* NULL for the whole buffer */
    void *host;
    size_t row_pitch, plane_pitch;
};

/* Each adds a node and sets `node`, or leaves the graph as it was. */
cldag_status graph_add_transfer(struct graph *graph, enum node_kind kind, struct buffer *buffer,
                                const struct host_box *place, cldag_node **node);
cldag_status graph_add_launch(struct graph *graph, enum node_kind kind, struct object *program,
                              const struct call *call, cldag_node **node);
cldag_status graph_add_block(struct graph *graph, enum node_kind kind,
                             const struct block_node *block, cldag_node **node);
cldag_status graph_add_barrier(struct graph *graph, cldag_node **node);

/* Frees what the graph holds. */
void graph_clear(struct graph *graph);

/* Keeps the last error, if it is the graph's first. */
void graph_spoil(struct graph *graph);

/* Repeats the graph's first error, if it has one. */
cldag_status graph_check(const struct graph *graph);

cldag_status node_set_local(cldag_node *node, const cldag_range *local);
cldag_status node_check_local(const cldag_node *node, const int64_t local[DIMENSIONS]);
cldag_status node_pin(cldag_node *node, size_t device, size_t device_count);
cldag_status node_after(cldag_node *node, const cldag_node *earlier);
cldag_status node_set_host(cldag_node *node, void *host);

/* Say in the last error which node it is about, or would have been. */
void node_blame(const cldag_node *node);
void node_blame_at(const struct graph *graph, size_t position, enum node_kind kind,
                   const char *kernel_name);

#endif
