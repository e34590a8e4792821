#include "source/traits.h"

#include "source/builtins.h"
#include "source/options.h"
#include "source/outline.h"

#include <string.h>

/* The lexer does not know them, and these few can hide or join what it looks for. */
static bool has_trigraphs(const char *text)
{
    for (const char *at = strstr(text, "??"); at; at = strstr(at + 1, "??"))
        if (at[2] && strchr("=/'<>", at[2]))
            return true;
    return false;
}

/* Lets a macro that pastes reach each built-in, macro and function whose name it could form. */
static cldag_status follow_pasting(struct usage *usage, size_t pasting)
{
    if (usage->nodes.items[pasting].last_use == 0)
        return CLDAG_OK;
    TRY(usage_flag(usage, pasting, builtin_traits_by_pasting(&usage->words)));
    for (size_t i = 0; i < usage->word_nodes.count; i++) {
        const size_t node = usage->word_nodes.items[i];
        const unsigned gain = usage->nodes.items[node].flags & ~usage->nodes.items[pasting].flags;
        if (gain != 0 && can_be_pasted(&usage->words, names_spelling(&usage->words, i)))
            TRY(usage_link(usage, pasting, node));
    }
    return CLDAG_OK;
}

static unsigned traits_of(const struct outline *outline, const char *name)
{
    const struct usage *const usage = &outline->usage;
    const struct usage_node *const nodes = usage->nodes.items;
    size_t word;
    if (!outline->is_tangled && names_find(&usage->words, name, strlen(name), &word)) {
        const struct usage_node *const kernel = &nodes[usage->word_nodes.items[word]];
        if (kernel->is_function)
            return (kernel->flags | nodes[outline->common].flags) & EVERY_TRAIT;
    }
    return nodes[outline->whole].flags & EVERY_TRAIT;
}

/* Free the usage also on failure. */
static cldag_status read_outline(const struct source *source, struct outline *outline)
{
    struct options options;
    *outline = (struct outline){};
    cldag_status status = options_parse(source->options, &options);
    if (status == CLDAG_OK)
        status = outline_read(source->text, &options.macros, outline);
    options_free(&options);
    return status;
}

static bool is_opaque(const struct source *source, const struct outline *outline)
{
    return source->incomplete || outline->is_exotic || has_trigraphs(source->text);
}

cldag_status source_traits(const struct source *source, const char *const *names, size_t count,
                           unsigned *traits)
{
    struct outline outline;
    cldag_status status = read_outline(source, &outline);
    if (status == CLDAG_OK)
        status = follow_pasting(&outline.usage, outline.pasting);
    const unsigned assumed = is_opaque(source, &outline) ? ASSUMED_TRAITS : 0;
    for (size_t i = 0; status == CLDAG_OK && i < count; i++)
        traits[i] = assumed | traits_of(&outline, names[i]);
    usage_free(&outline.usage);
    return status;
}

cldag_status source_has_plain_scopes(const struct source *source, bool *has_plain_scopes)
{
    struct outline outline;
    const cldag_status status = read_outline(source, &outline);
    *has_plain_scopes = !outline.is_tangled && !is_opaque(source, &outline);
    usage_free(&outline.usage);
    return status;
}
