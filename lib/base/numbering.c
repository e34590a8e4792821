#include "base/numbering.h"

#include "base/array.h"

#define HASH_NONFATAL_OOM 1
#define HASH_FUNCTION(key, length, hash) ((hash) = hash_key(key))
#include <uthash.h>

struct numbered_key {
    uintptr_t key[2];
    uint32_t number;
    UT_hash_handle hh;
};

static unsigned hash_key(const uintptr_t key[2])
{
    const uint64_t odd = UINT64_C(0x9e3779b97f4a7c15);
    return (unsigned)(((key[0] * odd + key[1]) * odd) >> 32);
}

cldag_status numbering_get(struct numbering *numbering, uintptr_t first, uintptr_t second,
                           uint32_t *number, bool *is_new)
{
    const uintptr_t key[2] = {first, second};
    struct numbered_key *entry;
    HASH_FIND(hh, numbering->keys, key, sizeof key, entry);
    *is_new = !entry;
    if (!entry) {
        TRY(ALLOCATE(&entry, 1));
        *entry = (struct numbered_key){{first, second}, HASH_COUNT(numbering->keys), {0}};
        HASH_ADD_KEYPTR(hh, numbering->keys, entry->key, sizeof key, entry);
        if (!entry->hh.tbl) {
            free(entry);
            return FAIL_NO_MEMORY();
        }
    }
    *number = entry->number;
    return CLDAG_OK;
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
