/* Each thread's last failure. Whoever detects a failure words it; callers add where it happened. */
#ifndef CLDAG_BASE_ERROR_H
#define CLDAG_BASE_ERROR_H

#include <cldag.h>

enum { ERROR_MESSAGE_SIZE = 8192 };

struct error {
    cldag_status status;
    char message[ERROR_MESSAGE_SIZE];
};

const struct error *error_last(void);

/* The arguments may point into the last message. */
[[gnu::format(printf, 2, 3)]] void error_set(cldag_status status, const char *format, ...);

/* Puts "<text>: " before the last message. */
[[gnu::format(printf, 1, 2)]] void error_prefix(const char *format, ...);

/* Macros, so that static analysis sees which status they give. */
#define FAIL(status, ...) (error_set(status, __VA_ARGS__), (status))
#define FAIL_NO_MEMORY() FAIL(CLDAG_ERROR_MEMORY, "out of host memory")

/* Returns from the calling function if `call` fails. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const cldag_status tried_ = (call);                                                        \
        if (tried_ != CLDAG_OK)                                                                    \
            return tried_;                                                                         \
    } while (0)

#endif
