#include "base/numbering.h"

#include "base/array.h"

#define HASH_NONFATAL_OOM 1
#define HASH_FUNCTION(key, length, hash) ((hash) = hash_key(key))
#include <uthash.h>

struct numbered_key {
    uint64_t key[2];
    uint32_t number;
    UT_hash_handle hh;
};

static unsigned hash_key(const uint64_t key[2])
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    return (unsigned)(((key[0] * odd + key[1]) * odd) >> 32);
}

bool numbering_find(const struct numbering *numbering, uint64_t first, uint64_t second,
                    uint32_t *number)
{
    const uint64_t key[2] = {first, second};
    const struct numbered_key *entry;
    HASH_FIND(hh, numbering->keys, key, sizeof key, entry);
    *number = entry ? entry->number : HASH_COUNT(numbering->keys);
    return entry;
}

cldag_status numbering_get(struct numbering *numbering, uint64_t first, uint64_t second,
                           uint32_t *number, bool *is_new)
{
    *is_new = !numbering_find(numbering, first, second, number);
    if (!*is_new)
        return CLDAG_OK;
    struct numbered_key *entry;
    TRY(ALLOCATE(&entry, 1));
    *entry = (struct numbered_key){{first, second}, *number, {}};
    HASH_ADD_KEYPTR(hh, numbering->keys, entry->key, sizeof entry->key, entry);
    if (entry->hh.tbl)
        return CLDAG_OK;
    free(entry);
    return FAIL_NO_MEMORY();
}

void numbering_free(struct numbering *numbering)
{
    struct numbered_key *entry = numbering->keys;
    HASH_CLEAR(hh, numbering->keys);
    while (entry) {
        struct numbered_key *const next = entry->hh.next;
        free(entry);
        entry = next;
    }
}
