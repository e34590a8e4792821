/* Takes a time in proportion to `rounds`, and next to no memory traffic. */
kernel void spin(global uint *values, uint rounds)
{
    const size_t i = get_global_id(0);
    uint value = (uint)i + 1;
    for (uint round = 0; round < rounds; round++)
        value = (value ^ (value >> 7)) * 0x9e3779b1U;
    values[i] = value;
}

/* A stencil down the columns, in integers, so that unlike devices agree exactly. */
kernel void sweep(global uint *to, global const uint *from)
{
    const size_t columns = get_global_size(0), rows = get_global_size(1), y = get_global_id(1);
    const size_t i = y * columns + get_global_id(0);
    to[i] = (y > 0 ? from[i - columns] : 0) + from[i] + (y + 1 < rows ? from[i + columns] : 0);
}
