/* The kernels of shapes.c. */

kernel void chain(global uint *values, uint step)
{
    const size_t i = get_global_id(0);
    values[i] = 3 * values[i] + step;
}

kernel void stencil(global const uint *left, global const uint *middle, global const uint *right,
                    global uint *next, uint step)
{
    const size_t i = get_global_id(0);
    next[i] = 3 * left[i] + 5 * middle[i] + 7 * right[i] + step;
}

/* Mixes the tile whose first column is `other` into the one at `left`. */
kernel void tiles(global uint *values, int top, int left, int other)
{
    global uint *row = values + (top + get_global_id(1)) * SIDE + get_global_id(0);
    row[left] = 3 * row[left] + 2 * row[other] + 1;
}
