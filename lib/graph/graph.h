/* What the user built: nodes in the order they were added. */
#ifndef CLDAG_GRAPH_GRAPH_H
#define CLDAG_GRAPH_GRAPH_H

#include "graph/argument.h"

#define NOT_PINNED UINT32_MAX

enum { NESTING_LIMIT = 32 };

enum node_kind { NODE_UPLOAD, NODE_DOWNLOAD, NODE_KERNEL, NODE_BARRIER, NODE_REPEAT };

struct device_load {
    uint32_t device;
    double items; /* work-items launched */
};

struct cldag_node {
    enum node_kind kind;
    uint32_t pin;
    struct graph *graph;
    size_t position;
    struct object *held; /* the buffer, program or body that the node keeps alive */
    ARRAY(size_t) after; /* positions of earlier nodes */
    union {
        struct {
            struct buffer *buffer;
            void *host;
        } transfer;
        struct {
            struct kernel *kernel;
            int dimensions;
            struct box range;
            int64_t local[DIMENSIONS]; /* or zeros */
            struct argument *arguments;
        } launch;
        struct {
            struct graph *body;
            uint64_t times;
        } repeat;
    };

    /* What the last run did. */
    ARRAY(struct device_load) loads;
    const char *why_whole;
};

struct graph {
    struct object object;
    ARRAY(cldag_node *) nodes;
    uint64_t edits; /* a plan holds while this is unchanged, in the graph and its bodies */
    int depth;      /* how many repeats it has stood inside at most */
    /* The first failed edit. */
    cldag_status status;
    char *message;
};

/* Each adds a node and sets `node`, or leaves the graph as it was. */
cldag_status graph_add_transfer(struct graph *graph, enum node_kind kind, struct buffer *buffer,
                                void *host, cldag_node **node);
cldag_status graph_add_kernel(struct graph *graph, struct object *program, const struct call *call,
                              cldag_node **node);
cldag_status graph_add_repeat(struct graph *graph, struct graph *body, uint64_t times,
                              cldag_node **node);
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

/* Say in the last error which node it is about, or would have been. */
void node_blame(const cldag_node *node);
void node_blame_at(size_t position, enum node_kind kind, const char *kernel_name);

#endif
