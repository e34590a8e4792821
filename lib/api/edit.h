/* The frame round each edit of a graph, which makes errors stick. */
#ifndef CLDAG_API_EDIT_H
#define CLDAG_API_EDIT_H

#include "api/handles.h"

/* Takes the lock once no queued run needs the graph as it is, unless the graph has already failed.
 */
cldag_status edit_begin(struct graph *graph);

/* Keeps a failure in the graph, and gives the lock back. */
void edit_end(struct graph *graph, cldag_status status);

/* The same for adding a node. After each failure, the next step does nothing. */
struct addition {
    cldag_graph *graph; /* NULL if it could not begin */
    enum node_kind kind;
    const char *kernel_name;
    cldag_status status;
    bool keeps_message; /* that of the failure that gave a NULL handle */
    cldag_node *node;
};

struct addition addition_begin(cldag_graph *graph, enum node_kind kind);

/* Each checks that a handle is not NULL and is of the graph's context. */
void addition_needs(struct addition *addition, enum handle_kind kind, const struct handle *handle);
void addition_needs_buffer(struct addition *addition, const cldag_buffer *buffer);
void addition_needs_arguments(struct addition *addition, const cldag_arg *arguments, size_t count);

cldag_node *addition_end(const struct addition *addition);

#endif
