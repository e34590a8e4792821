#include "geometry/bound_parse.h"

#include <inttypes.h>
#include <string.h>

/* These stand in for <ctype.h>, which depends on the locale. */
static bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static bool starts_name(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (is_digit(text[length]) || starts_name(text[length]))
        length++;
    return length;
}

static void skip_spaces(struct reader *reader)
{
    while (*reader->next == ' ' || (*reader->next >= '\t' && *reader->next <= '\r'))
        reader->next++;
}

bool reader_accept(struct reader *reader, const char *token)
{
    skip_spaces(reader);
    if (*reader->next != *token)
        return false;
    const size_t length = strlen(token);
    if (strncmp(reader->next, token, length) != 0 ||
        (starts_name(*token) && word_length(reader->next) != length))
        return false;
    reader->next += length;
    return true;
}

cldag_status reader_expected(struct reader *reader, const char *wanted)
{
    skip_spaces(reader);
    if (*reader->next == '\0')
        return FAIL(CLDAG_ERROR_ARGUMENT, "expected %s at the end", wanted);
    return FAIL(CLDAG_ERROR_ARGUMENT, "expected %s at \"%.20s\"", wanted, reader->next);
}

cldag_status bound_status(enum bound_fault fault)
{
    static const char *const messages[] = {
        [BOUND_TOO_LARGE] = "a bound could overflow; keep its numbers, and their products with "
                            "the ids of the range, within 2^60",
        [BOUND_TWO_QUOTIENTS] = "a bound cannot add or subtract two quotients of its id; write a "
                                "range that covers it, with one division in each bound",
        [BOUND_SCALED_QUOTIENT] = "a quotient of an id cannot be multiplied; write a range that "
                                  "covers it, such as [x-1..x] for 2*(x/2)",
        [BOUND_PRODUCT_OF_IDS] = "an id can be multiplied only by a constant; write a range that "
                                 "covers the product, or [*]",
        [BOUND_DIVIDED_BY_ID] = "a divisor must be a constant, not an id; write a range that "
                                "covers the quotient, or [*]",
        [BOUND_DIVIDED_BY_ZERO] = "division by zero; write a divisor that is not 0",
        [BOUND_REMAINDER_OF_ID] = "% cannot be applied to an id; write [x wrap] to wrap round the "
                                  "buffer, or a range such as [0..1] for x%2",
    };
    return fault == BOUND_OK ? CLDAG_OK : FAIL(CLDAG_ERROR_ARGUMENT, "%s", messages[fault]);
}

static cldag_status parse_number(struct reader *reader, struct bound *bound)
{
    const char *const digits = reader->next;
    const size_t length = word_length(digits);
    int64_t value = 0;
    for (size_t i = 0; i < length; i++) {
        /* C would read a leading zero as octal. */
        if (!is_digit(digits[i]) || (i > 0 && value == 0))
            return FAIL(CLDAG_ERROR_ARGUMENT,
                        "\"%.*s\" is not a number; write decimal digits with no leading zero or "
                        "suffix, and * for a product",
                        (int)length, digits);
        if (value > (BOUND_LIMIT - (digits[i] - '0')) / 10)
            return bound_status(BOUND_TOO_LARGE);
        value = 10 * value + (digits[i] - '0');
    }
    reader->next += length;
    *bound = bound_constant(value);
    return CLDAG_OK;
}

size_t footprint_name_length(const char *text)
{
    return starts_name(*text) ? word_length(text) : strspn(text, "0123456789");
}

static cldag_status parse_argument(struct reader *reader, struct bound *bound)
{
    const char *const name = reader->next;
    const size_t length = footprint_name_length(name);
    if (length == 0)
        return reader_expected(reader, "an argument's name or position straight after \"$\"");
    int64_t value = 0;
    TRY(reader->scope->look_up(reader->scope->user, name, length, &value));
    if (value < -BOUND_LIMIT || value > BOUND_LIMIT)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "$%.*s is %" PRId64 ", which could overflow; use values within 2^60",
                    (int)length, name, value);
    reader->next += length;
    *bound = bound_constant(value);
    return CLDAG_OK;
}

static const char *id_name(struct bracket_id id)
{
    static const char *const names[2][DIMENSIONS] = {{"x", "y", "z"}, {"gx", "gy", "gz"}};
    return names[id.of_group][id.dimension];
}

static cldag_status use_id(struct reader *reader, struct bracket_id id)
{
    const int dimensions = reader->scope->range_dimensions;
    if (id.dimension >= dimensions)
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "the range has %d dimension%s, so there is no %s; use %s, or give the range "
                    "more dimensions",
                    dimensions, dimensions == 1 ? "" : "s", id_name(id),
                    dimensions == 1 ? "x" : "x and y");
    if (reader->has_id && id_name(reader->id) != id_name(id))
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "a bracket may use only one id, but one has both %s and %s; give the buffer a "
                    "dimension for each, or write a range that covers one of them",
                    id_name(reader->id), id_name(id));
    reader->has_id = true;
    reader->id = id;
    return CLDAG_OK;
}

static cldag_status parse_id(struct reader *reader, struct bound *bound)
{
    *bound = (struct bound){.scale = 1, .divisor = 1};
    for (int i = 0; i < 2 * DIMENSIONS; i++) {
        const struct bracket_id id = {(uint8_t)(i % DIMENSIONS), i >= DIMENSIONS};
        if (reader_accept(reader, id_name(id)))
            return use_id(reader, id);
    }
    const int length = (int)word_length(reader->next);
    return FAIL(CLDAG_ERROR_ARGUMENT,
                "\"%.*s\" is not an id; write x, y, z, gx, gy or gz, or $%.*s for an argument",
                length, reader->next, length, reader->next);
}

static cldag_status parse_parentheses(struct reader *reader, struct bound *bound)
{
    if (++reader->depth > PARENTHESIS_DEPTH_LIMIT)
        return FAIL(CLDAG_ERROR_ARGUMENT, "parentheses nest more than %d deep; simplify the bound",
                    PARENTHESIS_DEPTH_LIMIT);
    TRY(bound_parse(reader, bound));
    reader->depth--;
    return reader_accept(reader, ")") ? CLDAG_OK : reader_expected(reader, "an operator or \")\"");
}

static cldag_status parse_operand(struct reader *reader, struct bound *bound)
{
    if (reader_accept(reader, "("))
        return parse_parentheses(reader, bound);
    if (reader_accept(reader, "$"))
        return parse_argument(reader, bound);
    if (is_digit(*reader->next))
        return parse_number(reader, bound);
    if (starts_name(*reader->next))
        return parse_id(reader, bound);
    return reader_expected(reader, "a number, an id, a $argument or \"(\"");
}

static cldag_status parse_factor(struct reader *reader, struct bound *bound)
{
    struct bound sign = bound_constant(1);
    for (;;) {
        if (reader_accept(reader, "-"))
            sign.offset = -sign.offset;
        else if (!reader_accept(reader, "+"))
            break;
    }
    TRY(parse_operand(reader, bound));
    return sign.offset > 0 ? CLDAG_OK : bound_status(bound_multiply(bound, &sign));
}

struct infix {
    const char *token; /* NULL ends a list */
    enum bound_fault (*apply)(struct bound *left, const struct bound *right);
};

/* Reads parts joined by operators of one precedence, and folds them from the left. */
static cldag_status parse_chain(struct reader *reader, const struct infix *operators,
                                cldag_status (*parse_part)(struct reader *, struct bound *),
                                struct bound *bound)
{
    TRY(parse_part(reader, bound));
    for (;;) {
        const struct infix *infix = operators;
        while (infix->token && !reader_accept(reader, infix->token))
            infix++;
        if (!infix->token)
            return CLDAG_OK;
        struct bound right;
        TRY(parse_part(reader, &right));
        TRY(bound_status(infix->apply(bound, &right)));
    }
}

static cldag_status parse_product(struct reader *reader, struct bound *bound)
{
    static const struct infix operators[] = {
        {"*", bound_multiply}, {"/", bound_divide}, {"%", bound_remainder}, {nullptr, nullptr}};
    return parse_chain(reader, operators, parse_factor, bound);
}

cldag_status bound_parse(struct reader *reader, struct bound *bound)
{
    static const struct infix operators[] = {
        {"+", bound_add}, {"-", bound_subtract}, {nullptr, nullptr}};
    return parse_chain(reader, operators, parse_product, bound);
}
