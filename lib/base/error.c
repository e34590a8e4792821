#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static thread_local struct error last;

const struct error *error_last(void)
{
    return &last;
}

void error_set(cldag_status status, const char *format, ...)
{
    static const char cut[] = "\n[cut short]";
    char message[ERROR_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (length >= (int)sizeof message)
        memcpy(message + sizeof message - sizeof cut, cut, sizeof cut);
    memcpy(last.message, message, strlen(message) + 1);
    last.status = status;
}

void error_prefix(const char *format, ...)
{
    char prefix[ERROR_MESSAGE_SIZE / 4];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);
    error_set(last.status, "%s: %s", prefix, last.message);
}
