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

cldag_status source_traits(const struct source *source, const char *const *names, size_t count,
                           unsigned *traits)
{
    struct options options;
    struct outline outline = {0};
    cldag_status status = options_parse(source->options, &options);
    if (status == CLDAG_OK)
        status = outline_read(source->text, &options.macros, &outline);
    if (status == CLDAG_OK)
        status = follow_pasting(&outline.usage, outline.pasting);
    const bool is_opaque = source->incomplete || outline.is_exotic || has_trigraphs(source->text);
    for (size_t i = 0; status == CLDAG_OK && i < count; i++)
        traits[i] = is_opaque ? EVERY_TRAIT : traits_of(&outline, names[i]);
    usage_free(&outline.usage);
    options_free(&options);
    return status;
}
