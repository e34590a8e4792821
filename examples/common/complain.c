#include "complain.h"

#include <stdarg.h>
#include <stdio.h>

bool complaints_are_muted;

bool complain(const char *format, ...)
{
    if (complaints_are_muted)
        return false;
    fprintf(stderr, "%s: ", program_name);
    va_list arguments;
    va_start(arguments, format);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    fputc('\n', stderr);
    return false;
}
