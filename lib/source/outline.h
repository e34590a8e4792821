/* A program's macros and top-level definitions, as a graph of the words that each one uses. */
#ifndef CLDAG_SOURCE_OUTLINE_H
#define CLDAG_SOURCE_OUTLINE_H

#include "source/usage.h"

struct outline {
    struct usage usage;
    size_t whole; /* the node that uses all the code */
    size_t
        common; /* uses the code that is not plainly one function's, which any kernel may reach */
    size_t pasting;  /* used by each macro that pastes tokens */
    bool is_tangled; /* where functions start and end depends on macros or conditions */
    bool is_exotic;  /* has words that the lexer cannot spell, such as those beyond ASCII */
};

/* `option_macros` are definitions without their #define. Free the usage also on failure. */
cldag_status outline_read(const char *text, const struct names *option_macros,
                          struct outline *outline);

#endif
