/* The kernels of workload.c. Each takes a time in proportion to `work`, whose factor varies so that
 * no compiler can fold the rounds together. */

uint scramble(uint value, uint id, uint work)
{
    value = (value ^ value >> 15) * 2246822519u + id;
    for (uint round = 0; round < work; round++)
        value = value * (2 * id + 3) + 1;
    return value;
}

kernel void update(global uint *values, uint id, uint work)
{
    const size_t i = get_global_id(0);
    values[i] = scramble(values[i], id, work);
}

kernel void mix1(global const uint *a, global uint *result, uint id, uint work)
{
    const size_t i = get_global_id(0);
    result[i] = scramble(3 * a[i], id, work);
}

kernel void mix2(global const uint *a, global const uint *b, global uint *result, uint id,
                 uint work)
{
    const size_t i = get_global_id(0);
    result[i] = scramble(3 * a[i] + 5 * b[i], id, work);
}

kernel void mix3(global const uint *a, global const uint *b, global const uint *c,
                 global uint *result, uint id, uint work)
{
    const size_t i = get_global_id(0);
    result[i] = scramble(3 * a[i] + 5 * b[i] + 7 * c[i], id, work);
}
