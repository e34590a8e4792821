/* Counted references. The context's lock guards the counts. */
#ifndef CLDAG_BASE_OBJECT_H
#define CLDAG_BASE_OBJECT_H

#include <stddef.h>

struct object {
    size_t references;
    void (*destroy)(struct object *object);
};

static inline void object_retain(struct object *object)
{
    object->references++;
}

static inline void object_release(struct object *object)
{
    if (--object->references == 0)
        object->destroy(object);
}

/* The struct of `type` whose `member` is at `pointer`. */
#define CONTAINER_OF(pointer, type, member)                                                        \
    ((type *)(void *)((char *)(pointer) - offsetof(type, member)))

#endif
