/* For plain OpenCL alone: each group leaves one partial result. The host defines GROUP. */
#define REDUCTION(name, element, type, identity, combine)                                          \
    kernel void name(global const element *in, global type *out, uint count)                       \
    {                                                                                              \
        local type partials[GROUP];                                                                \
        const uint item = get_local_id(0);                                                         \
        type own = identity;                                                                       \
        for (uint i = get_global_id(0); i < count; i += get_global_size(0))                        \
            own = combine(own, in[i]);                                                             \
        partials[item] = own;                                                                      \
        for (uint step = GROUP / 2; step > 0; step /= 2) {                                         \
            barrier(CLK_LOCAL_MEM_FENCE);                                                          \
            if (item < step)                                                                       \
                partials[item] = combine(partials[item], partials[item + step]);                   \
        }                                                                                          \
        if (item == 0)                                                                             \
            out[get_group_id(0)] = partials[0];                                                    \
    }

#define PLUS(a, b) ((a) + (b))
REDUCTION(sum_floats, float, float, 0, PLUS)
REDUCTION(sum_bytes, uchar, ulong, 0, PLUS)
REDUCTION(sum_longs, ulong, ulong, 0, PLUS)
REDUCTION(least_float, float, float, INFINITY, fmin)
