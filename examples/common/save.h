/* Output files. Whatever fails has complained. */
#ifndef EXAMPLES_SAVE_H
#define EXAMPLES_SAVE_H

#include <stdio.h>

FILE *save_open(const char *path);

/* Reports the failure of any earlier write too. */
bool save_close(FILE *file, const char *path);

/* False in a build without stb. */
bool png_possible(void);

/* A pixel is `channels` bytes: 1 for grey, or 3 for red, green and blue. */
bool save_png(const char *path, const unsigned char *pixels, size_t rows, size_t columns,
              size_t channels);

#endif
