#include "report/format.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static struct plain three_digits(double value, const char *prefix, const char *unit)
{
    return plain_format("%.*f %s%s", (value < 99.95) + (value < 9.995), value, prefix, unit);
}

struct plain format_duration(int64_t nanoseconds, const char *micro)
{
    const double value = (double)nanoseconds;
    if (nanoseconds == 0)
        return plain_of("0");
    if (value < 999.5e3)
        return three_digits(value / 1e3, micro, "s");
    return value < 999.5e6 ? three_digits(value / 1e6, "m", "s")
                           : three_digits(value / 1e9, "", "s");
}

struct plain format_bytes(uint64_t bytes)
{
    static const char *const prefixes[] = {"Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};
    if (bytes < 1024)
        return plain_format("%u B", (unsigned)bytes);
    const int power = (63 - __builtin_clzll(bytes)) / 10;
    return three_digits(ldexp((double)bytes, -10 * power), prefixes[power - 1], "B");
}

struct plain format_share(double part, double whole)
{
    const double percent = whole > 0 ? 100 * part / whole : 0;
    if (percent > 0 && percent < 0.5)
        return plain_of("<1%");
    return percent >= 99.5 && part < whole ? plain_of(">99%")
                                           : plain_format("%.0f%%", fmin(percent, 100));
}

struct plain format_devices(const device_set *devices)
{
    struct plain list = {{}};
    for (uint32_t first = device_set_next(devices, 0); first < DEVICE_LIMIT;) {
        uint32_t end = first + 1;
        while (end < DEVICE_LIMIT && device_set_has(devices, end))
            end++;
        list = plain_format("%s%s%u", list.text, *list.text ? ", " : "", first);
        if (end > first + 1)
            list = plain_format("%s%s%u", list.text, end > first + 2 ? "-" : ", ", end - 1);
        first = device_set_next(devices, end);
    }
    return list;
}

/* From U+3000 on, most characters are East Asian or emoji. wcwidth would need the user's locale. */
static size_t columns_of(char byte)
{
    enum { FIRST_WIDE_LEAD = 0xE3 };
    if (continues_character(byte))
        return 0;
    return (unsigned char)byte >= FIRST_WIDE_LEAD ? 2 : 1;
}

size_t count_columns(const char *plain)
{
    size_t count = 0;
    for (; *plain; plain++)
        count += columns_of(*plain);
    return count;
}

struct plain format_cut(const char *plain, size_t columns)
{
    static const char dots[] = "..";
    if (count_columns(plain) <= columns)
        return plain_of(plain);
    int length = 0;
    for (size_t used = strlen(dots); used + columns_of(plain[length]) <= columns; length++)
        used += columns_of(plain[length]);
    return plain_format("%.*s%s", length, plain, dots);
}

static struct escaped escape(const char *plain, const char *special, const char *const *spellings)
{
    struct escaped escaped;
    char *end = escaped.text;
    for (const char *at = plain; *at && at < plain + PLAIN_SIZE; at++) {
        const char *const found = strchr(special, *at);
        if (found)
            end = stpcpy(end, spellings[found - special]);
        else
            *end++ = *at;
    }
    *end = '\0';
    return escaped;
}

struct escaped escape_json(const char *plain)
{
    return escape(plain, "\"\\", (const char *const[]){"\\\"", "\\\\"});
}

struct escaped escape_xml(const char *plain)
{
    return escape(plain, "\"&<>", (const char *const[]){"&quot;", "&amp;", "&lt;", "&gt;"});
}

/* Graphviz reads HTML's entities even in a quoted label. */
struct escaped escape_dot(const char *plain)
{
    return escape(plain, "\"\\&", (const char *const[]){"\\\"", "\\\\", "&amp;"});
}
