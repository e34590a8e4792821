/* A positive definite matrix A of n by n, to factor. */
#ifndef EXAMPLES_DEFINITE_H
#define EXAMPLES_DEFINITE_H

#include <stddef.h>

/* Symmetric noise, with a diagonal that outweighs it. */
double definite_element(size_t n, size_t i, size_t j);

/* Compares L (L' x) with A x for one x of noise, which every element of L has a part in. `l` is by
 * rows. Prints the error, and complains if it is too large. */
bool definite_check_factor(size_t n, const double *l);

#endif
