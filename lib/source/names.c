#include "source/names.h"

#define HASH_NONFATAL_OOM 1
#include <uthash.h>

struct name {
    UT_hash_handle hh;
    size_t number;
    char bytes[];
};

bool names_find(const struct names *names, const void *bytes, size_t length, size_t *number)
{
    const struct name *found;
    HASH_FIND(hh, names->table, bytes, (unsigned)length, found);
    if (found)
        *number = found->number;
    return found != nullptr;
}

cldag_status names_add(struct names *names, const void *bytes, size_t length, size_t *number)
{
    if (names_find(names, bytes, length, number))
        return CLDAG_OK;
    *number = names->in_order.count;
    TRY(ARRAY_RESERVE(&names->in_order, *number + 1));
    struct name *const name = calloc(1, sizeof *name + length + 1);
    if (!name)
        return FAIL_NO_MEMORY();
    name->number = *number;
    memcpy(name->bytes, bytes, length);
    HASH_ADD_KEYPTR(hh, names->table, name->bytes, (unsigned)length, name);
    if (!name->hh.tbl) {
        free(name);
        return FAIL_NO_MEMORY();
    }
    names->in_order.items[names->in_order.count++] = name;
    return CLDAG_OK;
}

cldag_status names_add_text(struct names *names, struct text *text, size_t *number)
{
    char *name;
    TRY(text_finish(text, &name));
    const cldag_status status = names_add(names, name, strlen(name), number);
    free(name);
    return status;
}

size_t names_count(const struct names *names)
{
    return names->in_order.count;
}

const char *names_spelling(const struct names *names, size_t number)
{
    return names->in_order.items[number]->bytes;
}

void names_free(struct names *names)
{
    HASH_CLEAR(hh, names->table);
    for (size_t i = 0; i < names->in_order.count; i++)
        free(names->in_order.items[i]);
    ARRAY_FREE(&names->in_order);
}
