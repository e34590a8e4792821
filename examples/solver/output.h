#ifndef REDBLACK_OUTPUT_H
#define REDBLACK_OUTPUT_H

#include "grid.h"

/* Whether the file can be written, which is best known before a long solve. An existing file keeps
 * its contents. */
bool output_possible(const char *path);

/* These complain if they fail. */
bool output_npy(const struct grid *grid, const char *path);
bool output_png(const struct grid *grid, const char *path);

#endif
