/* A growing string. Running out of memory sticks, so one check at the end is enough. */
#ifndef CLDAG_BASE_TEXT_H
#define CLDAG_BASE_TEXT_H

#include "base/array.h"

struct text {
    ARRAY(char) bytes; /* terminated once anything is added; the count leaves the terminator out */
    bool failed;
};

void text_append(struct text *text, const char *bytes, size_t length);
[[gnu::format(printf, 2, 3)]] void text_format(struct text *text, const char *format, ...);

/* Hands over the string, which the caller frees, and leaves `text` empty, also on failure. */
cldag_status text_finish(struct text *text, char **string);

#endif
