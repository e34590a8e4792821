/* Each kernel's text and geometry, chosen from the grid and the machine. */
#ifndef REDBLACK_LAUNCH_H
#define REDBLACK_LAUNCH_H

#include "grid.h"

/* A work-item of the residual kernel sums a strip of this size. */
enum { STRIP_ROWS = 32, STRIP_COLUMNS = 4 };

struct launch {
    size_t range[2], local[2];

    /* For the tuned kernel. A tile is what one work-group writes. */
    size_t depth; /* iterations in a pass */
    size_t tile_rows, tile_columns;
    size_t scratch_bytes; /* for the `local` argument, or 0 if there is none */

    const char *text;
    char defines[64];
};

struct machine {
    size_t devices;
    size_t compute_units; /* of all devices together */
};

struct launch launch_textbook(const struct grid *grid);

/* `form` is not FORM_AUTO. */
struct launch launch_tuned(const struct grid *grid, double omega, enum form form,
                           struct machine machine);

/* The iterations from one test of the residual to the next. It does not depend on the kernel or the
 * machine, so neither does the count at which a solve stops. */
size_t launch_test_interval(const struct grid *grid, double omega);

/* The whole program, for the caller to free; or NULL, with a complaint. */
char *launch_source(const struct launch *launch, const struct grid *grid, double omega);

#endif
