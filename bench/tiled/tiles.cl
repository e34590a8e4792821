/* Cholesky's four steps on tiles of n by n, stored by columns, where 16 divides n. Each is one
 * work-item that works in vectors, as suits a device of one core. Above a diagonal tile's diagonal
 * they leave rubbish. */
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define BLOCK_ROWS 16
#define BLOCK_COLUMNS 4

/* c -= a b' for the block at (row, column), over the first `depth` columns of a and b. */
static void update(global const double *a, global const double *b, global double *c, uint n,
                   uint row, uint column, uint depth)
{
    a += row, b += column, c += column * n + row;
    double16 c0 = vload16(0, c), c1 = vload16(0, c + n), c2 = vload16(0, c + 2 * n),
             c3 = vload16(0, c + 3 * n);
    for (uint k = 0; k < depth; k++, a += n, b += n) {
        const double16 part = vload16(0, a);
        c0 -= part * b[0];
        c1 -= part * b[1];
        c2 -= part * b[2];
        c3 -= part * b[3];
    }
    vstore16(c0, 0, c);
    vstore16(c1, 0, c + n);
    vstore16(c2, 0, c + 2 * n);
    vstore16(c3, 0, c + 3 * n);
}

/* Takes the earlier columns of its own block out of column j of x, and divides it by the pivot. */
static void solve_column(global const double *l, global double *x, uint n, uint row, uint j,
                         double pivot)
{
    double16 part = vload16(0, x + j * n + row);
    for (uint k = j - j % BLOCK_COLUMNS; k < j; k++)
        part -= vload16(0, x + k * n + row) * l[k * n + j];
    vstore16(part * (1 / pivot), 0, x + j * n + row);
}

/* Replaces a by the lower triangle l for which l l' = a. */
kernel void potrf(global double *a, uint n)
{
    for (uint j = 0; j < n; j++) {
        const uint first_row = j - j % BLOCK_ROWS;
        for (uint row = first_row; j % BLOCK_COLUMNS == 0 && row < n; row += BLOCK_ROWS)
            update(a, a, a, n, row, j, j);
        double square = a[j * n + j];
        for (uint k = j - j % BLOCK_COLUMNS; k < j; k++)
            square -= a[k * n + j] * a[k * n + j];
        for (uint row = first_row; row < n; row += BLOCK_ROWS)
            solve_column(a, a, n, row, j, sqrt(square));
    }
}

/* Replaces a by the x for which x l' = a. */
kernel void trsm(global const double *l, global double *a, uint n)
{
    for (uint row = 0; row < n; row += BLOCK_ROWS) {
        for (uint j = 0; j < n; j++) {
            if (j % BLOCK_COLUMNS == 0)
                update(a, l, a, n, row, j, j);
            solve_column(l, a, n, row, j, l[j * n + j]);
        }
    }
}

/* c -= a a', in the lower triangle. */
kernel void syrk(global const double *a, global double *c, uint n)
{
    for (uint row = 0; row < n; row += BLOCK_ROWS)
        for (uint column = 0; column < row + BLOCK_ROWS; column += BLOCK_COLUMNS)
            update(a, a, c, n, row, column, n);
}

/* c -= a b' */
kernel void gemm(global const double *a, global const double *b, global double *c, uint n)
{
    for (uint row = 0; row < n; row += BLOCK_ROWS)
        for (uint column = 0; column < n; column += BLOCK_COLUMNS)
            update(a, b, c, n, row, column, n);
}
