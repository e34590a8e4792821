#include "source/survey.h"

#include "source/declaration.h"
#include "source/directive.h"
#include "source/options.h"
#include "source/traits.h"

struct surveyor {
    struct survey *survey;
    const char *text;
    bool has_plain_scopes;
    ptrdiff_t braces, parentheses, conditionals; /* how many are open */
    struct token previous;
    bool in_unread_typedef;
};

static bool at_program_scope(const struct surveyor *surveyor)
{
    return surveyor->has_plain_scopes && surveyor->braces == 0;
}

static cldag_status read_typedef(struct surveyor *surveyor, struct token keyword)
{
    struct vocabulary *const vocabulary = &surveyor->survey->vocabulary;
    struct declaration declaration;
    TRY(declaration_read(vocabulary, token_after_lines(keyword), true, &declaration));
    surveyor->in_unread_typedef = !declaration.is_plain;
    if (!declaration.is_plain)
        return CLDAG_OK;
    if (surveyor->conditionals > 0 || !at_program_scope(surveyor))
        declaration.type.number[0] = '\0';
    declaration.type.roles &= ~(unsigned)ROLE_GLOBAL;
    return vocabulary_define(vocabulary, declaration.name, declaration.type);
}

/* Another branch of an #if may give the same name a plain typedef. */
static cldag_status end_unread_typedef(struct surveyor *surveyor)
{
    struct vocabulary *const vocabulary = &surveyor->survey->vocabulary;
    struct meaning name;
    surveyor->in_unread_typedef = false;
    TRY(vocabulary_look_up(vocabulary, surveyor->previous, &name));
    if (surveyor->previous.kind != TOKEN_WORD || (name.roles & ROLE_KEYWORD))
        return CLDAG_OK;
    return vocabulary_define(vocabulary, surveyor->previous, (struct meaning){});
}

static cldag_status read_statement(struct surveyor *surveyor, struct token first)
{
    if (token_is(first, "typedef"))
        return surveyor->braces == 0 ? read_typedef(surveyor, first) : CLDAG_OK;
    struct declaration declaration;
    TRY(declaration_read(&surveyor->survey->vocabulary, first, surveyor->braces == 0,
                         &declaration));
    const unsigned roles = declaration.type.roles;
    if (!declaration.is_plain || (roles & ROLE_CONST) ||
        !(at_program_scope(surveyor) || (roles & (ROLE_STATIC | ROLE_GLOBAL))))
        return CLDAG_OK;
    return ARRAY_PUSH(&surveyor->survey->lasting_variables, (size_t)(first.start - surveyor->text));
}

static cldag_status read_code(struct surveyor *surveyor, struct token token)
{
    const char before = surveyor->previous.symbol;
    size_t number;
    if (surveyor->parentheses == 0 && token.kind == TOKEN_WORD &&
        (before == ';' || before == '{' || before == '}'))
        TRY(read_statement(surveyor, token));
    if (surveyor->parentheses > 0 && token.symbol == '{' && surveyor->previous.kind == TOKEN_WORD)
        TRY(token_number(surveyor->previous, &surveyor->survey->parameter_tags, &number));
    if (surveyor->in_unread_typedef && surveyor->braces == 0 && token.symbol == ';')
        TRY(end_unread_typedef(surveyor));
    surveyor->braces += (token.symbol == '{') - (token.symbol == '}');
    surveyor->parentheses += (token.symbol == '(') - (token.symbol == ')');
    surveyor->previous = token;
    return CLDAG_OK;
}

static cldag_status read_text(struct surveyor *surveyor, const struct names *option_macros)
{
    struct vocabulary *const vocabulary = &surveyor->survey->vocabulary;
    for (size_t i = 0; i < names_count(option_macros); i++)
        TRY(vocabulary_define_macro(vocabulary, token_at(names_spelling(option_macros, i))));
    for (struct directive line = directive_before(surveyor->text); directive_next(&line);) {
        surveyor->conditionals += (line.kind == DIRECTIVE_IF) - (line.kind == DIRECTIVE_ENDIF);
        if (line.kind == DIRECTIVE_DEFINE)
            TRY(vocabulary_define_macro(vocabulary, line.operand));
        if (line.kind == DIRECTIVE_UNDEF)
            TRY(vocabulary_define(vocabulary, line.operand, (struct meaning){.roles = ROLE_MACRO}));
        if (line.kind != DIRECTIVE_NONE)
            continue;
        for (struct token at = token_at(line.start); !token_ends_line(at); at = token_after(at))
            TRY(read_code(surveyor, at));
    }
    return CLDAG_OK;
}

cldag_status survey_read(const struct source *source, struct survey *survey)
{
    *survey = (struct survey){};
    struct surveyor surveyor = {.survey = survey, .text = source->text, .previous.symbol = ';'};
    TRY(source_has_plain_scopes(source, &surveyor.has_plain_scopes));
    struct options options;
    cldag_status status = options_parse(source->options, &options);
    if (status == CLDAG_OK)
        status = read_text(&surveyor, &options.macros);
    options_free(&options);
    return status;
}

void survey_free(struct survey *survey)
{
    vocabulary_free(&survey->vocabulary);
    names_free(&survey->parameter_tags);
    ARRAY_FREE(&survey->lasting_variables);
}
