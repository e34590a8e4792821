/* Decides which slabs of a device that lacks room stay there for the whole run. */
#ifndef CLDAG_COMPILE_LOWER_RESIDENCY_H
#define CLDAG_COMPILE_LOWER_RESIDENCY_H

#include "compile/compiler.h"

/* A device's memory less its scratch and the slabs that are not paged. */
size_t window_room(const struct compiler *compiler, uint32_t device);

/* Takes slabs out of paging as far as that leaves room for the launches' windows, and pins the
 * others as far as the host allows. Gives each device's demand. */
struct demand {
    size_t launch, window; /* the most bytes that one needs */
};
cldag_status settle_residency(struct compiler *compiler, struct demand *demands);

#endif
