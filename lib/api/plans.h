/* Each graph's recent plans, kept under the layouts that they start from. */
#ifndef CLDAG_API_PLANS_H
#define CLDAG_API_PLANS_H

#include "api/handles.h"

struct ready_plan {
    struct plan plan;
    struct binding binding;
    uint64_t number; /* within the context, from 1 */
    uint64_t edits;  /* of the graph and its bodies */
    uint64_t runs;
    bool is_repeated;    /* as in compile/compile.h */
    bool follows_itself; /* it also holds for the layouts that it leaves */
};

/* Finds or makes the plan for the graph as it is and its data where it lies. The caller holds the
 * lock. */
cldag_status plans_get(cldag_graph *graph, struct ready_plan **ready);

/* Binds the plan if it is new, and forgets the graph's plans if that fails. */
cldag_status plans_bind(cldag_graph *graph, struct ready_plan *ready);

/* With the tuning that they were made under. */
void plans_forget(cldag_graph *graph);

#endif
