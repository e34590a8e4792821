/* Source as people save it, made plain: no byte-order mark, ordinary blanks between tokens, "\n"
 * after each line, and a blank line at the end, which stops a last backslash from reaching further.
 * Other bytes pass through. */
#ifndef CLDAG_SOURCE_LOAD_H
#define CLDAG_SOURCE_LOAD_H

#include "base/error.h"

/* The caller frees the text. */
cldag_status load_string(const char *string, char **text);
cldag_status load_file(const char *path, char **text);

#endif
