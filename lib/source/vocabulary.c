#include "source/vocabulary.h"

#include <string.h>

enum {
    TYPE = ROLE_SPECIFIER | ROLE_TYPE,
    STICKY_ROLES = ROLE_CONST | ROLE_KEYWORD | ROLE_MACRO,
    INHERITED_ROLES = TYPE | ROLE_STATIC | ROLE_GLOBAL | ROLE_CONST
};

/* Those without a role are listed so that a #define meant for the host cannot give them one. */
static const struct {
    const char *word;
    unsigned roles;
} keywords[] = {
    {"unsigned", TYPE},
    {"signed", TYPE},
    {"bool", TYPE},
    {"size_t", TYPE},
    {"ptrdiff_t", TYPE},
    {"intptr_t", TYPE},
    {"uintptr_t", TYPE},
    {"void", TYPE},
    {"atomic_int", TYPE},
    {"atomic_uint", TYPE},
    {"atomic_long", TYPE},
    {"atomic_ulong", TYPE},
    {"atomic_float", TYPE},
    {"atomic_double", TYPE},
    {"atomic_flag", TYPE},
    {"atomic_size_t", TYPE},
    {"volatile", ROLE_SPECIFIER},
    {"static", ROLE_SPECIFIER | ROLE_STATIC},
    {"global", ROLE_SPECIFIER | ROLE_GLOBAL},
    {"__global", ROLE_SPECIFIER | ROLE_GLOBAL},
    {"const", ROLE_SPECIFIER | ROLE_CONST},
    {"constant", ROLE_SPECIFIER | ROLE_CONST},
    {"__constant", ROLE_SPECIFIER | ROLE_CONST},
    {"extern", 0},
    {"local", 0},
    {"__local", 0},
    {"sampler_t", 0},
};

static bool is_number_type(const char *word)
{
    static const char *const scalars[] = {"char", "uchar", "short", "ushort", "int",   "uint",
                                          "long", "ulong", "half",  "float",  "double"};
    static const char *const widths[] = {"", "2", "3", "4", "8", "16"};
    for (size_t i = 0; i < COUNT_OF(scalars); i++) {
        const size_t length = strlen(scalars[i]);
        for (size_t j = 0; strncmp(word, scalars[i], length) == 0 && j < COUNT_OF(widths); j++)
            if (strcmp(word + length, widths[j]) == 0)
                return true;
    }
    return false;
}

static struct meaning built_in_meaning(const char *word)
{
    for (size_t i = 0; i < COUNT_OF(keywords); i++)
        if (strcmp(word, keywords[i].word) == 0)
            return (struct meaning){.roles = keywords[i].roles | ROLE_KEYWORD, .is_defined = true};
    if (!is_number_type(word))
        return (struct meaning){};
    struct meaning meaning = {.roles = TYPE | ROLE_KEYWORD, .is_defined = true};
    memcpy(meaning.number, word, strlen(word) + 1);
    return meaning;
}

static cldag_status enter(struct vocabulary *vocabulary, struct token word, size_t *number)
{
    TRY(token_number(word, &vocabulary->words, number));
    if (*number < vocabulary->meanings.count)
        return CLDAG_OK;
    return ARRAY_PUSH(&vocabulary->meanings,
                      built_in_meaning(names_spelling(&vocabulary->words, *number)));
}

cldag_status vocabulary_look_up(struct vocabulary *vocabulary, struct token word,
                                struct meaning *meaning)
{
    *meaning = (struct meaning){};
    if (word.kind != TOKEN_WORD)
        return CLDAG_OK;
    size_t number;
    TRY(enter(vocabulary, word, &number));
    *meaning = vocabulary->meanings.items[number];
    return CLDAG_OK;
}

cldag_status vocabulary_define(struct vocabulary *vocabulary, struct token word,
                               struct meaning meaning)
{
    size_t number;
    TRY(enter(vocabulary, word, &number));
    struct meaning *const known = &vocabulary->meanings.items[number];
    if (known->is_defined) {
        meaning.roles =
            (meaning.roles & known->roles) | ((meaning.roles | known->roles) & STICKY_ROLES);
        if (strcmp(meaning.number, known->number) != 0)
            meaning.number[0] = '\0';
    }
    meaning.is_defined = true;
    *known = meaning;
    return CLDAG_OK;
}

/* A macro within the body may change before this one is used, so it makes this one unknown. */
cldag_status vocabulary_define_macro(struct vocabulary *vocabulary, struct token name)
{
    unsigned roles = ROLE_SPECIFIER;
    for (struct token at = token_after(name); roles && !token_ends_line(at); at = token_after(at)) {
        struct meaning word;
        TRY(vocabulary_look_up(vocabulary, at, &word));
        const bool is_plain = (word.roles & (ROLE_SPECIFIER | ROLE_MACRO)) == ROLE_SPECIFIER;
        roles = is_plain ? roles | (word.roles & INHERITED_ROLES) : 0;
    }
    return vocabulary_define(vocabulary, name, (struct meaning){.roles = roles | ROLE_MACRO});
}

const struct meaning *vocabulary_find(const struct vocabulary *vocabulary, const char *word)
{
    size_t number;
    return names_find(&vocabulary->words, word, strlen(word), &number)
               ? &vocabulary->meanings.items[number]
               : nullptr;
}

void vocabulary_free(struct vocabulary *vocabulary)
{
    names_free(&vocabulary->words);
    ARRAY_FREE(&vocabulary->meanings);
}
