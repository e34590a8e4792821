/* Sums the squared residuals of a strip of 4 columns by STRIP_ROWS rows. The strips are the same on
 * every device, and so is the order of the sum. `pitch` is a multiple of 4. */

typedef VECTOR(REAL, 4) real4;

kernel void residuals(global const real *restrict grid, global real *restrict sums, int rows,
                      int columns, int pitch, real strength)
{
    const int x = 4 * get_global_id(0), strip = get_global_id(1);
    const int top = max(strip * STRIP_ROWS, 1), bottom = min((strip + 1) * STRIP_ROWS, rows - 1);
    real4 sum = 0;
    if (x < columns - 1) {
        const int4 xs = x + (int4)(0, 1, 2, 3);
        const real4 column_terms = {TERM(xs.s0, columns, strength), TERM(xs.s1, columns, strength),
                                    TERM(xs.s2, columns, strength), TERM(xs.s3, columns, strength)};
        /* A cell with no neighbour is fixed, so any value will do. */
        const int before = x > 0 ? -1 : 0, after = x + 4 < columns ? 4 : 0;
        global const real *cells = grid + (size_t)top * pitch + x;
        real4 above = *(global const real4 *)(cells - pitch), here = *(global const real4 *)cells;
#pragma unroll 4
        for (int y = top; y < bottom; y++, cells += pitch) {
            const real4 below = *(global const real4 *)(cells + pitch);
            const real4 left = (real4)(cells[before], here.s012);
            const real4 right = (real4)(here.s123, cells[after]);
            /* Close values subtract exactly, whereas their mean would round the residual away. */
            const real4 change = MEAN(left - here, right - here, above - here, below - here);
            const real4 residual = WITH_SOURCE(change, column_terms, TERM(y, rows, strength));
            sum += residual * residual;
            above = here;
            here = below;
        }
        sum = (real4)(x > 0 ? sum.s0 : 0, xs.s1 < columns - 1 ? sum.s1 : 0,
                      xs.s2 < columns - 1 ? sum.s2 : 0, xs.s3 < columns - 1 ? sum.s3 : 0);
    }
    sums[strip * get_global_size(0) + get_global_id(0)] = (sum.s0 + sum.s1) + (sum.s2 + sum.s3);
}
