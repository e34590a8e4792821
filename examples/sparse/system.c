/* A network of resistors on a square mesh. Each node leaks a little to ground, and is joined to
 * about half of the eight around it, so a row has from 1 to 9 entries. */
#include "system.h"

#include "../common/complain.h"
#include "../common/noise.h"

#include <math.h>
#include <stdlib.h>

enum { LONGEST_ROW = 9 };

/* The leak. */
const double system_least_eigenvalue = 0.01;

static double solution(size_t i)
{
    return noise(i);
}

/* 0 if there is no resistor. */
static double conductance(size_t i, size_t j)
{
    const double draw = noise(i < j ? (uint64_t)j << 32 | i : (uint64_t)i << 32 | j);
    return draw < 0.5 ? 0 : draw;
}

static void append_row(struct system *system, size_t y, size_t x, size_t side)
{
    const size_t i = y * side + x;
    size_t diagonal = 0;
    double total = system_least_eigenvalue;
    for (size_t v = y > 0 ? y - 1 : 0; v <= y + 1; v++) {
        for (size_t u = x > 0 ? x - 1 : 0; u <= x + 1 && u < side; u++) {
            const size_t j = v * side + u;
            const double link = j != i && j < system->rows ? conductance(i, j) : 0;
            if (j == i)
                diagonal = system->entries;
            else if (link == 0)
                continue;
            system->columns[system->entries] = (uint32_t)j;
            system->values[system->entries++] = -link;
            total += link;
        }
    }
    system->values[diagonal] = total;
    system->offsets[i + 1] = (uint32_t)system->entries;

    system->b[i] = 0;
    for (size_t entry = system->offsets[i]; entry < system->entries; entry++)
        system->b[i] += system->values[entry] * solution(system->columns[entry]);
}

bool system_init(struct system *system, size_t rows)
{
    *system = (struct system){.rows = rows,
                              .offsets = calloc(rows + 1, sizeof(uint32_t)),
                              .columns = calloc(LONGEST_ROW * rows, sizeof(uint32_t)),
                              .values = calloc(LONGEST_ROW * rows, sizeof(double)),
                              .b = calloc(rows, sizeof(double))};
    if (!system->offsets || !system->columns || !system->values || !system->b)
        return complain("the host lacks the memory for %zu unknowns", rows);
    const size_t side = (size_t)ceil(sqrt((double)rows));
    for (size_t i = 0; i < rows; i++)
        append_row(system, i / side, i % side, side);
    return true;
}

void system_clear(struct system *system)
{
    free(system->offsets);
    free(system->columns);
    free(system->values);
    free(system->b);
}

double system_b_norm(const struct system *system)
{
    double sum = 0;
    for (size_t i = 0; i < system->rows; i++)
        sum += system->b[i] * system->b[i];
    return sqrt(sum);
}

double system_residual(const struct system *system, const double *x)
{
    double sum = 0;
    for (size_t i = 0; i < system->rows; i++) {
        double rest = system->b[i];
        for (size_t entry = system->offsets[i]; entry < system->offsets[i + 1]; entry++)
            rest -= system->values[entry] * x[system->columns[entry]];
        sum += rest * rest;
    }
    return sqrt(sum);
}

double system_error(const struct system *system, const double *x)
{
    double sum = 0;
    for (size_t i = 0; i < system->rows; i++)
        sum += (x[i] - solution(i)) * (x[i] - solution(i));
    return sqrt(sum);
}
