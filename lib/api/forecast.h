/* Predicts a graph's run time, here or on a machine that is made up from this one's devices. */
#ifndef CLDAG_API_FORECAST_H
#define CLDAG_API_FORECAST_H

#include "api/handles.h"

/* As for cldag_predict. */
struct forecast {
    const size_t *like;
    size_t count;
    double *seconds;
};

/* The caller holds the lock, and has the queue's turn. */
cldag_status forecast_make(cldag_graph *graph, const struct forecast *forecast);

#endif
