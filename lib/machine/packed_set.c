#include "machine/packed_set.h"

#include "base/arena.h"
#include "base/array.h"
#include "base/hash.h"

#define HASH_NONFATAL_OOM 1
#define HASH_FUNCTION(key, length, hash) ((hash) = (unsigned)hash_bytes(0, key, length))
#include <uthash.h>

struct entry {
    device_set set;
    packed_set place;
    UT_hash_handle hh;
};

struct set_table {
    struct entry *by_set;
    ARRAY(const device_set *) by_place;
    struct arena entries;
};

static cldag_status find_place(struct set_table *table, const device_set *set, packed_set *place)
{
    struct entry *entry;
    HASH_FIND(hh, table->by_set, set, sizeof *set, entry);
    if (!entry) {
        const struct entry fresh = {*set, table->by_place.count, {}};
        TRY(ARRAY_RESERVE(&table->by_place, table->by_place.count + 1));
        TRY(ARENA_KEEP(&table->entries, &entry, &fresh));
        HASH_ADD_KEYPTR(hh, table->by_set, &entry->set, sizeof entry->set, entry);
        if (!entry->hh.tbl)
            return FAIL_NO_MEMORY();
        table->by_place.items[table->by_place.count++] = &entry->set;
    }
    *place = entry->place;
    return CLDAG_OK;
}

cldag_status set_table_new(uint32_t device_count, struct set_table **table)
{
    packed_set place;
    TRY(ALLOCATE(table, 1));
    TRY(find_place(*table, &(device_set){}, &place));
    for (uint32_t device = 0; device < device_count; device++) {
        const device_set alone = device_set_of(device);
        TRY(find_place(*table, &alone, &place));
    }
    return CLDAG_OK;
}

void set_table_free(struct set_table *table)
{
    if (!table)
        return;
    HASH_CLEAR(hh, table->by_set);
    ARRAY_FREE(&table->by_place);
    arena_free(&table->entries);
    free(table);
}

const device_set *set_table_at(const struct set_table *table, packed_set set)
{
    return table->by_place.items[set];
}

device_set unpack_set(const struct machine *machine, packed_set set)
{
    return machine->sets ? *set_table_at(machine->sets, set) : (device_set){set != 0, {set}};
}

bool packed_is_valid(const struct machine *machine, packed_set set)
{
    return machine->sets ? set < machine->sets->by_place.count
                         : set_word_next(set, machine->device_count) == DEVICE_LIMIT;
}

static cldag_status combine(struct set_table *table, packed_set *set, packed_set other,
                            void (*operation)(device_set *, const device_set *))
{
    device_set result = *set_table_at(table, *set);
    operation(&result, set_table_at(table, other));
    return find_place(table, &result, set);
}

cldag_status packed_unite(const struct machine *machine, packed_set *set, packed_set other)
{
    if (machine->sets)
        return combine(machine->sets, set, other, device_set_unite);
    *set |= other;
    return CLDAG_OK;
}

cldag_status packed_intersect(const struct machine *machine, packed_set *set, packed_set other)
{
    if (machine->sets)
        return combine(machine->sets, set, other, device_set_intersect);
    *set &= other;
    return CLDAG_OK;
}
