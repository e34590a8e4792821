/* Each build on each device has its own copy of a program's variables, so they must not change. */
#ifndef CLDAG_SOURCE_VARIABLES_H
#define CLDAG_SOURCE_VARIABLES_H

#include "source/source.h"

/* Puts a failing assertion before each writable program-scope or static variable, on the same line.
 * The compiler then refuses just those that no #if skips, and names their file and line. */
cldag_status forbid_lasting_variables(struct source *source);

#endif
