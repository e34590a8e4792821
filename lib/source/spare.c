#include "source/spare.h"

#include "source/lexer.h"

/* Goes from the word `kernel` past attributes to the parenthesis that opens the parameters, or to
 * whatever shows that there is none. */
static struct token find_parameters(struct token token)
{
    int depth = 0;
    bool is_attribute = false;
    while (token.kind != TOKEN_END &&
           (depth > 0 || token.kind == TOKEN_WORD || (token.symbol == '(' && is_attribute))) {
        depth += (token.symbol == '(') - (token.symbol == ')');
        is_attribute = token_is(token, "__attribute__");
        token = token_after_lines(token);
    }
    return token;
}

cldag_status add_spare_parameters(const char *text, char **changed)
{
    struct text copy = {};
    struct token token = token_at(text);
    for (; token.kind != TOKEN_END; token = token_after(token)) {
        if (!token_is(token, "kernel") && !token_is(token, "__kernel"))
            continue;
        token = find_parameters(token);
        if (token.symbol != '(')
            continue;
        const struct token first = token_after_lines(token);
        const bool says_void = token_is(first, "void");
        if ((says_void ? token_after_lines(first) : first).symbol != ')')
            continue;
        text_append(&copy, text, (size_t)(first.start - text));
        text_format(&copy, "int " SPARE_PARAMETER);
        text = says_void ? first.end : first.start;
    }
    text_format(&copy, "%s", text);
    return text_finish(&copy, changed);
}
