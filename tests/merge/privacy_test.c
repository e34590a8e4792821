/* footprints_privacy against every pair of work-items. */
#include "geometry/points.h"
#include "geometry/scope.h"
#include "support/suite.h"

#include <stdio.h>
#include <stdlib.h>

enum { TRIALS = 40000, SIDE = 4, TEXT_BYTES = 128 };

static const int64_t local[DIMENSIONS] = {2, 2, 1};

/* `#` stands for the letter of an id. */
static const char *const brackets[] = {
    "#..#",       "#+1..#+1",     "#-1..#+1",      "2*#..2*#+1",     "2*#+1..2*#+1",
    "2*#..2*#+2", "5-#..5-#",     "#/2..#/2",      "#..2*#",         "0*#..0*#",
    "g#..g#",     "2*g#..2*g#+1", "#+7..#+7 wrap", "#-2..#-2 clamp", "3*#..3*# wrap"};

struct choice {
    int forms[2];
    char ids[2];
};

static struct choice draw_choice(uint64_t *seed, struct choice like, int odds)
{
    for (int d = 0; d < 2; d++) {
        if (random_between(seed, 1, odds) == 1)
            like.forms[d] = random_between(seed, 0, COUNT_OF(brackets) - 1);
        if (random_between(seed, 1, 4) == 1)
            like.ids[d] = like.ids[d] == 'x' ? 'y' : 'x';
    }
    return like;
}

static struct footprint *parse(uint64_t *seed, struct choice choice, char text[TEXT_BYTES])
{
    char parts[2][32];
    for (int d = 0; d < 2; d++) {
        (void)snprintf(parts[d], sizeof parts[d], "%s", brackets[choice.forms[d]]);
        for (char *at; (at = strchr(parts[d], '#'));)
            *at = choice.ids[d];
    }
    (void)snprintf(text, TEXT_BYTES, "[%s][%s]%s", parts[0], parts[1],
                   random_between(seed, 1, 16) == 1 ? " | [x][y]" : "");
    const struct footprint_scope scope = cube_scope(2, 9, SIDE);
    struct footprint *footprint;
    if (footprint_parse(text, &scope, &footprint) != CLDAG_OK)
        ck_abort_msg("%s", cldag_last_error());
    return footprint;
}

static bool meet(struct footprint *const footprints[2], const struct box items[2])
{
    static struct footprint_boxes boxes[2];
    for (int i = 0; i < 2; i++)
        footprint_evaluate(footprints[i], &items[i], local, &boxes[i]);
    for (size_t a = 0; a < boxes[0].count; a++)
        for (size_t b = 0; b < boxes[1].count; b++)
            if (box_overlaps(&boxes[0].box[a], &boxes[1].box[b]))
                return true;
    return false;
}

static enum privacy true_privacy(struct footprint *const footprints[2], const struct box *launch)
{
    enum privacy privacy = PRIVATE_TO_ITEMS;
    const int64_t count = box_volume(launch);
    for (int64_t pair = 0; pair < count * count; pair++) {
        const struct box items[] = {point_at(launch, pair / count), point_at(launch, pair % count)};
        if (box_equal(&items[0], &items[1]) || !meet(footprints, items))
            continue;
        for (int d = 0; d < DIMENSIONS; d++)
            if (items[0].begin[d] / local[d] != items[1].begin[d] / local[d])
                return PRIVATE_TO_NONE;
        privacy = PRIVATE_TO_GROUPS;
    }
    return privacy;
}

static enum privacy check_pair(uint64_t *seed)
{
    char texts[2][TEXT_BYTES];
    const struct choice first = draw_choice(seed, (struct choice){.ids = {'y', 'x'}}, 2);
    struct footprint *const footprints[] = {parse(seed, first, texts[0]),
                                            parse(seed, draw_choice(seed, first, 3), texts[1])};
    struct box launch;
    unsigned lone = 0;
    unsigned one_group = 0;
    for (int d = 0; d < DIMENSIONS; d++) {
        launch.begin[d] = 0;
        launch.end[d] = d < 2 ? min_i64(SIDE, 1 << random_between(seed, 0, 4)) : 1;
        lone |= (unsigned)(launch.end[d] == 1) << d;
        one_group |= (unsigned)(launch.end[d] == local[d]) << d;
    }
    const enum privacy claimed = footprints_privacy(footprints[0], footprints[1], lone, one_group);
    if (claimed != PRIVATE_TO_NONE && claimed > true_privacy(footprints, &launch))
        ck_abort_msg("\"%s\" and \"%s\" lack the privacy %d", texts[0], texts[1], claimed);
    free(footprints[0]);
    free(footprints[1]);
    return claimed;
}

START_TEST(no_privacy_is_claimed_that_some_pair_of_items_breaks)
{
    uint64_t seed = 1;
    int claims[PRIVATE_TO_ITEMS + 1] = {};
    for (int trial = 0; trial < TRIALS; trial++)
        claims[check_pair(&seed)]++;
    for (size_t i = 0; i < COUNT_OF(claims); i++)
        ck_assert_int_gt(claims[i], TRIALS / 20);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("privacy");
    TCase *const tests = tcase_create("privacy");
    tcase_add_test(tests, no_privacy_is_claimed_that_some_pair_of_items_breaks);
    suite_add_tcase(suite, tests);
    return suite;
}
