#include "source/lexer.h"

#include <string.h>

#define BLANKS " \t\f\v"

/* Compilers let blanks stand between the backslash and the end of the line. */
static const char *skip_continuations(const char *at)
{
    while (*at == '\\') {
        const char *const end = at + 1 + strspn(at + 1, BLANKS);
        if (*end != '\n')
            break;
        at = end + 1;
    }
    return at;
}

static const char *step(const char *at)
{
    return skip_continuations(at + 1);
}

static bool starts_pair(const char *at, const char *pair)
{
    return *at == pair[0] && *step(at) == pair[1];
}

static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool is_word_character(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '_' || c == '$';
}

/* NULL if the comment is never closed. */
static const char *skip_block_comment(const char *at)
{
    for (at = step(step(at)); *at; at = step(at))
        if (starts_pair(at, "*/"))
            return step(step(at));
    return nullptr;
}

/* Returns `at` if no blank or whole comment starts there. */
static const char *skip_space(const char *at)
{
    if (*at == ' ' || *at == '\t' || *at == '\f' || *at == '\v')
        return step(at);
    if (starts_pair(at, "/*")) {
        const char *const end = skip_block_comment(at);
        return end ? end : at;
    }
    if (starts_pair(at, "//"))
        while (*at && *at != '\n')
            at = step(at);
    return at;
}

/* A lone quote, as in `#error don't`, reaches to the end of its line. */
static struct token read_quoted(const char *start, char closer, bool has_escapes)
{
    const char *at = step(start);
    for (bool escaped = false; *at && *at != '\n'; at = step(at)) {
        if (*at == closer && !escaped)
            return (struct token){TOKEN_QUOTED, 0, start, at + 1};
        escaped = has_escapes && *at == '\\' && !escaped;
    }
    return (struct token){TOKEN_SYMBOL, *start, start, at};
}

static struct token read_word(const char *start)
{
    const char *last = start;
    for (const char *at = start; is_word_character(*at); at = step(at))
        last = at;
    return (struct token){is_digit(*start) ? TOKEN_NUMBER : TOKEN_WORD, 0, start, last + 1};
}

static struct token read_symbol(const char *start)
{
    static const struct {
        char pair[3], symbol;
    } digraphs[] = {{"%:", '#'}, {"<%", '{'}, {"%>", '}'}};
    for (size_t i = 0; i < COUNT_OF(digraphs); i++)
        if (starts_pair(start, digraphs[i].pair))
            return (struct token){TOKEN_SYMBOL, digraphs[i].symbol, start, step(start) + 1};
    return (struct token){TOKEN_SYMBOL, *start, start, start + 1};
}

struct token token_at(const char *text)
{
    const char *at = skip_continuations(text);
    for (const char *next = skip_space(at); next != at; next = skip_space(at))
        at = next;
    if (!*at)
        return (struct token){TOKEN_END, 0, at, at};
    if (*at == '\n')
        return (struct token){TOKEN_NEWLINE, 0, at, at + 1};
    if (is_word_character(*at))
        return read_word(at);
    if (*at == '"' || *at == '\'')
        return read_quoted(at, *at, true);
    if (starts_pair(at, "/*"))
        return (struct token){TOKEN_OPEN_COMMENT, 0, at, at + strlen(at)};
    return read_symbol(at);
}

struct token token_after(struct token token)
{
    return token_at(token.end);
}

struct token token_after_lines(struct token token)
{
    do
        token = token_after(token);
    while (token.kind == TOKEN_NEWLINE);
    return token;
}

struct token token_header_after(struct token token)
{
    const struct token next = token_after(token);
    if (*next.start == '<')
        return read_quoted(next.start, '>', false);
    return *next.start == '"' ? read_quoted(next.start, '"', false) : next;
}

bool token_ends_line(struct token token)
{
    return token.kind == TOKEN_NEWLINE || token.kind == TOKEN_END;
}

bool token_is(struct token token, const char *spelling)
{
    for (const char *at = token.start; at < token.end; at = step(at))
        if (*at != *spelling++)
            return false;
    return !*spelling;
}

void token_spell(struct token token, struct text *text)
{
    for (const char *at = token.start; at < token.end; at = step(at))
        text_append(text, at, 1);
}

cldag_status token_number(struct token token, struct names *names, size_t *number)
{
    const size_t length = (size_t)(token.end - token.start);
    if (!memchr(token.start, '\n', length))
        return names_add(names, token.start, length, number);
    struct text joined = {};
    token_spell(token, &joined);
    return names_add_text(names, &joined, number);
}
