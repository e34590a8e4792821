#include "source/usage.h"

#include "source/builtins.h"

struct usage_use {
    size_t user;
    size_t previous; /* the used node's last_use before this one */
};

cldag_status usage_add_node(struct usage *usage, size_t *node)
{
    *node = usage->nodes.count;
    return ARRAY_PUSH(&usage->nodes, (struct usage_node){});
}

cldag_status usage_word(struct usage *usage, struct token word, size_t *node)
{
    size_t number;
    TRY(token_number(word, &usage->words, &number));
    if (number < usage->word_nodes.count) {
        *node = usage->word_nodes.items[number];
        return CLDAG_OK;
    }
    TRY(usage_add_node(usage, node));
    usage->nodes.items[*node].flags = builtin_traits(names_spelling(&usage->words, number));
    return ARRAY_PUSH(&usage->word_nodes, *node);
}

static cldag_status raise_flags(struct usage *usage, size_t node, unsigned flags)
{
    if ((flags & ~usage->nodes.items[node].flags) == 0)
        return CLDAG_OK;
    usage->nodes.items[node].flags |= flags;
    return ARRAY_PUSH(&usage->pending, node);
}

cldag_status usage_flag(struct usage *usage, size_t node, unsigned flags)
{
    TRY(raise_flags(usage, node, flags));
    while (usage->pending.count > 0) {
        const struct usage_node used =
            usage->nodes.items[usage->pending.items[--usage->pending.count]];
        for (size_t use = used.last_use; use > 0; use = usage->uses.items[use - 1].previous)
            TRY(raise_flags(usage, usage->uses.items[use - 1].user, used.flags));
    }
    return CLDAG_OK;
}

cldag_status usage_link(struct usage *usage, size_t user, size_t used)
{
    struct usage_node *const node = &usage->nodes.items[used];
    if (node->last_use > 0 && usage->uses.items[node->last_use - 1].user == user)
        return CLDAG_OK;
    TRY(ARRAY_PUSH(&usage->uses, (struct usage_use){user, node->last_use}));
    node->last_use = usage->uses.count;
    return usage_flag(usage, user, node->flags);
}

/* The `while (0)` that makes a macro one statement is no loop. */
static bool is_idle_while(struct token token)
{
    if (!token_is(token, "while"))
        return false;
    const struct token opener = token_after(token);
    const struct token condition = token_after(opener);
    return opener.symbol == '(' && token_is(condition, "0") && token_after(condition).symbol == ')';
}

static bool says_local(struct token token)
{
    return token_is(token, "local") || token_is(token, "__local");
}

/* `local` declares none where it qualifies a pointer's target: in parentheses, or in a declaration
 * of one name. */
static bool may_declare_local_variable(struct token token)
{
    enum { LONGEST_DECLARATION = 2048 }; /* tokens, which bounds the work */
    if (!says_local(token))
        return false;
    /* The last `local` of a row of words answers for the others. */
    for (token = token_after(token); token.kind == TOKEN_WORD; token = token_after(token))
        if (says_local(token))
            return false;
    if (token.symbol != '*')
        return true;
    int depth = 0;
    bool has_comma = false;
    for (int i = 0; i < LONGEST_DECLARATION && token.kind != TOKEN_END; i++) {
        depth += (token.symbol == '(') - (token.symbol == ')');
        has_comma |= depth == 0 && token.symbol == ',';
        if (depth < 0 || token.symbol == ';')
            return depth >= 0 && has_comma;
        token = token_after(token);
    }
    return true;
}

cldag_status usage_mention(struct usage *usage, size_t user, struct token token)
{
    if (token.kind != TOKEN_WORD)
        return CLDAG_OK;
    size_t used;
    TRY(usage_word(usage, token, &used));
    if (may_declare_local_variable(token))
        TRY(usage_flag(usage, user, TRAIT_LOCAL_VARIABLES));
    const bool is_idle = !usage->nodes.items[used].is_macro && is_idle_while(token);
    return is_idle ? CLDAG_OK : usage_link(usage, user, used);
}

void usage_free(struct usage *usage)
{
    names_free(&usage->words);
    ARRAY_FREE(&usage->word_nodes);
    ARRAY_FREE(&usage->nodes);
    ARRAY_FREE(&usage->uses);
    ARRAY_FREE(&usage->pending);
}
