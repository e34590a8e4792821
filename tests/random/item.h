/* What one work-item of a random kernel does, as a table says. This is both C and OpenCL C, so the
 * serial model and the devices differ only in where and when they run it. */
#ifndef CLDAG_TESTS_RANDOM_ITEM_H
#define CLDAG_TESTS_RANDOM_ITEM_H

#ifdef __OPENCL_VERSION__
#define GLOBAL global
#else
#define GLOBAL
#endif

enum { OPERANDS = 3, TERM_LIMIT = 2, SAMPLES = 4, GROUP_LIMIT = 64 };
enum { ID_X = 0, ID_GROUP_X = 3, ID_NONE = 6 };
enum { SCATTER_NOTHING, SCATTER_SUM, SCATTER_MIN, SCATTER_MAX, SCATTER_OR }; /* as cldag_operator */
enum { EDGE_DROP, EDGE_WRAP, EDGE_CLAMP };

/* The indices (scale * id + offset + k) / divisor, from the bound [0] to the bound [1]. */
struct subscript {
    short scale[2], offset[2];
    short id, divisor, adds_k, edge;
};

struct pattern {
    short count;
    struct subscript terms[TERM_LIMIT][3];
};

struct operand {
    short size[3], element_size;
    /* Set where one launch both reads and writes a buffer. It then writes only elements of one
     * colour and reads only the others, so it does not race. */
    short is_coloured;
    short accumulates;   /* an item reads each element that it writes */
    short writes_corner; /* of each term, only the first element */
    struct pattern reads, writes;
};

struct table {
    short salt;
    short local_size[3];       /* or zeros */
    short period[3], phase[3]; /* only items with id % period == phase work */
    short idle_eighths;        /* of those, this many in 8 do nothing either */
    short is_tame;             /* see finish_byte */
    short scatters;            /* into the first operand, of uints, instead of using its patterns */
    struct operand operands[OPERANDS];
};

struct item {
    int id[ID_NONE + 1]; /* global ids, group ids and a zero */
    int range[3];
    int k;
    unsigned value; /* goes into what it writes */
};

/* The indices of one term for one item, before the edge rule. */
struct span {
    int first[3], count[3];
};

static inline unsigned stir(unsigned hash, unsigned value)
{
    hash = (hash ^ value) * 0x9e3779b1U + 0x7f4a7c15U;
    return hash ^ hash >> 15;
}

/* Every byte is odd, which sets it apart from one that was never written. Any four tame ones make a
 * float near 1 or -1, so that the order of a sum shows in its result. */
static inline unsigned char finish_byte(int is_tame, unsigned hash)
{
    return (unsigned char)(is_tame ? (hash & 0x86) | 0x39 : hash | 1);
}

static inline int modulo(int value, int divisor)
{
    return (value % divisor + divisor) % divisor;
}

static inline int bound_at(const struct subscript *subscript, int side, const struct item *item)
{
    const int value = subscript->scale[side] * item->id[subscript->id] + subscript->offset[side] +
                      subscript->adds_k * item->k;
    return (value - modulo(value, subscript->divisor)) / subscript->divisor;
}

/* Returns the number of points. */
static inline int span_of(const struct subscript *term, const struct item *item, struct span *span)
{
    int points = 1;
    for (int d = 0; d < 3; d++) {
        span->first[d] = bound_at(&term[d], 0, item);
        span->count[d] = bound_at(&term[d], 1, item) - span->first[d] + 1;
        points *= span->count[d] > 0 ? span->count[d] : 0;
    }
    return points;
}

static inline int span_written(const struct operand *operand, const struct subscript *term,
                               const struct item *item, struct span *span)
{
    const int points = span_of(term, item, span);
    return operand->writes_corner && points > 0 ? 1 : points;
}

/* The element at a span's point, counted in C order, or -1 if the item may not touch it. */
static inline int element_at(const struct operand *operand, const struct subscript *term,
                             const struct span *span, int point, unsigned colour)
{
    int element = 0;
    int stride = 1;
    for (int d = 2; d >= 0; d--) {
        const int size = operand->size[d];
        int index = span->first[d] + point % span->count[d];
        if (term[d].edge == EDGE_WRAP)
            index = modulo(index, size);
        if (term[d].edge == EDGE_CLAMP)
            index = index < 0 ? 0 : index < size ? index : size - 1;
        if (index < 0 || index >= size)
            return -1;
        element += index * stride;
        stride *= size;
        point /= span->count[d];
    }
    return operand->is_coloured && stir(0, (unsigned)element) % 2 != colour ? -1 : element;
}

/* 0 for an item that does nothing. No data goes into it, so races can be ruled out beforehand. */
static inline unsigned item_key(const struct table *table, const struct item *item)
{
    unsigned key = (unsigned)table->salt;
    for (int d = 0; d < 3; d++) {
        if (item->id[d] % table->period[d] != table->phase[d])
            return 0;
        key = stir(stir(key, (unsigned)item->id[d]), (unsigned)item->id[ID_GROUP_X + d]);
        key = stir(key, (unsigned)item->range[d]);
    }
    return key % 8 < (unsigned)table->idle_eighths ? 0 : key;
}

/* Reads each term's first point, its last, and some that the key picks. */
static inline unsigned item_read(const struct operand *operand, GLOBAL const unsigned char *data,
                                 const struct item *item, unsigned key, unsigned hash)
{
    for (int t = 0; t < operand->reads.count; t++) {
        struct span span;
        const int points = span_of(operand->reads.terms[t], item, &span);
        for (int sample = 0; sample < SAMPLES && points > 0; sample++) {
            const int point = sample < 2 ? sample * (points - 1)
                                         : (int)(stir(key, (unsigned)sample) % (unsigned)points);
            const int element = element_at(operand, operand->reads.terms[t], &span, point, 0);
            for (int byte = 0; byte < operand->element_size && element >= 0; byte++)
                hash = stir(hash, data[element * operand->element_size + byte]);
        }
    }
    return hash;
}

static inline void item_write(const struct operand *operand, GLOBAL unsigned char *data,
                              const struct item *item, int is_tame, unsigned hash)
{
    for (int t = 0; t < operand->writes.count; t++) {
        struct span span;
        const int points = span_written(operand, operand->writes.terms[t], item, &span);
        for (int point = 0; point < points; point++) {
            const int element = element_at(operand, operand->writes.terms[t], &span, point, 1);
            for (int byte = 0; byte < operand->element_size && element >= 0; byte++) {
                const int at = element * operand->element_size + byte;
                hash = stir(hash, operand->accumulates ? data[at] : 0);
                data[at] = finish_byte(is_tame, hash);
            }
        }
    }
}

static inline unsigned combine_integers(int operation, unsigned a, unsigned b)
{
    if (operation == SCATTER_MIN || operation == SCATTER_MAX)
        return (a < b) == (operation == SCATTER_MIN) ? a : b;
    return operation == SCATTER_OR ? a | b : a + b;
}

static inline void item_scatter(const struct table *table, GLOBAL unsigned *bins, unsigned hash)
{
    const short *const size = table->operands[0].size;
    GLOBAL unsigned *const bin = bins + stir(hash, 1) % (unsigned)(size[0] * size[1] * size[2]);
#ifdef __OPENCL_VERSION__
    for (unsigned old = 0, found;
         (found = atomic_cmpxchg(bin, old, combine_integers(table->scatters, old, hash))) != old;)
        old = found;
#else
    *bin = combine_integers(table->scatters, *bin, hash);
#endif
}

static inline void item_run(const struct table *table, GLOBAL unsigned char *const *data,
                            const struct item *item)
{
    const unsigned key = item_key(table, item);
    unsigned hash = stir(key, item->value);
    for (int i = 0; i < OPERANDS && key != 0; i++)
        hash = item_read(&table->operands[i], data[i], item, key, hash);
    for (int i = 0; i < OPERANDS && key != 0; i++)
        item_write(&table->operands[i], data[i], item, table->is_tame, hash);
    if (key != 0 && table->scatters)
        item_scatter(table, (GLOBAL unsigned *)data[0], hash);
}

#endif
