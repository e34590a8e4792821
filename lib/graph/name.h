/* The names that users give to nodes and buffers. They are kept as plain text. Any thread may read
 * them, without the context's lock, since a run that fails words its error there. */
#ifndef CLDAG_GRAPH_NAME_H
#define CLDAG_GRAPH_NAME_H

#include "base/plain.h"
#include "graph/graph.h"

/* NULL or "" takes the name away. */
cldag_status node_set_name(cldag_node *node, const char *name);
cldag_status buffer_set_name(struct buffer *buffer, const char *name);

/* Empty if there is none. */
struct plain node_name(const cldag_node *node);
struct plain buffer_name(const struct buffer *buffer);

const char *node_kind_name(enum node_kind kind);

/* Says in the last error which buffer it is about, if that has a name. */
void buffer_blame(const struct buffer *buffer);

void graph_free_names(struct graph *graph);

#endif
