/* What every red-black kernel shares. The host puts this text before the kernel's own, and defines
 *   REAL          float or double
 *   OVER_RELAXED  0 if omega is 1, else 1
 *   POISSON       1 if the equation has a source, else 0
 *   STRIP_ROWS    for the residual
 *
 * A grid has `rows` x `columns` cells, and its rows lie `pitch` elements apart. The outermost cells
 * are fixed. An iteration is two sweeps: the cells where x + y is even, then the others. */

/* A fused multiply-add rounds differently, and devices would disagree on where to use one. */
#pragma OPENCL FP_CONTRACT OFF

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE(a, b) a##b
#define VECTOR(type, width) PASTE(type, width)

typedef REAL real;

/* A cell's next value. These are macros so that scalars and vectors round alike. */
#define MEAN(left, right, above, below) ((real)0.25f * (((left) + (right)) + ((above) + (below))))
#if OVER_RELAXED
#define RELAXED(old, mean, omega) ((old) + (omega) * ((mean) - (old)))
#else
#define RELAXED(old, mean, omega) (mean)
#endif

/* The source is a term for the column plus one for the row, so it costs no memory traffic. They
 * are added in turn, since a compiler would keep their sums in registers from sweep to sweep. */
#define TERM(index, size, strength) ((strength) * ((real)(index) * (real)((size) - 1 - (index))))
#if POISSON
#define WITH_SOURCE(mean, column_term, row_term) (((mean) + (column_term)) + (row_term))
#else
#define WITH_SOURCE(mean, column_term, row_term) (mean)
#endif

/* Arrays stay in registers, and constant arguments fold, only where every call is inlined. */
#define INLINE static inline __attribute__((always_inline))
