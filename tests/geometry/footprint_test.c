/* Footprints with known answers, and those that must be refused. */
#include "base/text.h"
#include "geometry/bound_parse.h"
#include "geometry/scope.h"
#include "support/suite.h"

#include <inttypes.h>

static const int64_t local[DIMENSIONS] = {4, 2, 1};

/* Asserts which boxes `items` touch, written as "[first..last]" for each dimension. */
static void assert_touches(const char *source, const struct footprint_scope *scope,
                           struct box items, const char *expected)
{
    struct footprint *footprint = nullptr;
    ASSERT_OK(footprint_parse(source, scope, &footprint));
    struct footprint_boxes boxes;
    footprint_evaluate(footprint, &items, local, &boxes);
    free(footprint);
    struct text text = {};
    for (size_t i = 0; i < boxes.count; i++)
        for (int d = 0; d < scope->buffer_dimensions; d++)
            text_format(&text, "%s[%" PRId64 "..%" PRId64 "]", i > 0 && d == 0 ? " " : "",
                        boxes.box[i].begin[d], boxes.box[i].end[d] - 1);
    ck_assert_str_eq(text.bytes.count > 0 ? text.bytes.items : "", expected);
    ARRAY_FREE(&text.bytes);
}

/* On 100 elements. */
static const struct {
    const char *text;
    int64_t first_item, last_item;
    const char *touched;
} lines[] = {
    {nullptr, 3, 3, "[0..99]"},
    {"[*]", 3, 3, "[0..99]"},
    {"[*]", 3, 2, ""},
    {" [ x - 1\t.. x+1 ]\r\n", 0, 9, "[0..10]"},
    {"[2*x]", 1, 3, "[2..6]"},
    {"[0..x]", 5, 9, "[0..9]"},
    {"[99-x]", 0, 9, "[90..99]"},
    {"[(x/2+1)/3]", 3, 10, "[0..2]"},
    {"[99-x/2]", 3, 8, "[95..98]"},
    {"[x/2+x]", 3, 8, "[4..12]"},
    {"[(x-5)/2+10]", 0, 0, "[7..7]"},
    {"[x/-2+10]", 3, 3, "[8..8]"},
    {"[2*(4*x/2)]", 1, 1, "[4..4]"},
    {"[0*(x/2)+1+2*3- -4]", 9, 9, "[11..11]"},
    {"[$k%4..$12%5+10]", 0, 0, "[3..12]"},
    {"[x+$k+$12]", 0, 0, "[4..4]"},
    {"[x+100]", 0, 9, ""},
    {"[x..5]", 6, 9, ""},
    {"[x..2*x-5]", 0, 9, "[5..13]"},
    {"[5..4 clamp]", 0, 9, ""},
    {"[5..4 wrap]", 0, 9, ""},
    {"[x-1..x+1 wrap]", 0, 9, "[0..10] [99..99]"},
    {"[x-1..x+1 wrap]", 1, 98, "[0..99]"},
    {"[x+50..x+149 wrap]", 0, 0, "[0..99]"},
    {"[x-100000000005 wrap]", 0, 3, "[95..98]"},
    {"[x+1000 clamp]", 0, 9, "[99..99]"},
    {"[x-1000 clamp]", 0, 9, "[0..0]"},
    {"[4*gx..4*gx+3]", 5, 8, "[4..11]"},
    {"[1152921504606846976-x wrap]", 0, 0, "[76..76]"},
};

START_TEST(lines_touch_the_known_elements)
{
    const struct footprint_scope scope = cube_scope(1, 100, 100);
    const struct box items =
        box_slice(&scope.range, 0, lines[_i].first_item, lines[_i].last_item + 1);
    assert_touches(lines[_i].text, &scope, items, lines[_i].touched);
}
END_TEST

START_TEST(ids_are_in_opencl_order_and_brackets_in_c_order)
{
    const struct footprint_scope scope = cube_scope(2, 100, 100);
    const struct box items = {{8, 20, 0}, {12, 30, 1}};
    assert_touches("[y][x] | [$k][x] | [gy][*]", &scope, items,
                   "[20..29][8..11] [7..7][8..11] [10..14][0..99]");
    assert_touches("[x..9][x]", &scope, items, "[8..9][8..9]");
}
END_TEST

START_TEST(empty_buffers_and_ranges_touch_nothing)
{
    const char *const texts[] = {nullptr, "[*]", "[x]", "[x wrap]", "[x/2 clamp]"};
    const struct footprint_scope scope = _i ? cube_scope(1, 0, 8) : cube_scope(1, 8, 0);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_touches(texts[i], &scope, scope.range, "");
}
END_TEST

START_TEST(the_largest_range_is_exact)
{
    const struct footprint_scope scope = cube_scope(1, BOX_VOLUME_LIMIT, BOX_VOLUME_LIMIT);
    assert_touches("[4095*x/4096..1000]", &scope, scope.range, "[0..1000]");
    assert_touches("[x/2..4096*x]", &scope, scope.range, "[0..281474976710655]");
    struct footprint *footprint = nullptr;
    ck_assert_int_eq(footprint_parse("[4097*x]", &scope, &footprint), CLDAG_ERROR_ARGUMENT);
    ASSERT_ERROR_SAYS("overflow");
}
END_TEST

START_TEST(traits_follow_the_text)
{
    const char *const texts[] = {nullptr, "[0] | [gx]", "[*] | [x]"};
    const struct footprint_scope scope = cube_scope(1, 8, 8);
    struct footprint *footprint = nullptr;
    ASSERT_OK(footprint_parse(texts[_i], &scope, &footprint));
    ck_assert(footprint_is_anywhere(footprint) == (_i == 0));
    ck_assert(footprint_uses_groups(footprint) == (_i == 1));
    free(footprint);
}
END_TEST

START_TEST(a_null_footprint_touches_nothing)
{
    struct footprint_boxes boxes = {.count = 1};
    footprint_evaluate(nullptr, &(struct box){.end = {1, 1, 1}}, local, &boxes);
    ck_assert_uint_eq(boxes.count, 0);
    ck_assert(!footprint_is_anywhere(nullptr) && !footprint_uses_groups(nullptr));
    ck_assert_int_eq(footprint_next_step(nullptr, 0, 0, 1, local), -1);
}
END_TEST

/* On a buffer and a range of two dimensions. */
static const struct {
    const char *text, *complaint;
} refusals[] = {
    {"", "expected a term such as [x]"},
    {"[y][x] |", "expected a term such as [x]"},
    {"[y][x] [y][x]", "too many brackets"},
    {"[y][x] | [x]", "too few brackets; the buffer has 2 dimensions, so write one bracket for "
                     "each, as in [y][x]"},
    {"[y][x];", "expected \"|\" or the end at \";\""},
    {"[y][x", "at the end"},
    {"[y, x]", "expected \"]\""},
    {"[y][]", "expected a number"},
    {"[y][x..]", "expected a number"},
    {"[y][x..x..x]", "expected \"]\""},
    {"[y][*+1]", "expected \"]\" at \"+1]\""},
    {"[y][x wrapped]", "expected \"]\""},
    {"[y][x wrap clamp]", "expected \"]\""},
    {"[y][(x+1]", "expected an operator or \")\""},
    {"[y][1.5]", "expected \"]\""},
    {"[y][2x]", "\"2x\" is not a number"},
    {"[y][010]", "leading zero"},
    {"[y][k]", "or $k for an argument"},
    {"[y][xy]", "\"xy\" is not an id"},
    {"[y][$ k]", "straight after \"$\""},
    {"[y][$n]", "no argument is named n"},
    {"[z][x]", "there is no z"},
    {"[gz][x]", "there is no gz"},
    {"[y][x+y]", "both x and y"},
    {"[y][x..y]", "both x and y"},
    {"[y][x-4*gx]", "both x and gx"},
    {"[y][2*(x/2)]", "cannot be multiplied"},
    {"[y][x/2*2]", "cannot be multiplied"},
    {"[y][x/2+x/3]", "two quotients"},
    {"[y][x*x]", "only by a constant"},
    {"[y][x%2]", "% cannot be applied to an id"},
    {"[y][8/x]", "divisor must be a constant"},
    {"[y][8%x]", "divisor must be a constant"},
    {"[y][x/0]", "division by zero"},
    {"[y][1%$zero_0]", "division by zero"},
    {"[y][1152921504606846977]", "overflow"},
    {"[y][99999999999999999999999]", "overflow"},
    {"[y][1152921504606846976+1]", "overflow"},
    {"[y][4294967296*4294967296]", "overflow"},
    {"[y][x/4294967296/4294967296]", "overflow"},
    {"[y][x/4294967296+x*4294967296]", "overflow"},
    {"[y][0..x*1152921504606846976]", "overflow"},
    {"[y][$lowest]", "overflow"},
};

START_TEST(errors_quote_the_footprint_and_name_the_cause)
{
    const struct footprint_scope scope = cube_scope(2, 100, 100);
    struct footprint *footprint = nullptr;
    ck_assert_int_eq(footprint_parse(refusals[_i].text, &scope, &footprint), CLDAG_ERROR_ARGUMENT);
    ck_assert_ptr_null(footprint);
    ASSERT_ERROR_SAYS(refusals[_i].text);
    ASSERT_ERROR_SAYS(refusals[_i].complaint);
}
END_TEST

/* The text is the start, `opener` so many times, the middle, `closer` as often, and the end. */
static const struct limit {
    const char *start, *opener, *middle, *closer, *end;
    int most;
    const char *complaint;
} limits[] = {
    {"[0][0][", "(", "x", ")", "]", PARENTHESIS_DEPTH_LIMIT, "nest more than"},
    {"[0][0][", "-", "x", "", "]", FOOTPRINT_LENGTH_LIMIT - 9, "longer than"},
    {"[0][0][0]", "|[0][0][0]", "", "", "", FOOTPRINT_TERM_LIMIT - 1, "more than 64 terms"},
};

static cldag_status parse_repeated(const struct limit *limit, int times,
                                   struct footprint **footprint)
{
    struct text text = {};
    text_format(&text, "%s", limit->start);
    for (int i = 0; i < times; i++)
        text_format(&text, "%s", limit->opener);
    text_format(&text, "%s", limit->middle);
    for (int i = 0; i < times; i++)
        text_format(&text, "%s", limit->closer);
    text_format(&text, "%s", limit->end);
    const struct footprint_scope scope = cube_scope(3, 8, 8);
    const cldag_status status = footprint_parse(text.bytes.items, &scope, footprint);
    ARRAY_FREE(&text.bytes);
    return status;
}

START_TEST(limits_are_exact)
{
    struct footprint *footprint = nullptr;
    ASSERT_OK(parse_repeated(&limits[_i], limits[_i].most, &footprint));
    free(footprint);
    ck_assert_int_eq(parse_repeated(&limits[_i], limits[_i].most + 1, &footprint),
                     CLDAG_ERROR_ARGUMENT);
    ASSERT_ERROR_SAYS(limits[_i].complaint);
}
END_TEST

START_TEST(the_most_terms_all_wrapping_fill_the_boxes)
{
    const struct limit terms = {"",
                                "[7..8 wrap][7..8 wrap][7..8 wrap]|",
                                "[-1..0 wrap][-1..0 wrap][-1..0 wrap]",
                                "",
                                "",
                                0,
                                nullptr};
    struct footprint *footprint = nullptr;
    ASSERT_OK(parse_repeated(&terms, FOOTPRINT_TERM_LIMIT - 1, &footprint));
    struct footprint_boxes boxes;
    footprint_evaluate(footprint, &(struct box){.end = {1, 1, 1}}, local, &boxes);
    ck_assert_uint_eq(boxes.count, FOOTPRINT_BOX_LIMIT);
    free(footprint);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("footprint");
    TCase *const tests = tcase_create("footprint");
    tcase_add_loop_test(tests, lines_touch_the_known_elements, 0, COUNT_OF(lines));
    tcase_add_test(tests, ids_are_in_opencl_order_and_brackets_in_c_order);
    tcase_add_loop_test(tests, empty_buffers_and_ranges_touch_nothing, 0, 2);
    tcase_add_test(tests, the_largest_range_is_exact);
    tcase_add_loop_test(tests, traits_follow_the_text, 0, 3);
    tcase_add_test(tests, a_null_footprint_touches_nothing);
    tcase_add_loop_test(tests, errors_quote_the_footprint_and_name_the_cause, 0,
                        COUNT_OF(refusals));
    tcase_add_loop_test(tests, limits_are_exact, 0, COUNT_OF(limits));
    tcase_add_test(tests, the_most_terms_all_wrapping_fill_the_boxes);
    suite_add_tcase(suite, tests);
    return suite;
}
