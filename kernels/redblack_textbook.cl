/* One sweep in place, with a work-item for each cell of the colour. */
kernel void textbook(global real *grid, int rows, int columns, int pitch, real omega, real strength,
                     int colour)
{
    const int y = get_global_id(1);
    const int x = 2 * get_global_id(0) + ((y + colour) & 1);
    if (x < 1 || y < 1 || x > columns - 2 || y > rows - 2)
        return;
    global real *cell = grid + (size_t)y * pitch + x;
    const real mean = WITH_SOURCE(MEAN(cell[-1], cell[1], cell[-pitch], cell[pitch]),
                                  TERM(x, columns, strength), TERM(y, rows, strength));
    *cell = RELAXED(*cell, mean, omega);
}
