/* The code is cut into items, each ending in a top-level semicolon or closing brace. An item whose
 * head ends in `name(...)` belongs to that name. Any other could define anything, so it is common.
 */
#include "source/outline.h"

#include "source/builtins.h"
#include "source/directive.h"

#include <limits.h>

/* A flag beside the traits: the word may bring definitions of its own into a head. Names are linked
 * to their items last, so until then it spreads through macros only. */
enum { DEFINES = EVERY_TRAIT + 1 };

/* How the head read so far ends, leaving attributes out. */
enum head { HEAD_EMPTY, HEAD_WORD, HEAD_SIGNATURE, HEAD_OTHER };

struct item {
    bool is_open, in_body, is_common;
    size_t node;
    enum head head;
    size_t word;          /* the node of the head's last word outside brackets */
    bool after_attribute; /* the last token outside brackets was __attribute__ */
    size_t shallowest_if; /* the fewest conditionals that were open during it */
    size_t first_name;    /* in `names`; it has several if branches of an #if give it heads */
};

struct item_name {
    size_t word, item;
};

struct reader {
    struct outline *outline;
    ARRAY(char) closers;     /* of the open brackets */
    ARRAY(size_t) if_depths; /* how many of those were open at each open #if */
    ARRAY(struct item_name) names;
    struct item item;
};

static cldag_status follow_symbol(struct reader *reader, char symbol)
{
    reader->outline->is_exotic |= symbol == '\\' || (unsigned char)symbol > SCHAR_MAX;
    if (symbol == '(' || symbol == '{')
        return ARRAY_PUSH(&reader->closers, symbol == '(' ? ')' : '}');
    if (symbol == ')' || symbol == '}')
        reader->outline->is_tangled |=
            reader->closers.count == 0 || reader->closers.items[--reader->closers.count] != symbol;
    return CLDAG_OK;
}

static cldag_status read_macro(struct reader *reader, struct token name)
{
    struct usage *const usage = &reader->outline->usage;
    size_t macro;
    TRY(usage_word(usage, name, &macro));
    usage->nodes.items[macro].is_macro = true;
    for (struct token token = token_after(name); !token_ends_line(token);
         token = token_after(token)) {
        TRY(usage_mention(usage, macro, token));
        TRY(follow_symbol(reader, token.symbol));
        if (token.symbol == '{' || token.symbol == ';')
            TRY(usage_flag(usage, macro, DEFINES));
        if (token.symbol == '#' && token_after(token).symbol == '#')
            TRY(usage_link(usage, macro, reader->outline->pasting));
    }
    reader->outline->is_tangled |= reader->closers.count > 0;
    reader->closers.count = 0;
    return CLDAG_OK;
}

static cldag_status read_macros(struct reader *reader, const char *text,
                                const struct names *option_macros)
{
    for (size_t i = 0; i < names_count(option_macros); i++)
        TRY(read_macro(reader, token_at(names_spelling(option_macros, i))));
    for (struct directive line = directive_before(text); directive_next(&line);)
        if (line.kind == DIRECTIVE_DEFINE)
            TRY(read_macro(reader, line.operand));
    return CLDAG_OK;
}

static cldag_status open_item(struct reader *reader)
{
    reader->item = (struct item){.is_open = true,
                                 .shallowest_if = reader->if_depths.count,
                                 .first_name = reader->names.count};
    TRY(usage_add_node(&reader->outline->usage, &reader->item.node));
    return usage_link(&reader->outline->usage, reader->outline->whole, reader->item.node);
}

static cldag_status end_head(struct reader *reader)
{
    struct item *const item = &reader->item;
    const enum head head = item->head;
    item->head = HEAD_EMPTY;
    item->is_common |= head == HEAD_WORD || head == HEAD_OTHER ||
                       (reader->outline->usage.nodes.items[item->node].flags & DEFINES);
    if (head != HEAD_SIGNATURE)
        return CLDAG_OK;
    return ARRAY_PUSH(&reader->names, (struct item_name){item->word, item->node});
}

static cldag_status close_item(struct reader *reader)
{
    struct outline *const outline = reader->outline;
    struct item *const item = &reader->item;
    item->is_open = false;
    /* If a branch ends an item that began outside it, then without that branch the item goes on. */
    outline->is_tangled |= item->shallowest_if < reader->if_depths.count;
    for (size_t i = item->first_name; item->in_body && i < reader->names.count; i++)
        outline->usage.nodes.items[reader->names.items[i].word].is_function = true;
    if (item->is_common || item->first_name == reader->names.count)
        return usage_link(&outline->usage, outline->common, item->node);
    return CLDAG_OK;
}

/* Whether a parenthesis can only open parameters, unlike that in `float (*f(int))`. */
static cldag_status opens_parameters(struct usage *usage, struct token opener, bool *opens)
{
    const struct token first = token_after(opener);
    *opens = first.symbol != '*' && first.symbol != '(';
    if (first.kind != TOKEN_WORD || token_after(first).symbol != '(')
        return CLDAG_OK;
    size_t node;
    TRY(usage_word(usage, first, &node));
    *opens = usage->nodes.items[node].is_macro;
    return CLDAG_OK;
}

/* Takes a token of the head that lies outside all brackets. */
static cldag_status extend_head(struct reader *reader, struct token token)
{
    struct usage *const usage = &reader->outline->usage;
    struct item *const item = &reader->item;
    const bool opens_attribute = item->after_attribute;
    item->after_attribute = token_is(token, "__attribute__") || token_is(token, "__attribute");
    if (item->after_attribute || opens_attribute)
        return CLDAG_OK;
    if (token.symbol == '{' || token.symbol == ';') {
        item->in_body = token.symbol == '{';
        return end_head(reader);
    }
    item->is_common |= token.symbol == '=' || item->head == HEAD_SIGNATURE;
    if (token.kind == TOKEN_WORD) {
        item->head = HEAD_WORD;
        return usage_word(usage, token, &item->word);
    }
    bool is_signature = false;
    if (token.symbol == '(' && item->head == HEAD_WORD && !usage->nodes.items[item->word].is_macro)
        TRY(opens_parameters(usage, token, &is_signature));
    item->head = is_signature ? HEAD_SIGNATURE : HEAD_OTHER;
    return CLDAG_OK;
}

static cldag_status read_code(struct reader *reader, struct token token)
{
    struct item *const item = &reader->item;
    if (!item->is_open)
        TRY(open_item(reader));
    TRY(usage_mention(&reader->outline->usage, item->node, token));
    if (reader->closers.count == 0)
        TRY(extend_head(reader, token));
    else if (!item->in_body)
        item->is_common |= token.symbol == '{' || token.symbol == ';';
    TRY(follow_symbol(reader, token.symbol));
    if (reader->closers.count == 0 && (token.symbol == ';' || token.symbol == '}'))
        return close_item(reader);
    return CLDAG_OK;
}

static cldag_status read_conditional(struct reader *reader, enum directive_kind kind)
{
    if (reader->item.is_open && reader->closers.count == 0)
        TRY(end_head(reader));
    if (kind == DIRECTIVE_IF)
        return ARRAY_PUSH(&reader->if_depths, reader->closers.count);
    if (reader->if_depths.count == 0)
        return FAIL(CLDAG_ERROR_INTERNAL, "a program's text has an #endif without an #if");
    const size_t outer = reader->if_depths.count - 1;
    reader->outline->is_tangled |= reader->if_depths.items[outer] != reader->closers.count;
    if (outer < reader->item.shallowest_if)
        reader->item.shallowest_if = outer;
    reader->if_depths.count -= kind == DIRECTIVE_ENDIF;
    return CLDAG_OK;
}

static cldag_status read_items(struct reader *reader, const char *text)
{
    for (struct directive line = directive_before(text); directive_next(&line);) {
        if (line.kind == DIRECTIVE_IF || line.kind == DIRECTIVE_ELSE ||
            line.kind == DIRECTIVE_ENDIF)
            TRY(read_conditional(reader, line.kind));
        if (line.kind != DIRECTIVE_NONE)
            continue;
        for (struct token at = token_at(line.start); !token_ends_line(at); at = token_after(at))
            TRY(read_code(reader, at));
    }
    reader->outline->is_tangled |= reader->closers.count > 0;
    if (!reader->item.is_open)
        return CLDAG_OK;
    reader->item.is_common = true;
    return close_item(reader);
}

static cldag_status read_all(struct reader *reader, const char *text,
                             const struct names *option_macros)
{
    struct outline *const outline = reader->outline;
    struct usage *const usage = &outline->usage;
    size_t type_definer;
    TRY(usage_add_node(usage, &outline->whole));
    TRY(usage_add_node(usage, &outline->common));
    TRY(usage_add_node(usage, &outline->pasting));
    TRY(usage_flag(usage, outline->pasting, DEFINES));
    TRY(usage_word(usage, token_at("typedef"), &type_definer));
    TRY(usage_flag(usage, type_definer, DEFINES));
    TRY(read_macros(reader, text, option_macros));
    TRY(read_items(reader, text));
    ARRAY_EACH (const struct item_name, name, &reader->names)
        TRY(usage_link(usage, name->word, name->item));
    return CLDAG_OK;
}

cldag_status outline_read(const char *text, const struct names *option_macros,
                          struct outline *outline)
{
    *outline = (struct outline){};
    struct reader reader = {.outline = outline};
    const cldag_status status = read_all(&reader, text, option_macros);
    ARRAY_FREE(&reader.closers);
    ARRAY_FREE(&reader.if_depths);
    ARRAY_FREE(&reader.names);
    return status;
}
