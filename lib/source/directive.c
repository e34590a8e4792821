#include "source/directive.h"

#include <string.h>

static const struct token no_operand = {.kind = TOKEN_END};

static enum directive_kind kind_named(struct token name)
{
    static const struct {
        const char *name;
        enum directive_kind kind;
    } kinds[] = {{"if", DIRECTIVE_IF},
                 {"ifdef", DIRECTIVE_IF},
                 {"ifndef", DIRECTIVE_IF},
                 {"else", DIRECTIVE_ELSE},
                 {"elif", DIRECTIVE_ELSE},
                 {"elifdef", DIRECTIVE_ELSE},
                 {"elifndef", DIRECTIVE_ELSE},
                 {"endif", DIRECTIVE_ENDIF},
                 {"define", DIRECTIVE_DEFINE},
                 {"undef", DIRECTIVE_UNDEF},
                 {"include", DIRECTIVE_INCLUDE},
                 {"include_next", DIRECTIVE_DRIVER_INCLUDE},
                 {"import", DIRECTIVE_DRIVER_INCLUDE},
                 {"embed", DIRECTIVE_DRIVER_INCLUDE},
                 {"line", DIRECTIVE_LINE}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (token_is(name, kinds[i].name))
            return kinds[i].kind;
    if (token_is(name, "pragma") && token_is(token_after(name), "once"))
        return DIRECTIVE_ONCE;
    return name.kind == TOKEN_NUMBER ? DIRECTIVE_LINE : DIRECTIVE_OTHER;
}

static struct token if_word(struct token token)
{
    return token.kind == TOKEN_WORD ? token : no_operand;
}

/* The G of `ifndef G`, `if !defined G` or `if !defined(G)`. */
static struct token guard_of(struct token name)
{
    const struct token first = token_after(name);
    if (token_is(name, "ifndef"))
        return if_word(first);
    const struct token second = token_after(first);
    if (first.symbol != '!' || !token_is(second, "defined"))
        return no_operand;
    const struct token third = token_after(second);
    const struct token macro = third.symbol == '(' ? token_after(third) : third;
    const struct token last = third.symbol == '(' ? token_after(macro) : macro;
    return token_ends_line(token_after(last)) ? if_word(macro) : no_operand;
}

static void classify(struct directive *directive, struct token name)
{
    directive->kind = kind_named(name);
    if (directive->kind == DIRECTIVE_IF) {
        directive->operand = guard_of(name);
    } else if (directive->kind == DIRECTIVE_DEFINE || directive->kind == DIRECTIVE_UNDEF) {
        directive->operand = token_after(name);
        if (directive->operand.kind != TOKEN_WORD)
            directive->kind = DIRECTIVE_OTHER;
    } else if (directive->kind == DIRECTIVE_INCLUDE) {
        directive->operand = token_header_after(name);
        if (directive->operand.kind == TOKEN_WORD)
            directive->kind = DIRECTIVE_DRIVER_INCLUDE;
        else if (directive->operand.kind != TOKEN_QUOTED || *directive->operand.start == '\'')
            directive->kind = DIRECTIVE_OTHER;
    } else if (directive->kind == DIRECTIVE_LINE) {
        directive->operand = name.kind == TOKEN_NUMBER ? name : token_after(name);
        if (directive->operand.kind != TOKEN_NUMBER)
            directive->kind = DIRECTIVE_OTHER;
    }
    if (directive->kind == DIRECTIVE_OTHER || directive->kind == DIRECTIVE_DRIVER_INCLUDE)
        directive->operand = no_operand;
}

static size_t count_newlines(const char *start, const char *end)
{
    size_t count = 0;
    for (const char *at = start; at < end; at++)
        count += *at == '\n';
    return count;
}

struct directive directive_before(const char *text)
{
    return (struct directive){.end = text, .next_line = 1};
}

bool directive_next(struct directive *directive)
{
    struct token token = token_at(directive->end);
    if (token.kind == TOKEN_END)
        return false;
    *directive = (struct directive){.start = token.start,
                                    .line = directive->next_line +
                                            count_newlines(directive->end, token.start),
                                    .is_blank = token.kind == TOKEN_NEWLINE};
    if (token.symbol == '#')
        classify(directive, token_after(token));
    if (directive->kind == DIRECTIVE_INCLUDE)
        token = directive->operand;
    for (; !token_ends_line(token); token = token_after(token)) {
        directive->probes_files |= token_is(token, "__has_include");
        directive->leaves_comment_open |= token.kind == TOKEN_OPEN_COMMENT;
    }
    directive->end = token.end;
    directive->next_line = directive->line + count_newlines(directive->start, token.end);
    return true;
}

void directive_write_line(struct text *text, size_t line, const char *file)
{
    text_format(text, "#line %zu \"", line);
    for (const char *at = file; *at; at++) {
        /* Octal suits any encoding, and keeps question marks from forming trigraphs. */
        const unsigned char byte = (unsigned char)*at;
        if (byte < ' ' || byte > '~' || strchr("\"\\?", byte))
            text_format(text, "\\%03o", byte);
        else
            text_append(text, at, 1);
    }
    text_append(text, "\"\n", 2);
}

void directive_write_undef(struct text *text, struct token macro)
{
    text_format(text, "#undef ");
    token_spell(macro, text);
    text_format(text, "\n");
}

/* Turns a string literal into its value, in place. Paths need no escapes but octal ones and those
 * that stand for their own character. */
static void unquote(char *literal)
{
    char *to = literal;
    for (const char *at = literal + 1; at[0] && at[1]; to++) {
        const bool escaped = *at == '\\';
        at += escaped;
        unsigned code = 0;
        int digits = 0;
        for (; escaped && digits < 3 && *at >= '0' && *at <= '7'; digits++)
            code = 8 * code + (unsigned)(*at++ - '0');
        *to = (char)(digits > 0 ? code : (unsigned char)*at++);
    }
    *to = '\0';
}

cldag_status directive_read_line(const struct directive *directive, size_t *line, char **file)
{
    *line = strtoul(directive->operand.start, nullptr, 10);
    const struct token name = token_after(directive->operand);
    if (name.kind != TOKEN_QUOTED)
        return CLDAG_OK;
    struct text literal = {};
    token_spell(name, &literal);
    free(*file);
    TRY(text_finish(&literal, file));
    unquote(*file);
    return CLDAG_OK;
}
