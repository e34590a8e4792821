#ifndef REDBLACK_COMPLAIN_H
#define REDBLACK_COMPLAIN_H

#include <stdbool.h>

/* Prints one line on stderr. Returns false, for the caller to pass on. */
__attribute__((format(printf, 1, 2))) bool complain(const char *format, ...);

#endif
