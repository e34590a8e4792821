/* What a run takes from its graph when it is started, though its turn may come later. The caller
 * holds the context's lock. */
#ifndef CLDAG_API_SNAPSHOT_H
#define CLDAG_API_SNAPSHOT_H

#include "api/handles.h"

struct snapshot {
    ARRAY(cldag_graph *) graphs; /* the graph and its bodies */
    ARRAY(struct saved_value) values;
    ARRAY(char) bytes;
};

/* Reads the variables and host pointers, and holds back edits. `snapshot` starts as zeros. On
 * failure too, the caller calls snapshot_release. */
cldag_status snapshot_take(struct snapshot *snapshot, cldag_graph *graph);

/* Puts the values where plans look for them. */
void snapshot_apply(const struct snapshot *snapshot);

/* Lets edits go on, and leaves zeros. */
void snapshot_release(struct snapshot *snapshot);

#endif
