/* Sends a program's calls of work-item built-ins to functions with the prefix cldag_, whatever the
 * program's own macros do with those names.
 *
 * A macro redirects each name, which also catches those that come from pasting or from options. If
 * the program defines, undefines or tests such a macro itself, the name is also given the prefix
 * throughout its text, so that the two never meet. */
#ifndef CLDAG_SOURCE_REDIRECT_H
#define CLDAG_SOURCE_REDIRECT_H

#include "source/names.h"

/* `option_macros` are as in struct options. */

/* Goes before the functions, so that they reach the driver's built-ins. */
void redirect_prepare(struct text *text, const struct names *option_macros);

/* Goes after them, and adds `program`. */
void redirect_program(struct text *text, const char *program, const struct names *option_macros);

#endif
