#include "cache/key.h"

#include <cldag.h>
#include <string.h>
#include <xxhash.h>

struct cache_key cache_key_start(void)
{
    struct cache_key key = {{CACHE_FORMAT}};
    cache_key_add_string(&key, CLDAG_VERSION);
    return key;
}

struct cache_key cache_key_of_costs(void)
{
    struct cache_key key = cache_key_start();
    cache_key_add_string(&key, "costs");
    return key;
}

static struct cache_key hash(const void *bytes, size_t size)
{
    XXH128_canonical_t canonical;
    XXH128_canonicalFromHash(&canonical, XXH3_128bits(bytes, size));
    struct cache_key key;
    memcpy(key.bytes, canonical.digest, sizeof key.bytes);
    return key;
}

void cache_key_add(struct cache_key *key, const void *bytes, size_t size)
{
    const struct cache_key pair[] = {*key, hash(bytes, size)};
    *key = hash(pair, sizeof pair);
}

void cache_key_add_string(struct cache_key *key, const char *string)
{
    cache_key_add(key, string, strlen(string));
}
