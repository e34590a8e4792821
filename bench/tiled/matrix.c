#include "matrix.h"

#include "../../examples/common/complain.h"
#include "../../examples/common/count.h"
#include "../../examples/common/definite.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char tile_source[] = {
#embed "bench/tiled/tiles.cl" suffix(, 0)
};

const struct step_kernel step_kernels[STEPS] = {
    {"potrf", 1}, {"trsm", 2}, {"syrk", 2}, {"gemm", 3}};

enum { LONGEST_SIDE = 256, TILE_MULTIPLE = 16, LARGEST_TILE = 2048 };

static size_t tile_at(size_t i, size_t j)
{
    return i * (i + 1) / 2 + j;
}

/* Where the element of a row and a column lies among the tiles. */
static size_t place_of(const struct matrix *matrix, size_t row, size_t column)
{
    const size_t n = matrix->tile_size;
    return tile_at(row / n, column / n) * matrix->tile_elements + column % n * n + row % n;
}

bool matrix_init(struct matrix *matrix, const char *side, const char *tile_size)
{
    *matrix = (struct matrix){};
    size_t n = 0;
    if (!parse_count("TILES", side, 1, LONGEST_SIDE, &matrix->side) ||
        !parse_count("TILE_SIZE", tile_size, TILE_MULTIPLE, LARGEST_TILE, &n))
        return false;
    if (n % TILE_MULTIPLE != 0)
        return complain("TILE_SIZE must be a multiple of %d", TILE_MULTIPLE);
    matrix->tile_size = (uint32_t)n;
    matrix->tile_elements = n * n;
    matrix->count = tile_at(matrix->side, 0);
    matrix->original = calloc(matrix->count, n * n * sizeof(double));
    matrix->tiles = calloc(matrix->count, n * n * sizeof(double));
    if (!matrix->original || !matrix->tiles)
        return complain("out of memory");
    const size_t size = matrix->side * n;
    for (size_t column = 0; column < size; column++)
        for (size_t row = column; row < size; row++)
            matrix->original[place_of(matrix, row, column)] = definite_element(size, row, column);
    return true;
}

void matrix_clear(struct matrix *matrix)
{
    free(matrix->original);
    free(matrix->tiles);
}

double *matrix_tile(const struct matrix *matrix, size_t tile)
{
    return matrix->tiles + tile * matrix->tile_elements;
}

void matrix_restore(const struct matrix *matrix, size_t tile)
{
    memcpy(matrix_tile(matrix, tile), matrix->original + tile * matrix->tile_elements,
           matrix->tile_elements * sizeof(double));
}

/* Step k on tile (i, j) is followed by a path of about 3 side - (i + j + k) tasks. */
static int priority_of(const struct matrix *matrix, size_t i, size_t j, size_t k)
{
    return (int)(3 * matrix->side - i - j - k);
}

void matrix_each_task(const struct matrix *matrix, void (*visit)(void *user, struct task task),
                      void *user)
{
    for (size_t k = 0; k < matrix->side; k++) {
        visit(user, (struct task){STEP_POTRF, {tile_at(k, k)}, priority_of(matrix, k, k, k)});
        for (size_t i = k + 1; i < matrix->side; i++)
            visit(user, (struct task){STEP_TRSM,
                                      {tile_at(k, k), tile_at(i, k)},
                                      priority_of(matrix, i, k, k)});
        for (size_t j = k + 1; j < matrix->side; j++) {
            visit(user, (struct task){STEP_SYRK,
                                      {tile_at(j, k), tile_at(j, j)},
                                      priority_of(matrix, j, j, k)});
            for (size_t i = j + 1; i < matrix->side; i++)
                visit(user, (struct task){STEP_GEMM,
                                          {tile_at(i, k), tile_at(j, k), tile_at(i, j)},
                                          priority_of(matrix, i, j, k)});
        }
    }
}

bool matrix_report(const struct matrix *matrix, const char *name, double seconds)
{
    const size_t size = matrix->side * matrix->tile_size;
    double *l = calloc(size, size * sizeof *l);
    if (!l)
        return complain("out of memory");
    for (size_t row = 0; row < size; row++)
        for (size_t column = 0; column <= row; column++)
            l[row * size + column] = matrix->tiles[place_of(matrix, row, column)];
    const bool right = definite_check_factor(size, l);
    free(l);
    if (right)
        print_figure(name, pow((double)size, 3) / 3e9 / seconds, "GFLOP/s");
    return right;
}
