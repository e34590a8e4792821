#include "base/array.h"

#include <string.h>

cldag_status array_grow(void *items_pointer, size_t *capacity, size_t total, size_t item_size)
{
    if (total > SIZE_MAX / 2 / item_size)
        return FAIL_NO_MEMORY();
    const size_t wanted = total > 2 * *capacity ? total : 2 * *capacity;
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    items = realloc(items, wanted * item_size);
    if (!items)
        return FAIL_NO_MEMORY();
    memcpy(items_pointer, &items, sizeof items);
    *capacity = wanted;
    return CLDAG_OK;
}
