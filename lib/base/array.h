/* Growable arrays that report running out of memory. All zeros is an empty array. */
#ifndef CLDAG_BASE_ARRAY_H
#define CLDAG_BASE_ARRAY_H

#include "base/error.h"

#include <stdlib.h>

#define ARRAY(type)                                                                                \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

/* Makes room for `total` items. Pointers into the array may go stale. */
#define ARRAY_RESERVE(array, total)                                                                \
    ((total) <= (array)->capacity                                                                  \
         ? CLDAG_OK                                                                                \
         : array_grow(&(array)->items, &(array)->capacity, total, sizeof *(array)->items))

/* Appends a value, which must not refer into the array. */
#define ARRAY_PUSH(array, ...)                                                                     \
    (ARRAY_RESERVE(array, (array)->count + 1) != CLDAG_OK                                          \
         ? CLDAG_ERROR_MEMORY                                                                      \
         : ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, CLDAG_OK))

/* Declares `item`, a pointer to each `type` in turn. The array must not grow meanwhile. */
#define ARRAY_EACH(type, item, array)                                                              \
    for (type *item = (array)->items; item && item != (array)->items + (array)->count; item++)

#define ARRAY_FREE(array)                                                                          \
    (free((array)->items), (array)->items = nullptr, (array)->count = (array)->capacity = 0)

/* Sets *pointer to `count` zeroed items. */
#define ALLOCATE(pointer, count)                                                                   \
    ((*(pointer) = calloc((count) > 0 ? (count) : 1, sizeof **(pointer))) ? CLDAG_OK               \
                                                                          : FAIL_NO_MEMORY())

#define COUNT_OF(fixed_array) (sizeof(fixed_array) / sizeof *(fixed_array))

cldag_status array_grow(void *items_pointer, size_t *capacity, size_t total, size_t item_size);

#endif
