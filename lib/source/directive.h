/* One preprocessor line, as far as this module needs to understand it. */
#ifndef CLDAG_SOURCE_DIRECTIVE_H
#define CLDAG_SOURCE_DIRECTIVE_H

#include "source/lexer.h"

enum directive_kind {
    DIRECTIVE_NONE, /* a line of code, or a blank one */
    DIRECTIVE_IF,
    DIRECTIVE_ELSE, /* or #elif */
    DIRECTIVE_ENDIF,
    DIRECTIVE_DEFINE,
    DIRECTIVE_UNDEF,
    DIRECTIVE_INCLUDE,
    DIRECTIVE_DRIVER_INCLUDE, /* one that only a preprocessor can follow, like #include MACRO */
    DIRECTIVE_ONCE,
    DIRECTIVE_LINE,
    DIRECTIVE_OTHER
};

struct directive {
    enum directive_kind kind;
    /* The macro of a #define, of an #undef, or of an #if that asks only that it be undefined; the
     * header of an #include; the number of a #line. Otherwise of kind TOKEN_END. */
    struct token operand;
    const char *start, *end; /* from the first token to just past the newline */
    size_t line, next_line;  /* the numbers of the lines at `start` and at `end` */
    bool is_blank;
    bool probes_files; /* uses __has_include */
    bool leaves_comment_open;
};

/* Walks a text's lines, where continuations and comments join several into one. Start from
 * directive_before(text). Returns false after the last. */
struct directive directive_before(const char *text);
bool directive_next(struct directive *directive);

/* Writes a #line. */
void directive_write_line(struct text *text, size_t line, const char *file);

void directive_write_undef(struct text *text, struct token macro);

/* Reads a #line. If it names a file, that replaces *file, which the caller frees. */
cldag_status directive_read_line(const struct directive *directive, size_t *line, char **file);

#endif
