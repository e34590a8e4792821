/* Up to DEPTH iterations in one pass over memory, for CPUs.
 *
 * A work-item walks down a tile and keeps its last few rows in a ring that fits the cache. The
 * sweeps follow one another a row apart: when a band of rows arrives, sweep s relaxes the band that
 * lies s rows higher. Each sweep spoils one more cell round the rim, so a tile reads that much more
 * than it writes. The ring holds even and odd columns apart, so that a sweep works on whole
 * vectors.
 *
 * The host defines DEPTH and WIDTH, the columns that a tile writes. WIDTH and `pitch` are multiples
 * of BLOCK, and `pitch` is the first such multiple that holds a row. */

#define SWEEPS (2 * DEPTH)

/* Few enough rows to stay in the first-level cache from one sweep to the next. */
#define BAND 4
#define RING (SWEEPS + BAND + 1)

/* The columns that make one vector of each parity. */
#define BLOCK 32
#define MARGIN ((SWEEPS + BLOCK - 1) / BLOCK * BLOCK)
#define BLOCKS ((WIDTH + 2 * MARGIN) / BLOCK)

typedef VECTOR(REAL, 16) packed;

typedef struct line {
    packed even[BLOCKS + 1]; /* the spare one gives the last odd cell a right neighbour */
    packed odd[BLOCKS];
} line;

/* What relaxing a row takes, besides the cells. */
typedef struct rule {
    real omega;
    const line *column_terms;
    real row_term;
} rule;

INLINE void fill_terms(line *terms, int start, int columns, real strength)
{
    for (int i = 0; i < BLOCKS * BLOCK / 2; i++) {
        ((real *)terms->even)[i] = TERM(start + 2 * i, columns, strength);
        ((real *)terms->odd)[i] = TERM(start + 2 * i + 1, columns, strength);
    }
}

INLINE void load_line(line *row, global const packed *from, int blocks)
{
    for (int i = 0; i < blocks; i++) {
        const packed low = from[2 * i], high = from[2 * i + 1];
        row->even[i] = (packed)(low.even, high.even);
        row->odd[i] = (packed)(low.odd, high.odd);
    }
    row->even[blocks] = 0;
}

INLINE void store_line(const line *row, global packed *to, int first_block, int end_block)
{
    for (int i = first_block; i < end_block; i++) {
        packed low = 0, high = 0;
        low.even = row->even[i].lo;
        low.odd = row->odd[i].lo;
        high.even = row->even[i].hi;
        high.odd = row->odd[i].hi;
        to[2 * i] = low;
        to[2 * i + 1] = high;
    }
}

INLINE void relax_even(line *row, const line *above, const line *below, int blocks, rule rule)
{
    packed before = 0;
    for (int i = 0; i < blocks; i++) {
        const packed right = row->odd[i];
        const packed left = (packed)(before.sf, right.s012, right.s3456, right.s789abcde);
        const packed mean = WITH_SOURCE(MEAN(left, right, above->even[i], below->even[i]),
                                        rule.column_terms->even[i], rule.row_term);
        row->even[i] = RELAXED(row->even[i], mean, rule.omega);
        before = right;
    }
}

INLINE void relax_odd(line *row, const line *above, const line *below, int blocks, rule rule)
{
    packed left = row->even[0];
    for (int i = 0; i < blocks; i++) {
        const packed after = row->even[i + 1];
        const packed right = (packed)(left.s12345678, left.s9abc, left.sdef, after.s0);
        const packed mean = WITH_SOURCE(MEAN(left, right, above->odd[i], below->odd[i]),
                                        rule.column_terms->odd[i], rule.row_term);
        row->odd[i] = RELAXED(row->odd[i], mean, rule.omega);
        left = after;
    }
}

/* Relaxes the odd or even cells of row y, which has `cells` cells in the grid. The first and the
 * last are put back: each is either a fixed cell, which shields the grid from the padding beyond
 * it, or the outermost cell of a margin, which has no right value to take. */
INLINE void relax_line(line ring[RING], int y, bool odd, int cells, rule rule)
{
    line *row = &ring[y % RING];
    const line *above = &ring[(y - 1) % RING], *below = &ring[(y + 1) % RING];
    const int blocks = (cells + BLOCK - 1) / BLOCK;
    real *first = (real *)row->even;
    real *last = (real *)(cells % 2 ? row->even : row->odd) + (cells - 1) / 2;
    const real first_value = *first, last_value = *last;
    if (odd)
        relax_odd(row, above, below, blocks, rule);
    else
        relax_even(row, above, below, blocks, rule);
    *first = first_value;
    *last = last_value;
}

/* Asks for one of the SWEEPS / BAND slices of a row, so that memory works while the sweeps do.
 * OpenCL's own prefetch() gains nothing on PoCL, and the built-in needs a native target. */
INLINE void prefetch_slice(global const real *row, int cells, int slice)
{
#if defined(__x86_64__) || defined(__aarch64__)
    const int cache_line = 64 / sizeof(real), size = cells / (SWEEPS / BAND);
    for (int x = slice * size; x < (slice + 1) * size; x += cache_line)
        __builtin_prefetch((const void *)(uintptr_t)(row + x), 0, 2);
#endif
}

kernel void tuned(global const real *restrict in, global real *restrict out, int rows, int columns,
                  int pitch, real omega, real strength, int height, int iterations)
{
    const int sweeps = 2 * iterations;
    const int left = get_global_id(0) * WIDTH, right = min(left + WIDTH, pitch);
    const int top = get_global_id(1) * height, bottom = min(top + height, rows);
    const int start = max(left - MARGIN, 0), end = min(right + MARGIN, pitch);
    const int end_row = min(bottom + sweeps, rows);

    line ring[RING], column_terms;
    if (POISSON)
        fill_terms(&column_terms, start, columns, strength);
    for (int first = max(top - sweeps, 0); first < bottom + sweeps; first += BAND) {
        for (int y = first; y < min(first + BAND, end_row); y++)
            load_line(&ring[y % RING], (global const packed *)(in + (size_t)y * pitch + start),
                      (end - start) / BLOCK);

        for (int s = 1; s <= sweeps; s++) {
            const int ahead = (s - 1) / (SWEEPS / BAND), slice = (s - 1) % (SWEEPS / BAND);
            const size_t next_in = min(first + BAND + ahead, end_row - 1);
            const size_t next_out = clamp(first - sweeps + ahead, top, bottom - 1);
            prefetch_slice(in + next_in * pitch + start, end - start, slice);
            prefetch_slice(out + next_out * pitch + left, right - left, slice);

            /* Only these rows can be right after sweep s, and only these are needed. */
            const int from = max(top - (sweeps - s), 1), to = min(bottom + (sweeps - s), rows - 1);
            for (int y = max(first - s, from); y < min(first - s + BAND, to); y++)
                relax_line(ring, y, (y + s) % 2 == 0, min(end, columns) - start,
                           (rule){omega, &column_terms, TERM(y, rows, strength)});
        }

        for (int y = max(first - sweeps, top); y < min(first - sweeps + BAND, bottom); y++)
            store_line(&ring[y % RING], (global packed *)(out + (size_t)y * pitch + start),
                       (left - start) / BLOCK, (right - start) / BLOCK);
    }
}
