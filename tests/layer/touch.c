#include "layer/touch.h"

#include <stdlib.h>
#include <string.h>

static constexpr size_t NO_BYTE = SIZE_MAX;

struct touch touch_of_box(const size_t *origin, const size_t *region, size_t run_pitch,
                          size_t plane_pitch, bool writes)
{
    run_pitch = run_pitch ? run_pitch : region[0];
    plane_pitch = plane_pitch ? plane_pitch : run_pitch * region[1];
    return (struct touch){.first = origin[0] + origin[1] * run_pitch + origin[2] * plane_pitch,
                          .size = {region[0], region[1], region[2]},
                          .run_pitch = run_pitch,
                          .plane_pitch = plane_pitch,
                          .writes = writes};
}

struct touch touch_of_run(size_t first, size_t bytes, bool writes)
{
    return touch_of_box((size_t[]){first, 0, 0}, (size_t[]){bytes, 1, 1}, 0, 0, writes);
}

void touches_add(struct touches *touches, struct touch touch)
{
    touches->items = resized(touches->items, (touches->count + 1) * sizeof touch);
    touches->items[touches->count++] = touch;
}

void touches_free(struct touches *touches)
{
    for (size_t i = 0; i < touches->count; i++)
        free(touches->items[i].mask);
    free(touches->items);
    *touches = (struct touches){};
}

/* The first of its bytes from `byte` on. */
static size_t next_byte(const struct touch *touch, size_t byte)
{
    const size_t at = byte > touch->first ? byte - touch->first : 0;
    const size_t plane = at / touch->plane_pitch;
    const size_t run = at % touch->plane_pitch / touch->run_pitch;
    const size_t plane_start = touch->first + plane * touch->plane_pitch;
    if (plane >= touch->size[2])
        return NO_BYTE;
    if (touch->mask) {
        const unsigned char *const found = memchr(touch->mask + at, 1, touch->size[0] - at);
        return found ? touch->first + (size_t)(found - touch->mask) : NO_BYTE;
    }
    if (run < touch->size[1] && at % touch->plane_pitch % touch->run_pitch < touch->size[0])
        return touch->first + at;
    if (run + 1 < touch->size[1])
        return plane_start + (run + 1) * touch->run_pitch;
    return plane + 1 < touch->size[2] ? plane_start + touch->plane_pitch : NO_BYTE;
}

static bool conflict(const struct touch *a, const struct touch *b)
{
    if (a->space != b->space || !(a->writes || b->writes))
        return false;
    for (size_t byte = next_byte(a, 0); byte != NO_BYTE;) {
        const size_t other = next_byte(b, byte);
        if (other == byte || other == NO_BYTE)
            return other == byte;
        byte = next_byte(a, other);
    }
    return false;
}

bool touches_conflict(const struct touches *a, const struct touches *b)
{
    for (size_t i = 0; i < a->count; i++)
        for (size_t j = 0; j < b->count; j++)
            if (conflict(&a->items[i], &b->items[j]))
                return true;
    return false;
}
