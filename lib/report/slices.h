/* A run's commands as a trace shows them: in the user's words, and independent of the plan. */
#ifndef CLDAG_REPORT_SLICES_H
#define CLDAG_REPORT_SLICES_H

#include "report/recording.h"

struct stint {
    uint32_t lane; /* or NO_INDEX for none */
    int64_t begin, end;
};

struct slice {
    struct stint at;
    enum activity activity; /* ACTIVITIES for a run, or its planning */
    char *name;

    /* Of a command. */
    uint64_t graph;    /* of the node that it serves, or of the first of those */
    uint32_t position; /* likewise */
    uint32_t members;
    int64_t items;

    /* Of one that moves data. */
    char *buffer; /* or NULL for an empty message */
    struct passage passage;
    struct stint source; /* the last to write what it copies */
    struct stint reader; /* the first launch or function to use that afterwards */
};

/* All zeros is an empty list. It has at most KEPT_LIMIT slices. */
struct slice_list {
    ARRAY(struct slice) slices;
    struct omission omission;
};

/* Appends those of a run's spans that meet a time. It reorders the spans. */
cldag_status slices_add_spans(struct slice_list *list, struct recording *recording, int64_t begin,
                              int64_t end);

/* Appends one that is no command. */
cldag_status slices_add_note(struct slice_list *list, struct stint at, const char *name);

/* Whether both ends are there, and no command that was left out can lie between them. */
bool slices_have_arrow(const struct slice_list *list, struct stint from, struct stint to);

void slices_free(struct slice_list *list);

#endif
