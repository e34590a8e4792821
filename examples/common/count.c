#include "count.h"

#include "complain.h"

#include <ctype.h>
#include <stdlib.h>

const char *scan_count(const char *text, size_t least, size_t most, size_t *count)
{
    char *rest = nullptr;
    const unsigned long long value = strtoull(text, &rest, 10);
    if (!isdigit((unsigned char)text[0]) || value < least || value > most)
        return nullptr;
    *count = (size_t)value;
    return rest;
}

bool parse_count(const char *name, const char *text, size_t least, size_t most, size_t *count)
{
    const char *rest = scan_count(text, least, most, count);
    if (!rest || *rest)
        return complain("%s takes a whole number from %zu to %zu, not '%s'", name, least, most,
                        text);
    return true;
}
