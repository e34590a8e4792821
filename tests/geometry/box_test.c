#include "geometry/box.h"
#include "support/suite.h"

static const struct box block = {{1, 2, 3}, {4, 6, 8}};

START_TEST(volume_is_zero_unless_every_size_is_positive)
{
    const struct box flat = box_slice(&block, _i, 5, 5);
    const struct box inside_out = {{4, 6, 3}, {1, 2, 8}};
    ck_assert_int_eq(box_volume(&block), 60);
    ck_assert_int_eq(box_volume(&flat), 0);
    ck_assert_int_eq(box_volume(&inside_out), 0);
}
END_TEST

START_TEST(boxes_that_only_touch_do_not_overlap)
{
    const struct box touching = box_slice(&block, _i, block.end[_i], 20);
    const struct box crossing = box_slice(&block, _i, block.end[_i] - 1, 20);
    const struct box shared = box_slice(&block, _i, block.end[_i] - 1, block.end[_i]);
    const struct box both = box_intersection(&block, &crossing);
    ck_assert(!box_overlaps(&block, &touching));
    ck_assert(box_overlaps(&block, &crossing));
    ck_assert(box_equal(&both, &shared));
    ck_assert(!box_equal(&both, &block));
}
END_TEST

START_TEST(offsets_count_in_c_order_from_the_corner)
{
    ck_assert_int_eq(box_offset(&block, block.begin), 0);
    ck_assert_int_eq(box_offset(&block, (const int64_t[]){2, 4, 6}), 20 + 10 + 3);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("box");
    TCase *const tests = tcase_create("box");
    tcase_add_loop_test(tests, volume_is_zero_unless_every_size_is_positive, 0, DIMENSIONS);
    tcase_add_loop_test(tests, boxes_that_only_touch_do_not_overlap, 0, DIMENSIONS);
    tcase_add_test(tests, offsets_count_in_c_order_from_the_corner);
    suite_add_tcase(suite, tests);
    return suite;
}
