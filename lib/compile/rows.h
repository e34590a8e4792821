/* How rows would be shared out where no kernel says, and what they take up. */
#ifndef CLDAG_COMPILE_ROWS_H
#define CLDAG_COMPILE_ROWS_H

#include "compile/compiler.h"

enum {
    LARGE_BYTES = 16 << 20, /* a buffer this large is likely to be split */
    /* A device that is so many times slower than another could gain less than any error in its
     * share would lose. */
    SLOWEST_WORTHWHILE = 16
};

/* Those of `devices` that are not estimated to be that slow; under SPLIT_ALWAYS, all. */
device_set worthwhile_devices(const struct machine *machine, const device_set *devices);

/* Gives each device the combined speed of those of `devices` up to it, itself included. */
void add_up_rates(const struct machine *machine, const device_set *devices, double *rates_through);

/* The rows of a buffer that a device would get if they were shared among those by speed. */
struct box fair_rows(const struct machine *machine, const double *rates_through, uint32_t device,
                     const struct box *extent);

/* The bytes in the rows that `accesses` span, counted for each access. */
double slab_bytes(const struct plan *plan, const access_list *accesses);

#endif
