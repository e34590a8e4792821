/* The link between the host and a device, as a program sees it through cldag. */
#ifndef INFO_LINK_H
#define INFO_LINK_H

#include <cldag.h>

struct link_direction {
    double pinned, ordinary; /* bytes a second, with memory from cldag_pinned_new and from malloc */
    double latency;          /* the seconds of a run that copies one word */
};

struct link {
    struct link_direction up, down;
};

/* Also checks that the data comes back. Returns false, having complained, if anything fails. */
bool link_measure(cldag_context *context, size_t device, struct link *link);

#endif
