/* Takes programs from the cache and puts them there. Nothing here fails: a fault is a miss. */
#ifndef CLDAG_OPENCL_BINARY_H
#define CLDAG_OPENCL_BINARY_H

#include "cache/entry.h"
#include "opencl/driver.h"

/* A build, exactly as the driver would get it. */
struct recipe {
    const struct driver *driver;
    uint32_t domain;
    const char *text;
    const char *options;
};

/* A build's place in the cache. */
struct binary_slot {
    struct cache_folder folder;
    struct cache_key key;
    uint64_t source_builds; /* so far; binary_load sets it */
};

/* False if the build is not to be cached. */
bool binary_find_slot(const struct recipe *recipe, struct binary_slot *slot);

/* On a hit, gives a built program and its signatures. */
bool binary_load(const struct recipe *recipe, struct binary_slot *slot, cl_program *program,
                 kernel_list *signatures);

/* Call it after a miss, with what the source gave. */
void binary_save(const struct recipe *recipe, const struct binary_slot *slot, cl_program program,
                 const kernel_list *signatures);

#endif
