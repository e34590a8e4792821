/* Keeps bytes under a key, whole or not at all. Any threads and processes may do so at once. */
#ifndef CLDAG_CACHE_STORE_H
#define CLDAG_CACHE_STORE_H

#include "cache/folder.h"

enum { CACHE_MAX_CONTENTS = CACHE_MAX_BYTES / 4 };

/* Gives the bytes, which the caller frees, or NULL. A hit counts as a use. */
char *cache_load(const struct cache_folder *folder, struct cache_key key, size_t *size);

/* Replaces what the key holds, or does nothing if it cannot. */
void cache_save(const struct cache_folder *folder, struct cache_key key, const char *contents,
                size_t size);

/* Whether cache_save has a chance. Makes the folder. */
bool cache_is_writable(const struct cache_folder *folder);

#endif
