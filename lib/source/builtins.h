/* The words of OpenCL C that give a kernel a trait. */
#ifndef CLDAG_SOURCE_BUILTINS_H
#define CLDAG_SOURCE_BUILTINS_H

#include "source/names.h"
#include "source/traits.h"

enum {
    EVERY_TRAIT = 2 * TRAIT_VENDOR_ATTRIBUTE - 1,
    ASSUMED_TRAITS = EVERY_TRAIT & ~TRAIT_VENDOR_ATTRIBUTE /* of code that cannot be judged */
};

unsigned builtin_traits(const char *word);

/* The traits that pasting a program's words together could give it. */
unsigned builtin_traits_by_pasting(const struct names *words);

/* Whether pasting two or more of a program's words together could give `word`. */
bool can_be_pasted(const struct names *words, const char *word);

#endif
