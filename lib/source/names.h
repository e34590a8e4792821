/* Numbers byte strings 0, 1, 2, ... in the order they are first met. All zeros is an empty table.
 */
#ifndef CLDAG_SOURCE_NAMES_H
#define CLDAG_SOURCE_NAMES_H

#include "base/text.h"

struct names {
    struct name *table;
    ARRAY(struct name *) in_order;
};

/* Finds the name, or adds a copy of it. */
cldag_status names_add(struct names *names, const void *bytes, size_t length, size_t *number);

/* The same, and leaves `text` empty. */
cldag_status names_add_text(struct names *names, struct text *text, size_t *number);

bool names_find(const struct names *names, const void *bytes, size_t length, size_t *number);

size_t names_count(const struct names *names);

/* Terminated, and valid until the table is freed. */
const char *names_spelling(const struct names *names, size_t number);

void names_free(struct names *names);

#endif
