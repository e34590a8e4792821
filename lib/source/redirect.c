#include "source/redirect.h"

#include "source/directive.h"

#include <string.h>

static const char *const built_ins[] = {
    "get_work_dim",   "get_global_id", "get_global_size",      "get_global_offset",
    "get_num_groups", "get_group_id",  "get_global_linear_id",
};

/* The bit of the built-in that the token names, or 0. */
static unsigned bit_of(struct token token)
{
    for (size_t i = 0; i < COUNT_OF(built_ins); i++)
        if (token_is(token, built_ins[i]))
            return 1U << i;
    return 0;
}

/* The functions call these two besides. */
static bool hides_built_in(struct token macro)
{
    return bit_of(macro) || token_is(macro, "get_local_id") || token_is(macro, "get_local_size");
}

/* The built-ins that the program treats as macros. Renaming no others keeps them fit for pasting.
 */
static unsigned find_contested(const char *program, const struct names *option_macros)
{
    unsigned contested = 0;
    for (size_t i = 0; i < names_count(option_macros); i++)
        contested |= bit_of(token_at(names_spelling(option_macros, i)));
    for (struct directive line = directive_before(program); directive_next(&line);) {
        if (line.kind == DIRECTIVE_DEFINE || line.kind == DIRECTIVE_UNDEF)
            contested |= bit_of(line.operand);
        if (line.kind != DIRECTIVE_IF && line.kind != DIRECTIVE_ELSE)
            continue;
        for (struct token at = token_at(line.start); !token_ends_line(at); at = token_after(at))
            contested |= bit_of(at);
    }
    return contested;
}

static void add_renamed(struct text *text, const char *code, unsigned contested)
{
    for (struct token at = token_at(code); at.kind != TOKEN_END; at = token_after(at)) {
        if (!(bit_of(at) & contested))
            continue;
        text_append(text, code, (size_t)(at.start - code));
        text_format(text, "cldag_");
        code = at.start;
    }
    text_append(text, code, strlen(code));
}

void redirect_prepare(struct text *text, const struct names *option_macros)
{
    for (size_t i = 0; i < names_count(option_macros); i++) {
        const struct token name = token_at(names_spelling(option_macros, i));
        if (hides_built_in(name))
            directive_write_undef(text, name);
    }
}

static void restore_options(struct text *text, const struct names *option_macros,
                            unsigned contested)
{
    for (size_t i = 0; i < names_count(option_macros); i++) {
        const char *const macro = names_spelling(option_macros, i);
        if (!hides_built_in(token_at(macro)))
            continue;
        text_format(text, "#define ");
        add_renamed(text, macro, contested);
        text_format(text, "%s\n", strchr(macro, ' ') ? "" : " 1");
    }
}

/* A file that only the driver reads cannot be renamed, so it must leave the macro alone. */
static void add_check(struct text *text, const char *name)
{
    text_format(text,
                "#undef cldag_%s\n#define cldag_%s 1\n#if !(%s + 0)\n"
                "#error \"%s is redefined in a file that cldag cannot follow; include that file by "
                "its plain name\"\n#endif\n",
                name, name, name, name);
}

void redirect_program(struct text *text, const char *program, const struct names *option_macros)
{
    const unsigned contested = find_contested(program, option_macros);
    for (size_t i = 0; i < COUNT_OF(built_ins); i++)
        text_format(text, "#undef %s\n#define %s cldag_%s\n", built_ins[i], built_ins[i],
                    built_ins[i]);
    restore_options(text, option_macros, contested);
    add_renamed(text, program, contested);
    for (size_t i = 0; i < COUNT_OF(built_ins); i++)
        add_check(text, built_ins[i]);
}
