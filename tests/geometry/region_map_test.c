#include "geometry/band.h"
#include "geometry/points.h"
#include "support/suite.h"

enum { CELL_LIMIT = 128 };

static const struct box spaces[] = {{{0, 0, 0}, {40, 1, 1}},
                                    {{0, 0, 0}, {9, 8, 1}},
                                    {{0, 0, 0}, {6, 2, 2}},
                                    {{-2, -2, -1}, {3, 3, 4}}};

struct bitmap {
    struct box space;
    uint64_t cells[CELL_LIMIT];
};

static uint64_t *cell(struct bitmap *bitmap, const struct box *box, int64_t offset)
{
    const struct box point = point_at(box, offset);
    return &bitmap->cells[box_offset(&bitmap->space, point.begin)];
}

/* A map with the bitmap's numbers in `box`, zeros elsewhere, and a history of its own. */
static struct region_map map_of(struct bitmap *bitmap, const struct box *box)
{
    struct region_map map = {};
    bool built = true;
    for (int64_t i = box_volume(box) - 1; i >= 0; i--) {
        const struct box point = point_at(box, i);
        built &= region_map_set(&map, &point, *cell(bitmap, box, i)) == CLDAG_OK;
    }
    ck_assert(built);
    return map;
}

static bool paints_bitmap_once(const region_list *list, struct bitmap *bitmap,
                               const struct box *box)
{
    struct bitmap visits = {.space = bitmap->space};
    int64_t volume = 0;
    ARRAY_EACH (const struct region, region, list) {
        const struct box inside = box_intersection(&region->box, box);
        if (box_is_empty(&inside) || !box_equal(&inside, &region->box))
            return false;
        for (int64_t i = 0; i < box_volume(&inside); i++, volume++)
            if (*cell(bitmap, &inside, i) != region->value || ++*cell(&visits, &inside, i) > 1)
                return false;
    }
    return volume == box_volume(box);
}

static bool lists_equal(const region_list *a, const region_list *b)
{
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++)
        equal =
            a->items[i].value == b->items[i].value && box_equal(&a->items[i].box, &b->items[i].box);
    return equal;
}

static void check_queries(const struct region_map *map, struct bitmap *bitmap,
                          const struct box *box)
{
    uint64_t largest = 0;
    for (int64_t i = 0; i < box_volume(box); i++)
        if (*cell(bitmap, box, i) > largest)
            largest = *cell(bitmap, box, i);
    ck_assert_uint_eq(region_map_max(map, box), largest);

    struct region_map cropped = map_of(bitmap, box);
    region_list list = {};
    region_list cropped_list = {};
    ASSERT_OK(region_map_list(map, box, &list));
    ASSERT_OK(region_map_list(&cropped, box, &cropped_list));
    ck_assert(paints_bitmap_once(&list, bitmap, box));
    ck_assert_msg(lists_equal(&list, &cropped_list), "the list depends on what is outside the box");
    ARRAY_FREE(&list);
    ARRAY_FREE(&cropped_list);
    region_map_free(&cropped);
}

START_TEST(random_operations_match_a_bitmap)
{
    uint64_t seed = (uint64_t)_i;
    struct bitmap bitmap = {.space = spaces[(size_t)_i % COUNT_OF(spaces)]};
    struct region_map map = {};
    struct region_map before = {};
    for (int step = 0; step < 400; step++) {
        const struct box box = random_box(&seed, &bitmap.space);
        const uint64_t value = (uint64_t)random_between(&seed, 0, 3) << 62;
        bool changed = false;
        for (int64_t i = 0; i < box_volume(&box); i++) {
            changed |= *cell(&bitmap, &box, i) != value;
            *cell(&bitmap, &box, i) = value;
        }
        ASSERT_OK(region_map_copy(&before, &map));
        ASSERT_OK(region_map_set(&map, &box, value));
        ck_assert(region_map_equal(&map, &before) == !changed);

        struct region_map rebuilt = map_of(&bitmap, &bitmap.space);
        ck_assert_msg(region_map_equal(&map, &rebuilt), "the form depends on the history");
        region_map_free(&rebuilt);
        const struct box query = random_box(&seed, &bitmap.space);
        check_queries(&map, &bitmap, &query);
    }
    ASSERT_OK(region_map_set(&map, &bitmap.space, 0));
    ck_assert_ptr_null(map.bands.items);
    region_map_free(&before);
}
END_TEST

START_TEST(an_empty_box_sets_and_finds_nothing)
{
    struct region_map map = {};
    region_list list = {};
    const struct box empty = box_slice(&spaces[3], _i, 1, 1);
    ASSERT_OK(region_map_set(&map, &spaces[3], 5));
    ASSERT_OK(region_map_set(&map, &empty, 7));
    ASSERT_OK(region_map_list(&map, &spaces[3], &list));
    ck_assert_uint_eq(list.count, 1);
    ck_assert_uint_eq(region_map_max(&map, &empty), 0);
    ASSERT_OK(region_map_list(&map, &empty, &list));
    ck_assert_uint_eq(list.count, 0);
    ARRAY_FREE(&list);
    region_map_free(&map);
}
END_TEST

START_TEST(one_region_takes_one_band_for_each_used_dimension_and_keeps_them)
{
    struct region_map map = {};
    ASSERT_OK(region_map_set(&map, &spaces[_i], 1));
    const struct band *innermost = band_at(&map, 0);
    for (int d = 0; d < _i; d++)
        innermost = band_at(&innermost->inner, 0);
    ck_assert(band_is_flat(innermost));
    ASSERT_OK(region_map_set(&map, &spaces[_i], 2));
    ck_assert_uint_eq(map.bands.capacity, 1);
    ck_assert_uint_eq(innermost->value, 2);
    region_map_free(&map);
}
END_TEST

enum { SWEEP_ROWS = 100000 };

/* Sets row r to first + r * step, one row at a time. */
static void sweep(struct region_map *map, bool ascending, uint64_t first, uint64_t step)
{
    bool done = true;
    for (int64_t i = 0; i < SWEEP_ROWS; i++) {
        const int64_t row = ascending ? i : SWEEP_ROWS - 1 - i;
        const struct box box = {{row, 0, 0}, {row + 1, 64, 1}};
        done &= region_map_set(map, &box, first + (uint64_t)row * step) == CLDAG_OK;
    }
    ck_assert(done);
}

START_TEST(long_sweeps_split_and_join_rows)
{
    const struct box all = {{0, 0, 0}, {SWEEP_ROWS, 64, 1}};
    struct region_map map = {};
    for (int pass = 0; pass < 2; pass++) {
        sweep(&map, _i, 1, 1);
        ck_assert_uint_eq(map.bands.count, SWEEP_ROWS);
        ck_assert_uint_eq(region_map_max(&map, &all), SWEEP_ROWS);
        sweep(&map, _i, 9, 0);
        ck_assert_uint_eq(map.bands.count, 1);
    }
    region_map_free(&map);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("region_map");
    TCase *const tests = tcase_create("region_map");
    tcase_set_timeout(tests, 60);
    tcase_add_loop_test(tests, random_operations_match_a_bitmap, 0, 16);
    tcase_add_loop_test(tests, an_empty_box_sets_and_finds_nothing, 0, DIMENSIONS);
    tcase_add_loop_test(tests, one_region_takes_one_band_for_each_used_dimension_and_keeps_them, 0,
                        DIMENSIONS);
    tcase_add_loop_test(tests, long_sweeps_split_and_join_rows, 0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
