/* A footprint is refused with its text quoted, or touches what its arithmetic says when that is
 * done as written, without folding. The input is a byte for each choice, and then the text. */
#include "fuzz/fuzz.h"

#include "geometry/footprint.h"

struct choices {
    uint8_t buffer_dimensions, range_dimensions, argument;
    struct {
        uint8_t extent, range, local, item, element;
    } along[DIMENSIONS];
};

struct trial {
    const char *at; /* in a text that the parser has accepted */
    struct footprint_scope scope;
    int64_t argument, local[DIMENSIONS], item[DIMENSIONS], element[DIMENSIONS];
};

/* No value in an accepted bound passes 2^60 times an id. */
typedef _BitInt(128) wide;

static bool take(struct trial *trial, const char *token)
{
    trial->at += strspn(trial->at, " \t\n\v\f\r");
    const bool is_there = strncmp(trial->at, token, strlen(token)) == 0;
    trial->at += is_there ? strlen(token) : 0;
    return is_there;
}

static wide divide_down(wide a, wide b)
{
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

static wide sum(struct trial *trial);

static wide factor(struct trial *trial)
{
    if (take(trial, "-"))
        return -factor(trial);
    if (take(trial, "+"))
        return factor(trial);
    if (take(trial, "(")) {
        const wide inner = sum(trial);
        MUST(take(trial, ")"));
        return inner;
    }
    if (take(trial, "$")) {
        trial->at += footprint_name_length(trial->at);
        return trial->argument;
    }
    const bool of_group = take(trial, "g");
    if (*trial->at >= 'x') {
        const int d = *trial->at++ - 'x';
        return trial->item[d] / (of_group ? trial->local[d] : 1);
    }
    return strtoll(trial->at, (char **)&trial->at, 10);
}

static wide product(struct trial *trial)
{
    for (wide value = factor(trial);;) {
        if (take(trial, "*")) {
            value *= factor(trial);
        } else if (take(trial, "/")) {
            value = divide_down(value, factor(trial));
        } else if (take(trial, "%")) {
            const wide divisor = factor(trial);
            value -= divide_down(value, divisor) * divisor;
        } else {
            return value;
        }
    }
}

static wide sum(struct trial *trial)
{
    wide value = product(trial);
    while (*trial->at == '+' || *trial->at == '-')
        value += *trial->at++ == '+' ? product(trial) : -product(trial);
    return value;
}

static bool span_holds(struct trial *trial, int64_t index, int64_t size)
{
    const wide low = sum(trial);
    const wide high = take(trial, "..") ? sum(trial) : low;
    if (take(trial, "wrap"))
        return index - divide_down(index - low, size) * size <= high;
    if (take(trial, "clamp"))
        return low <= high && (low <= index || index == size - 1) && (index <= high || index == 0);
    return low <= index && index <= high;
}

static bool text_holds_element(struct trial *trial)
{
    bool some_term_does = false;
    do {
        bool does = true;
        for (int d = 0; take(trial, "["); d++) {
            does &= take(trial, "*") ||
                    span_holds(trial, trial->element[d], trial->scope.extent.end[d]);
            MUST(take(trial, "]"));
        }
        some_term_does |= does;
    } while (take(trial, "|"));
    MUST(!*trial->at);
    return some_term_does;
}

static struct box box_at(const int64_t point[DIMENSIONS])
{
    return (struct box){{point[0], point[1], point[2]}, {point[0] + 1, point[1] + 1, point[2] + 1}};
}

static bool boxes_hold_element(const struct trial *trial, const struct footprint *footprint,
                               const struct box *items)
{
    static struct footprint_boxes boxes;
    const struct box element = box_at(trial->element);
    bool do_hold = false;
    footprint_evaluate(footprint, items, trial->local, &boxes);
    for (const struct box *box = boxes.box; box != boxes.box + boxes.count; box++) {
        MUST(!box_is_empty(box) && box_contains(&trial->scope.extent, box));
        do_hold |= box_overlaps(box, &element);
    }
    return do_hold;
}

static void check(struct trial *trial, const struct footprint *footprint)
{
    const struct box item = box_at(trial->item);
    const bool is_touched = text_holds_element(trial);
    MUST(boxes_hold_element(trial, footprint, &item) == is_touched);
    MUST(boxes_hold_element(trial, footprint, &trial->scope.range) || !is_touched);
    for (int d = 0; d < DIMENSIONS; d++) {
        const int64_t id = trial->item[d];
        const int64_t next = footprint_next_step(footprint, d, id, 1, trial->local);
        MUST(next == -1 || (id < next && next < trial->scope.range.end[d]));
        MUST(footprint_next_step(footprint, d, id, -1, trial->local) < id);
    }
    /* One work-item cannot leave a gap. */
    MUST(!footprint_has_gaps(footprint) || box_volume(&trial->scope.range) > 1);
}

static cldag_status look_up(const void *trial, const char *name, size_t length, int64_t *value)
{
    MUST(length > 0 && strnlen(name, length) == length);
    *value = ((const struct trial *)trial)->argument;
    return CLDAG_OK;
}

/* Small, or else the largest that so many dimensions can all have. */
static int64_t pick_size(uint8_t choice, int dimension, int dimensions)
{
    if (dimension >= dimensions)
        return 1;
    return choice < 200 ? 1 + choice % 20 : INT64_C(1) << (48 / dimensions);
}

static int64_t pick_near_an_end(uint8_t choice, int64_t size)
{
    return choice % 2 ? size - 1 - choice / 2 % size : choice / 2 % size;
}

static void choose(struct trial *trial, const struct choices *choices)
{
    static const int64_t arguments[] = {0, 1, -1, 7, INT64_C(1) << 60, INT64_MIN, INT64_MAX};
    struct footprint_scope *const scope = &trial->scope;
    *scope = (struct footprint_scope){.buffer_dimensions = 1 + choices->buffer_dimensions % 3,
                                      .range_dimensions = 1 + choices->range_dimensions % 3,
                                      .look_up = look_up,
                                      .user = trial};
    trial->argument = arguments[choices->argument % COUNT_OF(arguments)];
    for (int d = 0; d < DIMENSIONS; d++) {
        scope->extent.end[d] = pick_size(choices->along[d].extent, d, scope->buffer_dimensions);
        scope->range.end[d] = pick_size(choices->along[d].range, d, scope->range_dimensions);
        const int64_t local = 1 + choices->along[d].local % 8;
        trial->local[d] = scope->range.end[d] % local == 0 ? local : 1;
        trial->item[d] = pick_near_an_end(choices->along[d].item, scope->range.end[d]);
        trial->element[d] = pick_near_an_end(choices->along[d].element, scope->extent.end[d]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct choices choices;
    if (size < sizeof choices)
        return 0;
    memcpy(&choices, data, sizeof choices);
    char *const text = string_of(data + sizeof choices, size - sizeof choices);
    struct trial trial = {.at = text};
    choose(&trial, &choices);

    struct footprint *footprint;
    const cldag_status status = footprint_parse(text, &trial.scope, &footprint);
    if (status == CLDAG_OK)
        check(&trial, footprint);
    else
        MUST(status == CLDAG_ERROR_ARGUMENT && !footprint &&
             (strlen(text) > FOOTPRINT_LENGTH_LIMIT || error_says(text)));
    free(footprint);
    free(text);
    return 0;
}
