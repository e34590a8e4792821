#include "base/plain.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* XML forbids some of these, and the others break lines or reorder them. */
static bool is_fit(uint32_t code)
{
    static const uint32_t unfit[][2] = {{0, 0x1F},        {0x7F, 0x9F},     {0x2028, 0x202E},
                                        {0x2066, 0x2069}, {0xD800, 0xDFFF}, {0xFFFE, 0xFFFF}};
    for (size_t i = 0; i < sizeof unfit / sizeof *unfit; i++)
        if (code >= unfit[i][0] && code <= unfit[i][1])
            return false;
    return code <= 0x10FFFF;
}

/* The bytes of the character that starts here, or 0 if it is malformed or not fit. */
static size_t fit_length(const char *raw)
{
    static const uint32_t least_codes[] = {0, 0, 0x80, 0x800, 0x10000};
    const unsigned char first = (unsigned char)*raw;
    if (continues_character(*raw) || first >= 0xF8)
        return 0;
    const size_t length = 1U + (first >= 0xC0) + (first >= 0xE0) + (first >= 0xF0);
    uint32_t code = length == 1 ? first : first & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if (!continues_character(raw[i]))
            return 0;
        code = code << 6 | ((unsigned char)raw[i] & 0x3FU);
    }
    return code >= least_codes[length] && is_fit(code) ? length : 0;
}

struct plain plain_of(const char *raw)
{
    static const char cut[] = "...";
    struct plain plain = {{}};
    size_t used = 0;
    size_t cut_at = 0;
    while (*raw) {
        char spelt[sizeof "\\xFF"];
        const size_t length = fit_length(raw);
        if (length > 0)
            (void)snprintf(spelt, sizeof spelt, "%.*s", (int)length, raw);
        else if (*raw == '\n' || *raw == '\t')
            (void)snprintf(spelt, sizeof spelt, "\\%c", *raw == '\n' ? 'n' : 't');
        else
            (void)snprintf(spelt, sizeof spelt, "\\x%02X", (unsigned char)*raw);
        const size_t added = strlen(spelt);
        if (used + added >= PLAIN_SIZE) {
            memcpy(plain.text + cut_at, cut, sizeof cut);
            break;
        }
        memcpy(plain.text + used, spelt, added + 1);
        used += added;
        cut_at = used + sizeof cut <= PLAIN_SIZE ? used : cut_at;
        raw += length > 0 ? length : 1;
    }
    return plain;
}

struct plain plain_format(const char *format, ...)
{
    /* Roomy, so that it is plain_of that cuts the text, between two characters. */
    char raw[2 * PLAIN_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    return plain_of(raw);
}
