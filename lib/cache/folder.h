/* The cache's folder: where it is, what its files are called, and how much it holds. */
#ifndef CLDAG_CACHE_FOLDER_H
#define CLDAG_CACHE_FOLDER_H

#include "cache/key.h"

#include <limits.h>

enum { CACHE_MAX_FILES = 2048, CACHE_MAX_BYTES = 256 << 20 };

/* What mkstemp needs after an entry's path. */
#define CACHE_DRAFT_SUFFIX ".XXXXXX"

struct cache_folder {
    char path[PATH_MAX];
};

/* Reads the environment. False if the cache is off, or there is no place for it. */
bool cache_folder_find(struct cache_folder *folder);

/* Makes the folder and its parents. A failure shows when a file is written. */
void cache_folder_make(const struct cache_folder *folder);

/* False if the path would be too long. */
bool cache_folder_path(const struct cache_folder *folder, struct cache_key key, const char *suffix,
                       char path[PATH_MAX]);

/* Removes the least recently used of the cache's own files until the rest are within the limits. */
void cache_folder_trim(const struct cache_folder *folder);

#endif
