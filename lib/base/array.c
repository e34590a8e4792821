#include "base/array.h"

#include <string.h>

cldag_status array_grow(void *items_pointer, size_t *capacity, size_t total, size_t item_size)
{
    if (total > SIZE_MAX / 2 / item_size)
        return FAIL_NO_MEMORY();
    const size_t wanted = total > 2 * *capacity ? total : 2 * *capacity;
    void *items;
    memcpy(&items, items_pointer, sizeof items);
    void *const grown = realloc(items, wanted * item_size);
    if (!grown)
        return FAIL_NO_MEMORY();
    memcpy(items_pointer, &grown, sizeof grown);
    *capacity = wanted;
    return CLDAG_OK;
}
