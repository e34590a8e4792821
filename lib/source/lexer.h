/* The preprocessor's tokens, read straight from a terminated text whose lines end in "\n". */
#ifndef CLDAG_SOURCE_LEXER_H
#define CLDAG_SOURCE_LEXER_H

#include "base/text.h"
#include "source/names.h"

enum token_kind {
    TOKEN_END,
    TOKEN_NEWLINE,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_QUOTED,      /* a string, a character or a header's name, with its delimiters */
    TOKEN_SYMBOL,      /* one character of punctuation */
    TOKEN_OPEN_COMMENT /* a comment that is never closed */
};

struct token {
    enum token_kind kind;
    char symbol;             /* of a TOKEN_SYMBOL, with digraphs resolved; else 0 */
    const char *start, *end; /* continued lines may lie between */
};

/* The first token from `text` on, past blanks and comments. */
struct token token_at(const char *text);
struct token token_after(struct token token);

/* As token_after, but passes line ends too. */
struct token token_after_lines(struct token token);

/* As token_after, but reads <name> and "name" as #include does. */
struct token token_header_after(struct token token);

bool token_ends_line(struct token token);

/* These see the token with its continued lines joined. */
bool token_is(struct token token, const char *spelling);
void token_spell(struct token token, struct text *text);
cldag_status token_number(struct token token, struct names *names, size_t *number);

#endif
