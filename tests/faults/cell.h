/* What the kernels do to a cell. This is both C and OpenCL C. */
#ifndef CLDAG_TESTS_FAULTS_CELL_H
#define CLDAG_TESTS_FAULTS_CELL_H

#define COLUMNS 32

#define SMOOTHED(from, bias, rows, i)                                                              \
    (((from)[(i) < COLUMNS ? (i) : (i) - COLUMNS] + 2 * (from)[i] +                                \
      3 * (from)[(i) / COLUMNS + 1 < (rows) ? (i) + COLUMNS : (i)] + (bias)[i]) %                  \
     1009)

#endif
