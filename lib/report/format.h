/* Quantities and text as reports write them. Quantities need the C locale. */
#ifndef CLDAG_REPORT_FORMAT_H
#define CLDAG_REPORT_FORMAT_H

#include "base/plain.h"
#include "machine/machine.h"

/* To three digits. `micro` is "u", or the Greek letter where the output is known to be UTF-8. */
struct plain format_duration(int64_t nanoseconds, const char *micro);
struct plain format_bytes(uint64_t bytes);

/* Only nothing is 0%, and only everything is 100%. */
struct plain format_share(double part, double whole);

/* Like "0-3, 6". */
struct plain format_devices(const device_set *devices);

static inline const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

/* A wide character takes two. */
size_t count_columns(const char *plain);

/* Cuts plain text to so many columns, of which the last are then dots. */
struct plain format_cut(const char *plain, size_t columns);

/* Plain text for use between double quotes, or in XML also between tags. */
struct escaped {
    char text[PLAIN_SIZE * sizeof "&quot;"];
};
struct escaped escape_json(const char *plain);
struct escaped escape_xml(const char *plain);
struct escaped escape_dot(const char *plain);

#endif
