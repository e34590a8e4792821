/* Footprints for a CSR matrix. What a row touches depends on the data, but footprints are affine,
 * so the host measures how far the data strays from a straight line. That is right for any matrix,
 * and tight if its long rows are spread out and its entries lie near the diagonal. */
#ifndef SPARSE_REACH_H
#define SPARSE_REACH_H

#include "system.h"

struct reach {
    char entries[128]; /* what row x reads of `columns` and `values` */
    char vector[64];   /* and of the vector that the matrix multiplies */
};

struct reach reach_of(const struct system *system);

#endif
