/* What the cache keeps about one build. Nothing here fails: a fault is a miss. */
#ifndef CLDAG_CACHE_ENTRY_H
#define CLDAG_CACHE_ENTRY_H

#include "cache/store.h"
#include "source/kernel.h"

struct cache_entry {
    uint64_t source_builds; /* so far */
    /* Kernels with only their names and parameters, which a driver need not keep in a binary. */
    kernel_list signatures;
    unsigned char *binary; /* NULL while the entry only counts builds */
    size_t binary_size;
};

/* All zeros on a miss. The caller frees it. */
struct cache_entry cache_entry_load(const struct cache_folder *folder, struct cache_key key);

void cache_entry_save(const struct cache_folder *folder, struct cache_key key,
                      const struct cache_entry *entry);

void cache_entry_free(struct cache_entry *entry);

#endif
