/* Real devices under the strict layer, described as other machines. */
#ifndef CLDAG_TESTS_RANDOM_GUISE_H
#define CLDAG_TESTS_RANDOM_GUISE_H

#include "layer/layer.h"

#include <cldag.h>

/* Changes to a real machine's description that send small cases down the paths of large ones. */
enum guise {
    AS_IT_IS = 0,
    SLOW = 1 << 0,
    UNEVEN = 1 << 1,
    NO_SHARING = 1 << 2, /* lanes may not share an allocation */
    OWN_MEMORY = 1 << 3,
    EXPOSED_SLABS = 1 << 4, /* where the driver allows */
    WIDE = 1 << 5,          /* each launch leaves room for others */
    SMALL_BLOCKS = 1 << 6,
    SMALL_MEMORY = 1 << 7,
    AGAIN = 1 << 8,    /* no change, but each run is made often enough to be planned anew */
    MERGING = 1 << 9,  /* always, and on mergeable cases; else never */
    VENDORS = 1 << 10, /* every device of every driver, rather than the test device */
    RANKS = 1 << 11    /* no change, but cases are kept to what gives every rank the same */
};

/* On that many logical devices, or with VENDORS, on all. */
cldag_context *guise_open(int devices, const char *link, const char *split, unsigned guise);

/* Two of its steps: before OpenCL starts, and on the new context. */
void guise_prepare(void);
void guise_apply(cldag_context *context, unsigned guise);

/* Frees the context, and asserts that the layer has nothing against it. */
void guise_close(cldag_context *context);

/* Measurements would see through a guise, and mislead other programs that use the cache. */
void guise_forget_costs(cldag_context *context);

/* Successive rounds take turns: with delays, with watched kernels, and at full speed. */
struct layer_faults guise_faults(unsigned guise, int seed, int round);

#endif
