/* Hashes that are the same in every process. Each takes the hash so far. */
#ifndef CLDAG_BASE_HASH_H
#define CLDAG_BASE_HASH_H

#include <stdint.h>
#include <string.h>
#include <xxhash.h>

static inline uint64_t hash_bytes(uint64_t hash, const void *bytes, size_t size)
{
    return XXH3_64bits_withSeed(bytes, size, hash);
}

static inline uint64_t hash_number(uint64_t hash, uint64_t number)
{
    return hash_bytes(hash, &number, sizeof number);
}

static inline uint64_t hash_string(uint64_t hash, const char *string)
{
    return hash_bytes(hash, string, strlen(string));
}

#endif
