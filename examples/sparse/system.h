/* A sparse, symmetric, positive definite system A x = b whose solution is known. */
#ifndef SPARSE_SYSTEM_H
#define SPARSE_SYSTEM_H

#include <stddef.h>
#include <stdint.h>

enum { MOST_ROWS = 100000000 }; /* so that 32 bits can count the entries */

/* A is in CSR form: row i has the entries from offsets[i] to before offsets[i + 1]. */
struct system {
    size_t rows, entries;
    uint32_t *offsets, *columns;
    double *values;
    double *b;
};

/* Complains if it fails. Either way, the caller clears the system. */
bool system_init(struct system *system, size_t rows);
void system_clear(struct system *system);

/* In 2-norms: of b, of b - A x, and of the distance from x to the solution. */
double system_b_norm(const struct system *system);
double system_residual(const struct system *system, const double *x);
double system_error(const struct system *system, const double *x);

/* No eigenvalue of A is smaller. */
extern const double system_least_eigenvalue;

#endif
