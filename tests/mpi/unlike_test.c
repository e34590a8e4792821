/* Ranks whose drivers have different limits, and so first make different plans. */
#include "mpi/fixture.h"

#include <stdlib.h>

START_TEST(the_ranks_agree_on_the_smallest_limit)
{
    enum { LIMIT = 8 };
    /* PoCL reads it when it starts. */
    if (own_rank() == 1)
        ck_assert_int_eq(setenv("POCL_MAX_WORK_GROUP_SIZE", "8", 1), 0);
    ck_assert_int_eq(setenv("CLDAG_TEST_DEVICE", "cpu", 1), 0);
    struct fixture fixture = ranks_open();
    cldag_buffer *const grid = new_grid(&fixture);
    cldag_buffer *const sum = cldag_buffer_new(fixture.context, CLDAG_UINT, CLDAG_SHAPE(1));
    unsigned sizes[CELLS];
    unsigned total;
    const cldag_node *const node =
        ADD_KERNEL(fixture, "measure", CLDAG_RANGE(COLUMNS, ROWS), cldag_overwrite(grid, "[y][x]"));
    cldag_add_reduce(fixture.graph, sum, CLDAG_SUM, grid);
    cldag_add_download(fixture.graph, grid, sizes);
    cldag_add_download(fixture.graph, sum, &total);
    for (int run = 0; run < 3; run++) {
        ASSERT_OK(cldag_run(fixture.graph));
        ck_assert_uint_eq(cldag_node_device_count(node), (size_t)rank_count());
        ASSERT_EACH(i, CELLS, sizes[i] == LIMIT);
        ck_assert_uint_eq(total, (size_t)LIMIT * CELLS);
    }
    cldag_context_free(fixture.context);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("unlike ranks", the_ranks_agree_on_the_smallest_limit);
}
