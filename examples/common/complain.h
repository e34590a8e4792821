#ifndef EXAMPLES_COMPLAIN_H
#define EXAMPLES_COMPLAIN_H

enum { EXIT_USAGE = 2 };

/* Each program defines this. */
extern const char program_name[];

/* For all but one of several processes that would say the same. */
extern bool complaints_are_muted;

/* Prints one line on stderr. Returns false, for the caller to pass on. */
[[gnu::format(printf, 1, 2)]] bool complain(const char *format, ...);

#endif
