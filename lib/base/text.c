#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* Adds `length` bytes for the caller to fill, or returns NULL. */
static char *extend(struct text *text, size_t length)
{
    if (text->failed || ARRAY_RESERVE(&text->bytes, text->bytes.count + length + 1) != CLDAG_OK) {
        text->failed = true;
        return nullptr;
    }
    char *const added = text->bytes.items + text->bytes.count;
    added[length] = '\0';
    text->bytes.count += length;
    return added;
}

void text_append(struct text *text, const char *bytes, size_t length)
{
    char *const added = extend(text, length);
    if (added)
        memcpy(added, bytes, length);
}

void text_format(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(nullptr, 0, format, arguments);
    va_end(arguments);
    text->failed |= length < 0;
    char *const added = extend(text, (size_t)length);
    if (!added)
        return;
    va_start(arguments, format);
    (void)vsnprintf(added, (size_t)length + 1, format, arguments);
    va_end(arguments);
}

cldag_status text_finish(struct text *text, char **string)
{
    if (!extend(text, 0))
        ARRAY_FREE(&text->bytes);
    *string = text->bytes.items;
    *text = (struct text){};
    return *string ? CLDAG_OK : FAIL_NO_MEMORY();
}
