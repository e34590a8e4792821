/* Whole numbers on a command line. */
#ifndef EXAMPLES_COUNT_H
#define EXAMPLES_COUNT_H

#include <stddef.h>

/* Returns the text after the number, or NULL if it starts with no number in the range. */
const char *scan_count(const char *text, size_t least, size_t most, size_t *count);

/* Complains about `name` unless all of the text is a number in the range. */
bool parse_count(const char *name, const char *text, size_t least, size_t most, size_t *count);

#endif
