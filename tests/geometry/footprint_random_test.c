/* Random footprints against a model that works out each item's subscripts by plain arithmetic. */
#include "geometry/points.h"
#include "geometry/scope.h"
#include "support/suite.h"

#include <math.h>
#include <stdio.h>

enum { RANGE_SIDE = 12, BUFFER_SIDE = 7, CELLS = BUFFER_SIDE * BUFFER_SIDE * BUFFER_SIDE };
enum { FORMULA_SIZE = 96, ROUNDS = 1500 };
enum edge { DROP, WRAP, CLAMP };

static const int64_t local[DIMENSIONS] = {3, 2, 1};

struct formula {
    char text[FORMULA_SIZE];
    int64_t at[RANGE_SIDE]; /* for each id */
    bool divides;
};

struct model_bracket {
    int dimension;
    int64_t items_per_id;
    struct formula low, high;
    enum edge edge;
};

struct model {
    struct footprint_scope scope;
    struct model_bracket brackets[DIMENSIONS];
    char text[DIMENSIONS * 3 * FORMULA_SIZE];
};

enum step { ADD, SUBTRACT_FROM, ADD_IDS, DIVIDE, MULTIPLY };

static void apply(struct formula *formula, enum step step, int k, const char *id_name)
{
    const struct formula old = *formula;
    int length = 0;
    if (step == SUBTRACT_FROM)
        length = snprintf(formula->text, FORMULA_SIZE, "%d-(%s)", k, old.text);
    else if (step == ADD_IDS)
        length = snprintf(formula->text, FORMULA_SIZE, "%s+%d*%s", old.text, k, id_name);
    else
        length = snprintf(formula->text, FORMULA_SIZE, "(%s)%c%d", old.text, "+  /*"[step], k);
    ck_assert_int_lt(length, FORMULA_SIZE);
    formula->divides |= step == DIVIDE;
    for (int id = 0; id < RANGE_SIDE; id++) {
        const int64_t v = old.at[id];
        const int64_t results[] = {v + k, k - v, v + (int64_t)k * id, (int64_t)floor((double)v / k),
                                   v * k};
        formula->at[id] = results[step];
    }
}

static struct formula random_formula(uint64_t *seed, const char *id_name)
{
    const bool is_constant = random_between(seed, 0, 4) == 0;
    struct formula formula = {};
    (void)snprintf(formula.text, FORMULA_SIZE, "%s", is_constant ? "4" : id_name);
    for (int id = 0; id < RANGE_SIDE; id++)
        formula.at[id] = is_constant ? 4 : id;
    for (int steps = random_between(seed, 0, 4); steps > 0; steps--) {
        const int step = random_between(seed, ADD, formula.divides ? DIVIDE : MULTIPLY);
        const int k = random_between(seed, -3, 4);
        apply(&formula, (enum step)step, k == 0 ? 2 : k, id_name);
    }
    return formula;
}

static void add_random_bracket(uint64_t *seed, struct model *model, struct model_bracket *bracket)
{
    static const char *const ids[2][DIMENSIONS] = {{"x", "y", "z"}, {"gx", "gy", "gz"}};
    static const char *const edges[] = {"", " wrap", " clamp"};
    const bool of_group = random_between(seed, 0, 3) == 0;
    bracket->dimension = random_between(seed, 0, model->scope.range_dimensions - 1);
    bracket->items_per_id = of_group ? local[bracket->dimension] : 1;
    bracket->edge = (enum edge)random_between(seed, DROP, CLAMP);
    bracket->high = bracket->low = random_formula(seed, ids[of_group][bracket->dimension]);
    if (random_between(seed, 0, 1))
        bracket->high = random_formula(seed, ids[of_group][bracket->dimension]);
    const size_t used = strlen(model->text);
    (void)snprintf(model->text + used, sizeof model->text - used, "[%s..%s%s]", bracket->low.text,
                   bracket->high.text, edges[bracket->edge]);
}

static struct footprint *random_model(uint64_t *seed, int dimensions, struct model *model)
{
    *model = (struct model){.scope = cube_scope(dimensions, BUFFER_SIDE, RANGE_SIDE)};
    for (int d = 0; d < dimensions; d++)
        add_random_bracket(seed, model, &model->brackets[d]);
    struct footprint *footprint = nullptr;
    ASSERT_OK(footprint_parse(model->text, &model->scope, &footprint));
    return footprint;
}

/* The subscripts of one item, before any edge rule. */
static struct box subscripts(const struct model *model, const struct box *item)
{
    struct box box = model->scope.extent;
    for (int d = 0; d < model->scope.buffer_dimensions; d++) {
        const struct model_bracket *const bracket = &model->brackets[d];
        const int64_t id = item->begin[bracket->dimension] / bracket->items_per_id;
        box = box_slice(&box, d, bracket->low.at[id], bracket->high.at[id] + 1);
    }
    return box;
}

static struct box bounding_box(const struct model *model, const struct box *items)
{
    struct box hull = {{INT32_MAX, INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN, INT32_MIN}};
    for (int64_t i = 0; i < box_volume(items); i++) {
        const struct box item = point_at(items, i);
        const struct box box = subscripts(model, &item);
        for (int d = 0; d < DIMENSIONS && !box_is_empty(&box); d++)
            hull = box_slice(&hull, d, min_i64(hull.begin[d], box.begin[d]),
                             max_i64(hull.end[d], box.end[d]));
    }
    return hull;
}

static bool reaches(enum edge edge, int64_t begin, int64_t end, int64_t element)
{
    for (int64_t i = begin; i < end; i++) {
        const int64_t landings[] = {i, (i % BUFFER_SIDE + BUFFER_SIDE) % BUFFER_SIDE,
                                    min_i64(max_i64(i, 0), BUFFER_SIDE - 1)};
        if (landings[edge] == element)
            return true;
    }
    return false;
}

static bool model_touches(const struct model *model, const struct box *hull,
                          const struct box *element)
{
    for (int d = 0; d < DIMENSIONS; d++)
        if (!reaches(model->brackets[d].edge, hull->begin[d], hull->end[d], element->begin[d]))
            return false;
    return true;
}

/* Items with empty ranges may widen the box of a set only where both bounds of a bracket divide. */
static bool may_be_wider(const struct model *model, const struct box *items)
{
    bool both_divide = false;
    for (int d = 0; d < DIMENSIONS; d++) {
        const struct model_bracket *const bracket = &model->brackets[d];
        both_divide |= bracket->low.divides && bracket->high.divides &&
                       strcmp(bracket->low.text, bracket->high.text) != 0;
    }
    return both_divide && box_volume(items) > 1;
}

static bool evaluates_as_modelled(const struct model *model, const struct footprint *footprint,
                                  const struct box *items)
{
    const struct box *const extent = &model->scope.extent;
    struct footprint_boxes boxes;
    footprint_evaluate(footprint, items, local, &boxes);
    bool touched[CELLS] = {false};
    for (size_t i = 0; i < boxes.count; i++) {
        const struct box inside = box_intersection(&boxes.box[i], extent);
        if (box_is_empty(&inside) || !box_equal(&inside, &boxes.box[i]))
            return false;
        for (int64_t j = 0; j < box_volume(&inside); j++) {
            const struct box element = point_at(&inside, j);
            touched[box_offset(extent, element.begin)] = true;
        }
    }
    const struct box hull = bounding_box(model, items);
    const bool exact = !may_be_wider(model, items);
    for (int64_t i = 0; i < box_volume(extent); i++) {
        const struct box element = point_at(extent, i);
        if (model_touches(model, &hull, &element) ? !touched[i] : touched[i] && exact)
            return false;
    }
    return true;
}

START_TEST(items_touch_the_bounding_box_of_their_subscripts)
{
    uint64_t seed = (uint64_t)_i;
    for (int round = 0; round < ROUNDS; round++) {
        struct model model;
        struct footprint *const footprint = random_model(&seed, _i, &model);
        const struct box items = random_box(&seed, &model.scope.range);
        const struct box item = point_at(&items, 0);
        ck_assert_msg(evaluates_as_modelled(&model, footprint, &item), "item of %s", model.text);
        ck_assert_msg(evaluates_as_modelled(&model, footprint, &items), "items of %s", model.text);
        free(footprint);
    }
}
END_TEST

/* Whether the boxes of `items` take in an element that none of them touches. */
static bool shows_a_gap(const struct model *model, const struct footprint *footprint,
                        const struct box *items)
{
    struct footprint_boxes boxes;
    footprint_evaluate(footprint, items, local, &boxes);
    for (size_t i = 0; i < boxes.count; i++) {
        for (int64_t j = 0; j < box_volume(&boxes.box[i]); j++) {
            const struct box element = point_at(&boxes.box[i], j);
            bool is_touched = false;
            for (int64_t k = 0; k < box_volume(items) && !is_touched; k++) {
                const struct box item = point_at(items, k);
                const struct box own = subscripts(model, &item);
                is_touched = model_touches(model, &own, &element);
            }
            if (!is_touched)
                return true;
        }
    }
    return false;
}

START_TEST(no_gap_goes_unnoticed)
{
    uint64_t seed = (uint64_t)_i;
    int solid = 0;
    for (int round = 0; round < 10 * ROUNDS; round++) {
        struct model model;
        struct footprint *const footprint = random_model(&seed, _i, &model);
        const bool has_gaps = footprint_has_gaps(footprint);
        solid += !has_gaps;
        for (int i = 0; i < 8 && !has_gaps; i++) {
            const struct box items = i ? random_box(&seed, &model.scope.range) : model.scope.range;
            if (shows_a_gap(&model, footprint, &items))
                ck_abort_msg("%s has a gap", model.text);
        }
        free(footprint);
    }
    ck_assert_int_gt(solid, ROUNDS / 2);
}
END_TEST

START_TEST(steps_are_where_a_dividing_bound_changes)
{
    uint64_t seed = (uint64_t)_i;
    const int direction = _i ? 1 : -1;
    const struct footprint_scope scope = cube_scope(2, BUFFER_SIDE, RANGE_SIDE);
    for (int round = 0; round < ROUNDS; round++) {
        const int a = random_between(&seed, 1, 3) * (random_between(&seed, 0, 1) ? 1 : -1);
        const int b = random_between(&seed, -9, 9);
        const int c = random_between(&seed, 4, 9);
        const int group_divisor = random_between(&seed, 2, 7);
        char text[FORMULA_SIZE];
        (void)snprintf(text, sizeof text, "[x/2][(%d*y+%d)/%d..2*y] | [3*x][0..gy/%d]", a, b, c,
                       group_divisor);
        struct footprint *footprint = nullptr;
        ASSERT_OK(footprint_parse(text, &scope, &footprint));
        const int from = random_between(&seed, 0, RANGE_SIDE);
        int y = from + direction;
        while (y > 0 && y < RANGE_SIDE && y % (group_divisor * local[1]) != 0 &&
               floor((double)(a * y + b) / c) == floor((double)(a * (y - 1) + b) / c))
            y += direction;
        ck_assert_int_eq(footprint_next_step(footprint, 1, from, direction, local),
                         y > 0 && y < RANGE_SIDE ? y : -1);
        ck_assert_int_eq(footprint_next_step(footprint, 2, 0, direction, local), -1);
        free(footprint);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("footprint_random");
    TCase *const tests = tcase_create("footprint_random");
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, items_touch_the_bounding_box_of_their_subscripts, 1, DIMENSIONS + 1);
    tcase_add_loop_test(tests, no_gap_goes_unnoticed, 1, DIMENSIONS + 1);
    tcase_add_loop_test(tests, steps_are_where_a_dividing_bound_changes, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
