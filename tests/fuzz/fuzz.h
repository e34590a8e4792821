/* What libFuzzer's targets share. Each defines this function, and aborts where an invariant fails.
 */
#ifndef CLDAG_TESTS_FUZZ_H
#define CLDAG_TESTS_FUZZ_H

#include "base/array.h"

#include <stdio.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define MUST(condition)                                                                            \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            fprintf(stderr, "%s:%d: %s fails; the last error is \"%s\"\n", __FILE__, __LINE__,     \
                    #condition, error_last()->message);                                            \
            abort();                                                                               \
        }                                                                                          \
    } while (0)

/* The input up to any NUL, in memory of just that size, so that reading past it shows. */
static inline char *string_of(const uint8_t *data, size_t size)
{
    char *const string = strndup((const char *)data, size);
    MUST(string);
    return string;
}

static inline bool error_says(const char *words)
{
    return strstr(error_last()->message, words);
}

#endif
