/* The frame round each edit of a graph, which makes errors stick. */
#ifndef CLDAG_API_EDIT_H
#define CLDAG_API_EDIT_H

#include "api/handles.h"

/* Takes the lock, unless the graph has already failed. */
cldag_status edit_begin(struct graph *graph);

/* Keeps a failure in the graph, and gives the lock back. */
void edit_end(struct graph *graph, cldag_status status);

#endif
