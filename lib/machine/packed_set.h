/* A set of one machine's devices in a word, for where there are many: in layouts and nodes.
 *
 * The empty set is 0, and equal sets are equal words. Up to SET_WORD_BITS devices the word is a bit
 * mask. In a wider machine it is a place in the machine's table, which remembers every set that was
 * ever packed. That place depends on history, so it must not be hashed or set an order. Packing may
 * add to the table, so one thread at a time uses a machine's packed sets. */
#ifndef CLDAG_MACHINE_PACKED_SET_H
#define CLDAG_MACHINE_PACKED_SET_H

#include "machine/machine.h"

typedef uint64_t packed_set;

/* It starts with the empty set, and then each device alone. On failure too, the caller frees it. */
cldag_status set_table_new(uint32_t device_count, struct set_table **table);
void set_table_free(struct set_table *table);
const device_set *set_table_at(const struct set_table *table, packed_set set);

device_set unpack_set(const struct machine *machine, packed_set set);

/* Whether the word stands for some set of the machine's devices. If so, all lower ones do. */
bool packed_is_valid(const struct machine *machine, packed_set set);

static inline packed_set packed_of(const struct machine *machine, uint32_t device)
{
    return machine->sets ? device + 1 : set_bit(device);
}

static inline bool packed_has(const struct machine *machine, packed_set set, uint32_t device)
{
    return machine->sets ? device_set_has(set_table_at(machine->sets, set), device)
                         : set & set_bit(device);
}

/* The lowest member from `device` on, or DEVICE_LIMIT. */
static inline uint32_t packed_next(const struct machine *machine, packed_set set, uint32_t device)
{
    return machine->sets ? device_set_next(set_table_at(machine->sets, set), device)
                         : set_word_next(set, device);
}

static inline uint32_t packed_count(const struct machine *machine, packed_set set)
{
    return machine->sets ? device_set_count(set_table_at(machine->sets, set))
                         : (uint32_t)__builtin_popcountll(set);
}

#define PACKED_SET_EACH(device, machine, set)                                                      \
    for (uint32_t device = packed_next(machine, set, 0); device < DEVICE_LIMIT;                    \
         device = packed_next(machine, set, device + 1))

/* Each changes *set, or on failure leaves it alone. */
cldag_status packed_unite(const struct machine *machine, packed_set *set, packed_set other);
cldag_status packed_intersect(const struct machine *machine, packed_set *set, packed_set other);

static inline cldag_status packed_add(const struct machine *machine, packed_set *set,
                                      uint32_t device)
{
    return packed_unite(machine, set, packed_of(machine, device));
}

#endif
