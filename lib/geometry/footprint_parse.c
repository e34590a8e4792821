#include "base/hash.h"
#include "geometry/bound_parse.h"

#include <stdlib.h>
#include <string.h>

struct bracket_list {
    int count;
    struct bracket items[FOOTPRINT_TERM_LIMIT * DIMENSIONS];
};

/* Group ids are no larger than global ids, so this serves for both. */
static int64_t last_id(const struct footprint_scope *scope, struct bracket_id id)
{
    return max_i64(scope->range.end[id.dimension] - 1, 0);
}

static struct bracket whole_dimension(const struct footprint_scope *scope, int dimension)
{
    struct bracket bracket = {.low = bound_constant(0),
                              .high = bound_constant(scope->extent.end[dimension] - 1)};
    bracket.live.end = last_id(scope, bracket.id) + 1;
    return bracket;
}

/* Where both bounds divide, empty ranges can alternate with others, so every id stays live. */
static struct interval live_ids(const struct bracket *bracket, int64_t last)
{
    struct bound width = bracket->high;
    if (bound_subtract(&width, &bracket->low) != BOUND_OK || !bound_fits(&width, last))
        return (struct interval){0, last + 1};
    return bound_not_negative(&width, last);
}

static cldag_status parse_span(struct reader *reader, struct bracket *bracket)
{
    reader->has_id = false;
    reader->id = (struct bracket_id){};
    TRY(bound_parse(reader, &bracket->low));
    bracket->high = bracket->low;
    if (reader_accept(reader, ".."))
        TRY(bound_parse(reader, &bracket->high));
    bracket->id = reader->id;

    const int64_t last = last_id(reader->scope, bracket->id);
    if (!bound_fits(&bracket->low, last) || !bound_fits(&bracket->high, last))
        return bound_status(BOUND_TOO_LARGE);
    bracket->live = live_ids(bracket, last);

    bracket->edge = EDGE_DROP;
    if (reader_accept(reader, "wrap"))
        bracket->edge = EDGE_WRAP;
    else if (reader_accept(reader, "clamp"))
        bracket->edge = EDGE_CLAMP;
    return CLDAG_OK;
}

/* Reads on from just after the opening bracket. */
static cldag_status parse_bracket(struct reader *reader, int dimension, struct bracket *bracket)
{
    const char *wanted = "\"]\"";
    if (reader_accept(reader, "*")) {
        *bracket = whole_dimension(reader->scope, dimension);
    } else {
        TRY(parse_span(reader, bracket));
        wanted = "\"]\", as in [x], [x-1..x+1], [x+1 wrap] or [x+1 clamp],";
    }
    return reader_accept(reader, "]") ? CLDAG_OK : reader_expected(reader, wanted);
}

static cldag_status wrong_bracket_count(const struct footprint_scope *scope, const char *how)
{
    static const char *const examples[] = {"[x]", "[y][x]", "[z][y][x]"};
    const int dimensions = scope->buffer_dimensions;
    return FAIL(CLDAG_ERROR_ARGUMENT,
                "a term has too %s brackets; the buffer has %d dimension%s, so write one bracket "
                "for each, as in %s",
                how, dimensions, dimensions == 1 ? "" : "s", examples[dimensions - 1]);
}

static cldag_status parse_term(struct reader *reader, struct bracket_list *list)
{
    for (int d = 0; d < reader->scope->buffer_dimensions; d++) {
        if (!reader_accept(reader, "["))
            return d == 0 ? reader_expected(reader, "a term such as [x] (or NULL for anywhere)")
                          : wrong_bracket_count(reader->scope, "few");
        TRY(parse_bracket(reader, d, &list->items[list->count++]));
    }
    return reader_accept(reader, "[") ? wrong_bracket_count(reader->scope, "many") : CLDAG_OK;
}

static cldag_status parse_union(struct reader *reader, struct bracket_list *list)
{
    for (int terms = 0; terms < FOOTPRINT_TERM_LIMIT; terms++) {
        TRY(parse_term(reader, list));
        if (!reader_accept(reader, "|"))
            return *reader->next ? reader_expected(reader, "\"|\" or the end") : CLDAG_OK;
    }
    return FAIL(CLDAG_ERROR_ARGUMENT, "there are more than %d terms; merge some into ranges",
                FOOTPRINT_TERM_LIMIT);
}

static cldag_status parse_text(const char *text, const struct footprint_scope *scope,
                               struct bracket_list *list)
{
    if (strnlen(text, FOOTPRINT_LENGTH_LIMIT + 1) > FOOTPRINT_LENGTH_LIMIT)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "footprint \"%.60s...\" is longer than %d bytes; merge terms into ranges", text,
                    FOOTPRINT_LENGTH_LIMIT);
    struct reader reader = {.scope = scope, .next = text};
    const cldag_status status = parse_union(&reader, list);
    if (status != CLDAG_OK)
        return FAIL(status, "footprint \"%s\": %s", text, error_last()->message);
    return CLDAG_OK;
}

cldag_status footprint_parse(const char *text, const struct footprint_scope *scope,
                             struct footprint **footprint)
{
    *footprint = nullptr;
    struct bracket_list list;
    list.count = 0;
    if (text)
        TRY(parse_text(text, scope, &list));
    else
        for (; list.count < scope->buffer_dimensions; list.count++)
            list.items[list.count] = whole_dimension(scope, list.count);

    struct footprint *const parsed =
        malloc(sizeof *parsed + (size_t)list.count * sizeof *list.items);
    if (!parsed)
        return FAIL_NO_MEMORY();
    *parsed = (struct footprint){.text_hash = hash_string(1, text ? text : ""),
                                 .dimensions = scope->buffer_dimensions,
                                 .bracket_count = (uint16_t)list.count,
                                 .is_anywhere = !text};
    memcpy(parsed->buffer_size, scope->extent.end, sizeof parsed->buffer_size);
    memcpy(parsed->range_size, scope->range.end, sizeof parsed->range_size);
    for (int i = 0; i < list.count; i++) {
        parsed->brackets[i] = list.items[i];
        parsed->uses_groups |= list.items[i].id.of_group;
    }
    if (!parsed->uses_groups) {
        struct footprint_boxes boxes;
        footprint_evaluate(parsed, &scope->range, scope->range.end, &boxes);
        if (boxes.count == 1)
            parsed->whole = boxes.box[0];
    }
    *footprint = parsed;
    return CLDAG_OK;
}

uint64_t footprint_wording(const struct footprint *footprint)
{
    return footprint ? footprint->text_hash : 0;
}
