#include "source/declaration.h"

#include <stdio.h>
#include <string.h>

/* The words of a number type, which C takes in any order. */
struct number_words {
    bool is_other, is_unsigned;
    char base[NUMBER_NAME_SIZE]; /* empty for int */
};

bool introduces_tag(struct token token)
{
    return token_is(token, "struct") || token_is(token, "union") || token_is(token, "enum");
}

/* The token after the brackets that `token` opens. It stops short at a directive. */
static struct token skip_brackets(struct token token, char opener, char closer)
{
    for (size_t depth = 0; token.kind != TOKEN_END && token.symbol != '#';
         token = token_after_lines(token)) {
        depth += token.symbol == opener;
        if (token.symbol == closer && --depth == 0)
            return token_after_lines(token);
    }
    return token;
}

static struct token skip_attributes(struct token token)
{
    while (token_is(token, "__attribute__") && token_after_lines(token).symbol == '(')
        token = skip_brackets(token_after_lines(token), '(', ')');
    return token;
}

static struct token skip_tagged_type(struct token keyword, bool allows_body)
{
    struct token token = skip_attributes(token_after_lines(keyword));
    if (token.kind == TOKEN_WORD)
        token = token_after_lines(token);
    return allows_body && token.symbol == '{' ? skip_brackets(token, '{', '}') : token;
}

static void add_number_word(struct number_words *words, struct token token, struct meaning word)
{
    words->is_other |= (word.roles & ROLE_MACRO) != 0;
    words->is_unsigned |= token_is(token, "unsigned");
    if (!(word.roles & ROLE_TYPE) || token_is(token, "unsigned") || token_is(token, "signed") ||
        token_is(token, "int"))
        return;
    words->is_other |= words->base[0] || !word.number[0];
    memcpy(words->base, word.number, sizeof words->base);
}

static void spell_number(const struct number_words *words, char number[NUMBER_NAME_SIZE])
{
    if (words->is_other)
        return;
    if (snprintf(number, NUMBER_NAME_SIZE, "%s%s", words->is_unsigned ? "u" : "",
                 words->base[0] ? words->base : "int") >= NUMBER_NAME_SIZE)
        number[0] = '\0';
}

/* After a type, the name of a typedef is the name that is declared. */
static bool is_specifier(struct meaning word, unsigned roles)
{
    return (word.roles & ROLE_SPECIFIER) &&
           (!(roles & ROLE_TYPE) || (word.roles & (ROLE_KEYWORD | ROLE_MACRO)));
}

cldag_status declaration_read(struct vocabulary *vocabulary, struct token first, bool allows_body,
                              struct declaration *declaration)
{
    struct number_words words = {};
    struct meaning word;
    struct token token = first;
    unsigned roles = 0;
    for (;;) {
        TRY(vocabulary_look_up(vocabulary, token, &word));
        struct token next = token_after_lines(token);
        if (is_specifier(word, roles)) {
            roles |= word.roles & ~(unsigned)(ROLE_KEYWORD | ROLE_MACRO);
            add_number_word(&words, token, word);
            token = next;
            continue;
        }
        if (introduces_tag(token)) {
            roles |= ROLE_SPECIFIER | ROLE_TYPE;
            next = skip_tagged_type(token, allows_body);
        } else if (token.symbol == '*') {
            roles &= ~(unsigned)(ROLE_CONST | ROLE_GLOBAL);
        } else {
            next = skip_attributes(token);
        }
        if (next.start == token.start)
            break;
        words.is_other = true;
        token = next;
    }
    const struct token after = token_after_lines(token);
    const char end = skip_attributes(after).symbol;
    *declaration = (struct declaration){
        .is_plain = (roles & ROLE_TYPE) && token.kind == TOKEN_WORD &&
                    !(word.roles & (ROLE_MACRO | ROLE_KEYWORD)) && end && strchr(";,=[", end),
        .type.roles = roles,
        .name = token};
    words.is_other |= after.symbol != ';';
    spell_number(&words, declaration->type.number);
    return CLDAG_OK;
}
