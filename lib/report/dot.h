/* Graphs in Graphviz's language, each as it was last planned. */
#ifndef CLDAG_REPORT_DOT_H
#define CLDAG_REPORT_DOT_H

#include "plan/plan.h"

#include <stdio.h>

enum { DRAWING_LIMIT = 8 };

struct planned_graph {
    uint64_t number;
    uint64_t plan_number, names_given; /* a drawing holds while these are unchanged */
    const struct plan *plan;
    bool has_run;
};

/* All zeros has no graph. Of too many it keeps the largest, and of those the first. */
struct dot {
    struct drawing {
        struct planned_graph graph; /* whose plan may be gone */
        size_t size;
        char *text;
    } drawings[DRAWING_LIMIT];
    size_t count;
    bool leaves_graphs_out;
};

cldag_status dot_add(struct dot *dot, const struct machine *machine,
                     const struct planned_graph *graph);
void dot_free(struct dot *dot);
void dot_write(const struct dot *dot, const struct machine *machine, FILE *file);

#endif
