/* Kernels that only read. A work-group takes a chunk of `loads` vectors for each of its items, and
 * goes on to further chunks if the launch has too few groups. */

static inline __attribute__((always_inline)) void
read_all(global const float *floats, uint count, volatile global int *total, int checks, uint loads)
{
    global const float4 *vectors = (global const float4 *)floats;
    const uint size = get_local_size(0), chunk = loads * size, chunks = count / 4 / chunk;
    float4 sums = 0;
    for (uint c = get_group_id(0); c < chunks; c += get_num_groups(0)) {
        global const float4 *own = vectors + c * chunk + get_local_id(0);
#pragma unroll
        for (uint i = 0; i < loads; i++)
            sums += own[i * size];
    }
    for (uint i = chunks * chunk * 4 + get_global_id(0); i < count; i += get_global_size(0))
        sums.s0 += floats[i];

    /* No sum is a NaN, but the compiler must load everything to find that out. */
    const float sum = (sums.s0 + sums.s1) + (sums.s2 + sums.s3);
    if (checks || isnan(sum))
        atomic_add(total, (int)sum);
}

#define DEFINE_READ(loads)                                                                         \
    kernel void read##loads(global const float *restrict floats, uint count,                       \
                            volatile global int *total, int checks)                                \
    {                                                                                              \
        read_all(floats, count, total, checks, loads);                                             \
    }

DEFINE_READ(1)
DEFINE_READ(2)
DEFINE_READ(4)
DEFINE_READ(8)
DEFINE_READ(16)
