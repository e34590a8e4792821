/* A spare parameter for kernels that have none, for a driver that cannot build them otherwise. */
#ifndef CLDAG_SOURCE_SPARE_H
#define CLDAG_SOURCE_SPARE_H

#include "base/error.h"

#define SPARE_PARAMETER "cldag_spare" /* an int */

/* Copies `text`, with the same lines, for the caller to free. */
cldag_status add_spare_parameters(const char *text, char **changed);

#endif
