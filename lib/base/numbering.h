/* Numbers distinct keys 0, 1, 2... in the order they are first seen. All zeros is an empty table.
 */
#ifndef CLDAG_BASE_NUMBERING_H
#define CLDAG_BASE_NUMBERING_H

#include "base/error.h"

struct numbering {
    struct numbered_key *keys;
};

/* Finds or gives the number of the key (first, second). */
cldag_status numbering_get(struct numbering *numbering, uint64_t first, uint64_t second,
                           uint32_t *number, bool *is_new);

/* False if the key has none. */
bool numbering_find(const struct numbering *numbering, uint64_t first, uint64_t second,
                    uint32_t *number);

void numbering_free(struct numbering *numbering);

#endif
