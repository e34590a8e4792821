/* What each word surely means in a declaration, as macros and typedefs are met in order. */
#ifndef CLDAG_SOURCE_VOCABULARY_H
#define CLDAG_SOURCE_VOCABULARY_H

#include "source/lexer.h"

enum word_role {
    /* These hold only if every definition of the word agrees. */
    ROLE_SPECIFIER = 1 << 0, /* stands for nothing but types and qualifiers */
    ROLE_TYPE = 1 << 1,
    ROLE_STATIC = 1 << 2,
    ROLE_GLOBAL = 1 << 3,
    /* These hold if any definition says so. */
    ROLE_CONST = 1 << 4,
    ROLE_KEYWORD = 1 << 5,
    ROLE_MACRO = 1 << 6
};

enum { NUMBER_NAME_SIZE = sizeof "ushort16" };

struct meaning {
    unsigned roles;
    bool is_defined;
    char number[NUMBER_NAME_SIZE]; /* the built-in scalar or vector type that it is, or empty */
};

/* All zeros knows only the language's words. */
struct vocabulary {
    struct names words;
    ARRAY(struct meaning) meanings; /* numbered like `words` */
};

cldag_status vocabulary_look_up(struct vocabulary *vocabulary, struct token word,
                                struct meaning *meaning);

/* Adds one more possible definition of a word. */
cldag_status vocabulary_define(struct vocabulary *vocabulary, struct token word,
                               struct meaning meaning);

/* The same for the #define that goes on from `name`. */
cldag_status vocabulary_define_macro(struct vocabulary *vocabulary, struct token name);

/* NULL if the word has not been met. */
const struct meaning *vocabulary_find(const struct vocabulary *vocabulary, const char *word);

void vocabulary_free(struct vocabulary *vocabulary);

#endif
