/* Scopes for parsing footprints in tests. */
#ifndef CLDAG_TESTS_GEOMETRY_SCOPE_H
#define CLDAG_TESTS_GEOMETRY_SCOPE_H

#include "base/array.h"
#include "geometry/footprint.h"

#include <string.h>

static inline cldag_status look_up_argument(const void *, const char *name, size_t length,
                                            int64_t *value)
{
    static const struct {
        const char *name;
        int64_t value;
    } arguments[] = {{"k", 7}, {"12", -3}, {"zero_0", 0}, {"lowest", INT64_MIN}};
    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        if (strlen(arguments[i].name) == length && memcmp(arguments[i].name, name, length) == 0) {
            *value = arguments[i].value;
            return CLDAG_OK;
        }
    return FAIL(CLDAG_ERROR_ARGUMENT, "no argument is named %.*s", (int)length, name);
}

/* A buffer and a range with the same number of dimensions, each with sides of one length. */
static inline struct footprint_scope cube_scope(int dimensions, int64_t buffer_side,
                                                int64_t range_side)
{
    struct footprint_scope scope = {.buffer_dimensions = dimensions,
                                    .range_dimensions = dimensions,
                                    .look_up = look_up_argument};
    for (int d = 0; d < DIMENSIONS; d++) {
        scope.extent.end[d] = d < dimensions ? buffer_side : 1;
        scope.range.end[d] = d < dimensions ? range_side : 1;
    }
    return scope;
}

#endif
