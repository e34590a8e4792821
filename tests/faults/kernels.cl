#include "cell.h"

#define CELL (int)(get_global_id(1) * COLUMNS + get_global_id(0))

kernel void smooth(global int *to, global const int *from, global const int *bias, int rows)
{
    to[CELL] = SMOOTHED(from, bias, rows, CELL);
}

kernel void add(global int *to, global const int *a, global const int *b, int amount)
{
    to[CELL] = a[CELL] + b[CELL] + amount;
}
