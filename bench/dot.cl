/* Dot products in two stages, as a careful user writes them. The host defines GROUP. */

/* Only item 0 gets the sum. */
double group_sum(double value, local double *sums)
{
    const uint item = get_local_id(0);
    sums[item] = value;
    for (uint step = GROUP / 2; step > 0; step /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < step)
            sums[item] += sums[item + step];
    }
    return sums[item];
}

kernel void dot_by_groups(global const double *a, global const double *b, global double *partials,
                          uint count)
{
    local double sums[GROUP];
    double2 sum = {get_global_id(0) == 0 && count % 2 ? a[count - 1] * b[count - 1] : 0, 0};
    const uint stride = get_global_size(0);
#pragma unroll 4
    for (uint i = get_global_id(0); i < count / 2; i += stride)
        sum += ((global const double2 *)a)[i] * ((global const double2 *)b)[i];
    const double total = group_sum(sum.s0 + sum.s1, sums);
    if (get_local_id(0) == 0)
        partials[get_group_id(0)] = total;
}

kernel void dot_total(global const double *partials, global double *result, uint count)
{
    local double sums[GROUP];
    double sum = 0;
    for (uint i = get_local_id(0); i < count; i += GROUP)
        sum += partials[i];
    const double total = group_sum(sum, sums);
    if (get_local_id(0) == 0)
        *result = total;
}
