/* Many small pieces of memory that never move and are freed together. All zeros is an empty one. */
#ifndef CLDAG_BASE_ARENA_H
#define CLDAG_BASE_ARENA_H

#include "base/error.h"

struct arena {
    struct arena_block *latest;
    size_t used, size; /* of that block */
};

/* Zeroed bytes, aligned for any type whose size divides `bytes`. NULL sets the last error. */
void *arena_take(struct arena *arena, size_t bytes);

/* The same, holding a copy of `original`. */
void *arena_copy(struct arena *arena, const void *original, size_t bytes);

/* Sets *pointer to a copy of *original. */
#define ARENA_KEEP(arena, pointer, original)                                                       \
    ((*(pointer) = arena_copy(arena, original, sizeof *(original))) ? CLDAG_OK : CLDAG_ERROR_MEMORY)

/* Sets *pointer to `count` zeroed items. */
#define ARENA_ALLOCATE(arena, pointer, count)                                                      \
    ((*(pointer) = arena_take(arena, (count) * sizeof **(pointer))) ? CLDAG_OK : CLDAG_ERROR_MEMORY)

void arena_free(struct arena *arena);

#endif
