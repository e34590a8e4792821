/* Tiled Cholesky, apart from who runs it. A timed run starts and ends with the tiles in host
 * memory. Whatever fails has complained. */
#ifndef TILED_MATRIX_H
#define TILED_MATRIX_H

#include "../settle.h"

#include <stdint.h>

extern const char tile_source[];

/* The tiles on and below the diagonal, numbered by rows. */
struct matrix {
    size_t side, count; /* tiles along one side, and in all */
    uint32_t tile_size; /* elements along a tile's side */
    size_t tile_elements;
    double *original, *tiles;
};

enum step { STEP_POTRF, STEP_TRSM, STEP_SYRK, STEP_GEMM, STEPS };
enum { MOST_OPERANDS = 3 };

/* A kernel's parameters are its operands, of which it changes the last, and then the tile size. */
struct step_kernel {
    const char *name;
    int operands;
};
extern const struct step_kernel step_kernels[STEPS];

struct task {
    enum step step;
    size_t tiles[MOST_OPERANDS];
    int priority; /* from 0, and higher the longer the path from it to the end */
};

/* Takes the texts of TILES and TILE_SIZE. Either way, the caller clears the matrix. */
bool matrix_init(struct matrix *matrix, const char *side, const char *tile_size);
void matrix_clear(struct matrix *matrix);

double *matrix_tile(const struct matrix *matrix, size_t tile);

/* Puts back a tile's first contents. */
void matrix_restore(const struct matrix *matrix, size_t tile);

/* In the order of the serial method. */
void matrix_each_task(const struct matrix *matrix, void (*visit)(void *user, struct task task),
                      void *user);

/* Prints the speed if the tiles hold the factor. */
bool matrix_report(const struct matrix *matrix, const char *name, double seconds);

#endif
