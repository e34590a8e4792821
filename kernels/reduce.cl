/* Reductions whose result does not depend on how the work is shared out.
 *
 * The elements are the leaves of a perfect binary tree, padded with IDENTITY. Any run of them falls
 * into a few whole subtrees, which the device that holds the run reduces by itself; `finish` joins
 * the subtrees of all the runs. A pass climbs BLOCK_BITS levels, and the last up to two more.
 *
 * The host defines INPUT, VALUE, IDENTITY, BLOCK_BITS, GROUP, SLOTS, JOINED_RUNS, one of IS_SUM,
 * IS_MIN, IS_MAX and IS_OR, and FACTORS: 1, or 2 for the products of a and b. */
#pragma OPENCL FP_CONTRACT OFF
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define TO_VALUES JOIN(convert_, JOIN(VALUE, 16))
#define BLOCK (1UL << BLOCK_BITS)

typedef INPUT input;
typedef VALUE value;
typedef JOIN(INPUT, 4) input4;
typedef JOIN(VALUE, 4) value4;
typedef JOIN(INPUT, 16) input16;
typedef JOIN(VALUE, 16) value16;

#if defined(IS_SUM)
#define COMBINE(a, b) ((a) + (b))
#elif defined(IS_MIN)
#define COMBINE(a, b) ((b) < (a) || (b) != (b) ? (b) : (a))
#elif defined(IS_MAX)
#define COMBINE(a, b) ((b) > (a) || (b) != (b) ? (b) : (a))
#else
#define COMBINE(a, b) ((a) | (b))
#endif

/* Sixteen leaves, which are IDENTITY from `limit` on. */
value16 leaves(global const input *a, global const input *b, ulong first, ulong limit)
{
    if (first + 16 <= limit) {
        const value16 v = TO_VALUES(*(global const input16 *)(a + first));
        if (FACTORS == 1)
            return v;
        return v * TO_VALUES(*(global const input16 *)(b + first));
    }
    if (first >= limit)
        return (value16)(IDENTITY);
    value v[16];
#pragma unroll
    for (int i = 0; i < 16; i++) {
        v[i] = IDENTITY;
        if (first + i < limit)
            v[i] = FACTORS == 1 ? (value)a[first + i] : (value)a[first + i] * (value)b[first + i];
    }
    return (value16)(v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7], v[8], v[9], v[10], v[11],
                     v[12], v[13], v[14], v[15]);
}

/* The 16 parents of 32 neighbours. */
value16 parents(value16 left, value16 right)
{
    const value16 even = (value16)(left.even, right.even), odd = (value16)(left.odd, right.odd);
    return COMBINE(even, odd);
}

/* The 4 grandparents of 16 neighbours. */
value4 grandparents(value16 v)
{
    const JOIN(VALUE, 8) v8 = COMBINE(v.even, v.odd);
    return COMBINE(v8.even, v8.odd);
}

value root(value16 v)
{
    const value4 v4 = grandparents(v);
    const JOIN(VALUE, 2) v2 = COMBINE(v4.even, v4.odd);
    return COMBINE(v2.x, v2.y);
}

/* The height of the largest subtree that starts at `begin` and does not pass `end`. */
uint subtree_bits(ulong begin, ulong end)
{
    const ulong fitting = 1UL << (63 - clz(end - begin));
    return 63 - clz((begin | fitting) & -(begin | fitting));
}

/* As in lib/compile/reduce.c. The nodes `shift` levels up start at `source`, and `count` of them
 * are not padding. The first groups reduce whole blocks of them for the next pass, and each later
 * one does one subtree of the run from `begin` to `end`, if that ends by the level `top`. */
typedef struct {
    ulong source, count, shift, top;
    ulong first_block, blocks, target;
    ulong begin, end, slots;
} pass;

typedef struct {
    ulong first, limit;
    global value *result; /* 0 if the group has nothing to do */
} job;

job find_job(pass p, global value *levels, global value *subtrees)
{
    const ulong group = get_group_id(0), block = p.first_block + group;
    if (group < p.blocks)
        return (job){block * BLOCK, min(block * BLOCK + BLOCK, p.count), levels + p.target + block};
    for (ulong skipped = p.blocks; skipped < group; skipped++)
        p.begin += 1UL << subtree_bits(p.begin, p.end);
    const uint bits = subtree_bits(p.begin, p.end);
    if (bits > p.top || (bits <= p.shift && p.shift > 0))
        return (job){0, 0, 0};
    const ulong first = p.begin >> p.shift;
    return (job){first, min(first + (1UL << (bits - p.shift)), p.count),
                 subtrees + p.slots + (group - p.blocks)};
}

value root_of_four(const value tops[4])
{
    const value left = COMBINE(tops[0], tops[1]), right = COMBINE(tops[2], tops[3]);
    return COMBINE(left, right);
}

/* Whole subtrees wait on a stack for their right-hand siblings. */
value block_by_item(global const input *a, global const input *b, ulong first, ulong limit)
{
    value16 stack[BLOCK_BITS];
    int height = 0;
    for (uint i = 0; i < BLOCK / 64; i++) {
        const ulong at = first + 64 * i;
        value16 v = parents(parents(leaves(a, b, at, limit), leaves(a, b, at + 16, limit)),
                            parents(leaves(a, b, at + 32, limit), leaves(a, b, at + 48, limit)));
        for (uint carry = i; carry & 1; carry >>= 1)
            v = parents(stack[--height], v);
        stack[height++] = v;
    }
    return root(stack[0]);
}

/* For CPUs. */
kernel void reduce_by_item(global const input *a, global const input *b, global value *levels,
                           global value *subtrees, pass p)
{
    const job own = find_job(p, levels, subtrees);
    value tops[4] = {IDENTITY, IDENTITY, IDENTITY, IDENTITY};
    for (uint i = 0; own.first + i * BLOCK < own.limit; i++)
        tops[i] = block_by_item(a + p.source, b, own.first + i * BLOCK, own.limit);
    if (own.result)
        *own.result = root_of_four(tops);
}

/* Four runs of four elements, a quarter of a block apart, so that a group reads without gaps. */
value16 spread_out(global const input *first)
{
    global const input4 *const at = (global const input4 *)first;
    return TO_VALUES((input16)(at[0], at[GROUP], at[2 * GROUP], at[3 * GROUP]));
}

/* Leaves in `nodes` the grandparents of a block's leaves, four for each work-item. */
void start_block(global const input *a, global const input *b, ulong first, ulong limit,
                 local value *nodes)
{
    const uint item = get_local_id(0);
    if (first + BLOCK > limit) {
        vstore4(grandparents(leaves(a, b, first + 16 * item, limit)), item, nodes);
        return;
    }
    const value16 v = spread_out(a + first + 4 * item);
    const value4 four = grandparents(FACTORS == 1 ? v : v * spread_out(b + first + 4 * item));
    nodes[item] = four.x;
    nodes[item + GROUP] = four.y;
    nodes[item + 2 * GROUP] = four.z;
    nodes[item + 3 * GROUP] = four.w;
}

/* For GPUs, where a block is 16 leaves for each work-item. `lower` has five values for each. */
kernel void reduce_by_group(global const input *a, global const input *b, global value *levels,
                            global value *subtrees, pass p, local value16 *lower)
{
    const job own = find_job(p, levels, subtrees);
    const uint item = get_local_id(0);
    local value16 *const upper = lower + GROUP / 4;
    uint blocks = 0;
    for (; own.first + blocks * BLOCK < own.limit; blocks++) {
        start_block(a + p.source, b, own.first + blocks * BLOCK, own.limit, (local value *)lower);
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < GROUP / 4)
            ((local value *)upper)[blocks * GROUP / 4 + item] = root(lower[item]);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (item != 0 || !own.result)
        return;
    value tops[4];
#pragma unroll
    for (uint i = 0; i < 4; i++) {
        local const value16 *const top = upper + 4 * i;
        tops[i] =
            i < blocks ? root(parents(parents(top[0], top[1]), parents(top[2], top[3]))) : IDENTITY;
    }
    *own.result = root_of_four(tops);
}

typedef struct {
    ulong source, target; /* where the first run's subtrees start, and where the new ones go */
    ulong begin, runs, ends[JOINED_RUNS];
} cuts;

/* Makes one run of several that follow each other. That of all the elements is one subtree. */
kernel void finish(global const value *subtrees, global value *joined, cuts c)
{
    value stack[SLOTS];
    int height = 0;
    ulong begin = c.begin;
    for (ulong run = 0; run < c.runs; run++) {
        for (global const value *next = subtrees + c.source + run * SLOTS; begin < c.ends[run];
             next++) {
            const ulong leaves = 1UL << subtree_bits(begin, c.ends[run]);
            value v = *next;
            for (ulong at = begin, size = leaves; (at & size) && at - size >= c.begin;
                 at -= size, size *= 2) {
                const value left = stack[--height];
                v = COMBINE(left, v);
            }
            stack[height++] = v;
            begin += leaves;
        }
    }
    for (int i = 0; i < height; i++)
        joined[c.target + i] = stack[i];
}

/* These two serve the private copies of an accumulating argument. */
kernel void clear(global value *private_copy)
{
    private_copy[get_global_id(0)] = IDENTITY;
}

kernel void merge(global value *total, global const value *private_copy)
{
    const value a = total[get_global_id(0)], b = private_copy[get_global_id(0)];
    total[get_global_id(0)] = COMBINE(a, b);
}
