/* The name of a cache entry: a hash of everything that its contents depend on. */
#ifndef CLDAG_CACHE_KEY_H
#define CLDAG_CACHE_KEY_H

#include <stddef.h>

/* Raise it with any change to the header in store.c or to the fields in entry.c. */
enum { CACHE_FORMAT = 1 };

struct cache_key {
    unsigned char bytes[16];
};

/* A key that holds the versions of the format and of the library. */
struct cache_key cache_key_start(void);

/* The costs' subjects have the devices and programs in them, so one entry serves all. */
struct cache_key cache_key_of_costs(void);

/* The order of the additions and the borders between them count. */
void cache_key_add(struct cache_key *key, const void *bytes, size_t size);
void cache_key_add_string(struct cache_key *key, const char *string);

#endif
