/* Up to DEPTH iterations in one pass over memory, for GPUs.
 *
 * A work-group is a row of LANES lanes that walks down a tile, each lane holding CELLS adjacent
 * cells of the last few rows in registers. The sweeps follow one another a row apart: when row y
 * arrives, sweep s relaxes row y - s, and row y - SWEEPS is finished. Each sweep spoils one more
 * cell round the rim, so a tile reads that much more than it writes.
 *
 * The host defines DEPTH (15 at most), LANES, CELLS, WIDTH (the columns that a tile writes, which
 * leaves margins of SWEEPS or more in whole lanes) and SHUFFLES (0 to forbid them). `pitch` is a
 * multiple of CELLS, and `height` is even. */

#define SWEEPS (2 * DEPTH)
#define MARGIN ((LANES * CELLS - WIDTH) / 2)

/* Rows on their way from memory, which is also how far the walk is unrolled. It is even, so that
 * the colour of each step is a constant. */
#define AHEAD 4

typedef VECTOR(REAL, CELLS) packed;
typedef union span {
    packed whole;
    real cell[CELLS];
} span;

/* exchange() replaces each of a lane's values by that of the lane to its right or left. The lanes
 * at the ends get values of no meaning. Only NVIDIA's compiler defines this extension. */
#if SHUFFLES && defined(cl_nv_pragma_unroll)

INLINE uint shuffle_word(uint word, bool from_right)
{
    if (from_right)
        __asm__ volatile("shfl.sync.down.b32 %0, %0, 1, 31, 0xffffffff;" : "+r"(word));
    else
        __asm__ volatile("shfl.sync.up.b32 %0, %0, 1, 0, 0xffffffff;" : "+r"(word));
    return word;
}

INLINE void exchange(real values[SWEEPS], bool from_right, local real *scratch)
{
#pragma unroll
    for (int s = 0; s < SWEEPS; s++) {
        union {
            real value;
            uint word[sizeof(real) / sizeof(uint)];
        } bits = {values[s]};
#pragma unroll
        for (uint i = 0; i < sizeof(real) / sizeof(uint); i++)
            bits.word[i] = shuffle_word(bits.word[i], from_right);
        values[s] = bits.value;
    }
}

#else

/* The directions alternate and each has half of `scratch`, so one barrier is enough. */
INLINE void exchange(real values[SWEEPS], bool from_right, local real *scratch)
{
    const uint lane = get_local_id(0);
    const uint neighbour = (from_right ? lane + 1 : lane - 1) % LANES;
    local real *slots = scratch + (from_right ? SWEEPS * LANES : 0);
#pragma unroll
    for (int s = 0; s < SWEEPS; s++)
        slots[s * LANES + lane] = values[s];
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int s = 0; s < SWEEPS; s++)
        values[s] = slots[s * LANES + neighbour];
}

#endif

/* What one lane is to do. */
typedef struct task {
    global const real *in; /* at the lane's first cell of row 0, or the nearest one in the grid */
    global real *out;
    local real *scratch;
    int rows, columns, pitch;
    int x;           /* the lane's first column */
    int top, bottom; /* the rows to write, `bottom` excluded */
    bool writes;     /* false in the margins and past the grid */
    uint sweeps;     /* bit s is set if sweep s is wanted, counting from 1 */
    real omega, strength;
} task;

/* Rows outside the footprint may not exist on this device, so the nearest one stands in. */
INLINE packed load_row(const task *task, int y, bool guarded)
{
    const int last = min(task->bottom + SWEEPS, task->rows) - 1;
    const int row = min(guarded ? max(y, 0) : y, last);
    return *(global const packed *)(task->in + (long)row * task->pitch);
}

/* Applies sweep s to the odd or even cells of window[s], for every s. If `guarded`, fixed columns
 * stay as they are, and so does window[s] unless bit s of `free_rows` is set: testing bits is much
 * cheaper than comparing row numbers. */
INLINE void relax_window(const task *task, span window[SWEEPS + 2],
                         const real row_terms[SWEEPS + 2], bool odd, uint free_rows, bool guarded)
{
    real beside[SWEEPS];
#pragma unroll
    for (int s = 1; s <= SWEEPS; s++)
        beside[s - 1] = window[s].cell[odd ? 0 : CELLS - 1];
    exchange(beside, odd, task->scratch);

#pragma unroll
    for (int s = 1; s <= SWEEPS; s++) {
        real *row = window[s].cell;
#pragma unroll
        for (int c = odd; c < CELLS; c += 2) {
            const real left = c > 0 ? row[c - 1] : beside[s - 1];
            const real right = c < CELLS - 1 ? row[c + 1] : beside[s - 1];
            const int x = task->x + c;
            const real mean =
                WITH_SOURCE(MEAN(left, right, window[s + 1].cell[c], window[s - 1].cell[c]),
                            TERM(x, task->columns, task->strength), row_terms[s]);
            const real next = RELAXED(row[c], mean, task->omega);
            const uint free_cells = x > 0 && x < task->columns - 1 ? free_rows : 0;
            row[c] = !guarded || free_cells & 1u << s ? next : row[c];
        }
    }
}

INLINE void walk(const task *task, bool guarded)
{
    span window[SWEEPS + 2] = {0};    /* window[s] is row y - s */
    real row_terms[SWEEPS + 2] = {0}; /* of the same rows; with no source they take no registers */
    uint free_rows = 0; /* bit s is set unless window[s] is fixed or outside the grid */
    packed arriving[AHEAD];
#pragma unroll
    for (int i = 0; i < AHEAD; i++)
        arriving[i] = load_row(task, task->top - SWEEPS + i, guarded);

#pragma unroll 1
    for (int first = task->top - SWEEPS; first < task->bottom + SWEEPS; first += AHEAD) {
#pragma unroll
        for (int i = 0; i < AHEAD; i++) {
            const int y = first + i;
#pragma unroll
            for (int s = SWEEPS + 1; s > 0; s--) {
                window[s] = window[s - 1];
                row_terms[s] = row_terms[s - 1];
            }
            row_terms[0] = TERM(y, task->rows, task->strength);
            window[0].whole = arriving[i];
            arriving[i] = load_row(task, y + AHEAD, guarded);
            free_rows = free_rows << 1 | (y > 0 && y < task->rows - 1);

            relax_window(task, window, row_terms, i % 2 == 0, free_rows & task->sweeps, guarded);

            const int done = y - SWEEPS;
            if (task->writes && done >= task->top && done < task->bottom)
                *(global packed *)(task->out + (long)done * task->pitch) = window[SWEEPS].whole;
        }
    }
}

/* `scratch` holds 2 * SWEEPS * LANES values. */
kernel void tuned(global const real *restrict in, global real *restrict out, int rows, int columns,
                  int pitch, real omega, real strength, int height, int iterations,
                  local real *scratch)
{
    const int left = get_global_id(0) / LANES * WIDTH;
    const int top = get_global_id(1) * height;
    const int x = left - MARGIN + (int)get_local_id(0) * CELLS;
    const task task = {
        .in = in + clamp(x, 0, pitch - CELLS),
        .out = out + x,
        .scratch = scratch,
        .rows = rows,
        .columns = columns,
        .pitch = pitch,
        .x = x,
        .top = top,
        .bottom = min(top + height, rows),
        .writes = x >= left && x < min(left + WIDTH, columns),
        .sweeps = (2u << 2 * iterations) - 2,
        .omega = omega,
        .strength = strength,
    };

    /* Most tiles meet no fixed cell, and get a copy of the walk that tests for none. */
    if (iterations == DEPTH && left >= SWEEPS && left + WIDTH + SWEEPS <= columns &&
        top >= SWEEPS && top + height + SWEEPS <= rows)
        walk(&task, false);
    else
        walk(&task, true);
}
