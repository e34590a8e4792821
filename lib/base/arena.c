#include "base/arena.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_BLOCK_BYTES = 512, LARGEST_STEP = 1 << 20 };

struct arena_block {
    struct arena_block *earlier;
    alignas(max_align_t) char bytes[];
};

void *arena_take(struct arena *arena, size_t bytes)
{
    const size_t alignment = bytes % alignof(max_align_t) ? alignof(void *) : alignof(max_align_t);
    size_t start = (arena->used + alignment - 1) & ~(alignment - 1);
    if (!arena->latest || start + bytes > arena->size) {
        const size_t step = arena->size < LARGEST_STEP ? 2 * arena->size : LARGEST_STEP;
        const size_t size = bytes + (step > 0 ? step : FIRST_BLOCK_BYTES);
        struct arena_block *const block = calloc(1, sizeof *block + size);
        if (!block) {
            (void)FAIL_NO_MEMORY();
            return nullptr;
        }
        block->earlier = arena->latest;
        *arena = (struct arena){block, 0, size};
        start = 0;
    }
    arena->used = start + bytes;
    return arena->latest->bytes + start;
}

void *arena_copy(struct arena *arena, const void *original, size_t bytes)
{
    void *const copy = arena_take(arena, bytes);
    return copy ? memcpy(copy, original, bytes) : nullptr;
}

void arena_free(struct arena *arena)
{
    while (arena->latest) {
        struct arena_block *const earlier = arena->latest->earlier;
        free(arena->latest);
        arena->latest = earlier;
    }
    *arena = (struct arena){};
}
