/* The bytes that commands read and write. */
#ifndef CLDAG_TESTS_LAYER_TOUCH_H
#define CLDAG_TESTS_LAYER_TOUCH_H

#include "layer/internal.h"

#include <stdint.h>

enum { HOST_SPACE = 0 };

/* `size` is the bytes of a run, the runs of a plane and the planes, as in a rectangular copy. */
struct touch {
    uint64_t space; /* HOST_SPACE, or an allocation's number */
    size_t first, size[3], run_pitch, plane_pitch;
    unsigned char *mask; /* NULL, or for a single run, 1 for each byte that counts; it is owned */
    bool writes;
};

struct touches {
    struct touch *items;
    size_t count;
};

struct touch touch_of_run(size_t first, size_t bytes, bool writes);

/* A pitch of 0 means no gap. */
struct touch touch_of_box(const size_t *origin, const size_t *region, size_t run_pitch,
                          size_t plane_pitch, bool writes);

void touches_add(struct touches *touches, struct touch touch);
void touches_free(struct touches *touches);

/* Whether some byte is in both, and one of the two writes it. */
bool touches_conflict(const struct touches *a, const struct touches *b);

#endif
