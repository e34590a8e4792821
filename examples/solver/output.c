#include "output.h"

#include "../common/complain.h"
#include "../common/rounding.h"
#include "../common/save.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    NPY_PREFIX_BYTES = 10,
    NPY_HEADER_BYTES = 128 - NPY_PREFIX_BYTES, /* the cells start at a multiple of 64 */

    LONGEST_PICTURE_SIDE = 4096, /* a larger grid is sampled */
    CHANNELS = 3,
    SHADES = 5
};

/* From the lowest value to the highest, ever lighter, so that it also reads in grey. */
static const double shades[SHADES][CHANNELS] = {
    {10, 10, 50}, {90, 30, 130}, {200, 60, 90}, {250, 150, 40}, {255, 250, 190}};
static const unsigned char not_finite[CHANNELS] = {0, 200, 0};

bool output_possible(const char *path)
{
    FILE *file = fopen(path, "ab");
    return file ? save_close(file, path) : complain("cannot write %s: %s", path, strerror(errno));
}

bool output_npy(const struct grid *grid, const char *path)
{
    FILE *file = save_open(path);
    if (!file)
        return false;
    const size_t cell_bytes = grid_cell_bytes(grid);
    char header[NPY_HEADER_BYTES];
    snprintf(header, sizeof header,
             "{'descr': '%cf%zu', 'fortran_order': False, 'shape': (%zu, %zu)}",
             __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>', cell_bytes, grid->rows,
             grid->columns);
    /* Version 1.0, and the header's length in two bytes. */
    fprintf(file, "\223NUMPY%c%c%c%c%-*s\n", 1, 0, NPY_HEADER_BYTES, 0, NPY_HEADER_BYTES - 1,
            header);
    for (size_t y = 0; y < grid->rows; y++)
        fwrite((const char *)grid->cells + y * grid->pitch * cell_bytes, cell_bytes, grid->columns,
               file);
    return save_close(file, path);
}

/* `level` is from 0 to 1. */
static void paint(unsigned char pixel[CHANNELS], double level)
{
    const double place = level * (SHADES - 1), lower = fmin(floor(place), SHADES - 2);
    const double *from = shades[(size_t)lower], *to = shades[(size_t)lower + 1];
    for (size_t c = 0; c < CHANNELS; c++)
        pixel[c] = (unsigned char)lround(from[c] + (place - lower) * (to[c] - from[c]));
}

static void draw(const struct grid *grid, size_t step, unsigned char *pixel)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t y = 0; y < grid->rows; y += step) {
        for (size_t x = 0; x < grid->columns; x += step) {
            const double value = grid_get(grid, y, x);
            low = isfinite(value) ? fmin(low, value) : low;
            high = isfinite(value) ? fmax(high, value) : high;
        }
    }
    for (size_t y = 0; y < grid->rows; y += step) {
        for (size_t x = 0; x < grid->columns; x += step, pixel += CHANNELS) {
            const double value = grid_get(grid, y, x);
            /* In a flat grid the quotient is a NaN, which fmax drops. */
            if (isfinite(value))
                paint(pixel, fmax((value - low) / (high - low), 0));
            else
                memcpy(pixel, not_finite, CHANNELS);
        }
    }
}

bool output_png(const struct grid *grid, const char *path)
{
    const size_t side = grid->rows > grid->columns ? grid->rows : grid->columns;
    const size_t step = divide_up(side, LONGEST_PICTURE_SIDE);
    const size_t rows = divide_up(grid->rows, step), columns = divide_up(grid->columns, step);
    unsigned char *pixels = malloc(rows * columns * CHANNELS);
    if (!pixels)
        return complain("out of memory");
    draw(grid, step, pixels);
    const bool saved = save_png(path, pixels, rows, columns, CHANNELS);
    free(pixels);
    return saved;
}
