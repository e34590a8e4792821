/* Sets of devices, or of domains, which are numbered alike. */
#ifndef CLDAG_MACHINE_DEVICE_SET_H
#define CLDAG_MACHINE_DEVICE_SET_H

#include <stdint.h>
#include <string.h>

enum { DEVICE_LIMIT = 1024, SET_WORD_BITS = 64 };

/* All zeros is the empty set, and equal sets have the same bytes. */
typedef struct {
    uint64_t occupied; /* a bit for each word that is not 0, so that no search visits the others */
    uint64_t words[DEVICE_LIMIT / SET_WORD_BITS];
} device_set;

static inline uint64_t set_bit(uint32_t place)
{
    return UINT64_C(1) << place % SET_WORD_BITS;
}

/* The lowest bit that is set from `place` on, or DEVICE_LIMIT. */
static inline uint32_t set_word_next(uint64_t word, uint32_t place)
{
    const uint64_t rest = place < SET_WORD_BITS ? word >> place : 0;
    return rest ? place + (uint32_t)__builtin_ctzll(rest) : DEVICE_LIMIT;
}

static inline void device_set_put_word(device_set *set, uint32_t index, uint64_t word)
{
    set->words[index] = word;
    set->occupied = word ? set->occupied | set_bit(index) : set->occupied & ~set_bit(index);
}

static inline bool device_set_is_empty(const device_set *set)
{
    return set->occupied == 0;
}

static inline bool device_set_equal(const device_set *a, const device_set *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

static inline bool device_set_has(const device_set *set, uint32_t device)
{
    return set->words[device / SET_WORD_BITS] & set_bit(device);
}

static inline void device_set_add(device_set *set, uint32_t device)
{
    set->words[device / SET_WORD_BITS] |= set_bit(device);
    set->occupied |= set_bit(device / SET_WORD_BITS);
}

static inline void device_set_remove(device_set *set, uint32_t device)
{
    const uint32_t index = device / SET_WORD_BITS;
    device_set_put_word(set, index, set->words[index] & ~set_bit(device));
}

static inline device_set device_set_of(uint32_t device)
{
    device_set set = {};
    device_set_add(&set, device);
    return set;
}

/* The devices below `count`. */
static inline device_set device_set_first(uint32_t count)
{
    device_set set = {};
    for (uint32_t first = 0; first < count; first += SET_WORD_BITS)
        device_set_put_word(&set, first / SET_WORD_BITS,
                            count - first < SET_WORD_BITS ? set_bit(count) - 1 : UINT64_MAX);
    return set;
}

static inline void device_set_unite(device_set *set, const device_set *other)
{
    for (uint32_t i = 0; other->occupied >> i; i++)
        device_set_put_word(set, i, set->words[i] | other->words[i]);
}

static inline void device_set_intersect(device_set *set, const device_set *other)
{
    for (uint32_t i = 0; set->occupied >> i; i++)
        device_set_put_word(set, i, set->words[i] & other->words[i]);
}

static inline uint32_t device_set_count(const device_set *set)
{
    uint32_t count = 0;
    for (uint32_t i = 0; set->occupied >> i; i++)
        count += (uint32_t)__builtin_popcountll(set->words[i]);
    return count;
}

/* The lowest member from `device` on, or DEVICE_LIMIT. */
static inline uint32_t device_set_next(const device_set *set, uint32_t device)
{
    uint32_t index = device / SET_WORD_BITS;
    const uint64_t rest = device < DEVICE_LIMIT ? set->words[index] >> device % SET_WORD_BITS : 0;
    if (rest)
        return device + (uint32_t)__builtin_ctzll(rest);
    index = set_word_next(set->occupied, index + 1);
    return index < DEVICE_LIMIT ? index * SET_WORD_BITS + set_word_next(set->words[index], 0)
                                : DEVICE_LIMIT;
}

/* In rising order. The body may remove members. */
#define DEVICE_SET_EACH(device, set)                                                               \
    for (uint32_t device = device_set_next(set, 0); device < DEVICE_LIMIT;                         \
         device = device_set_next(set, device + 1))

#endif
