/* Whatever one rank does wrong, all get the same error, and none hangs. */
#include "mpi/fixture.h"

#include <stdlib.h>
#include <string.h>

#define ASSERT_ALL_REFUSED(...) (ASSERT_REFUSED(__VA_ARGS__), assert_one_message())

static bool is_odd_one(void)
{
    return own_rank() == 1;
}

START_TEST(graphs_that_differ_are_refused_and_change_nothing)
{
    struct fixture fixture = ranks_open();
    cldag_buffer *const grids[] = {new_grid(&fixture), new_grid(&fixture)};
    add_numbering(&fixture, grids[0], cldag_uint(1));
    add_numbering(&fixture, grids[1], cldag_uint(2));
    assert_numbered(&fixture, grids[0], 1);

    const unsigned variable = is_odd_one();
    for (int way = 0; way < 5; way++) {
        cldag_node *const node = add_numbering(&fixture, grids[way == 0 && is_odd_one()],
                                               way == 1 ? cldag_variable(CLDAG_UINT, &variable)
                                                        : cldag_uint(way == 2 && is_odd_one()));
        if (way == 3 && is_odd_one())
            cldag_add_barrier(fixture.graph);
        if (way == 4)
            cldag_node_pin(node, is_odd_one());
        ASSERT_ALL_REFUSED(&fixture, CLDAG_ERROR_ARGUMENT, "graphs of ranks 0 and 1 differ");
    }
    assert_numbered(&fixture, grids[0], 1);
    assert_numbered(&fixture, grids[1], 2);
    cldag_context_free(fixture.context);
}
END_TEST

START_TEST(operators_and_directions_are_compared)
{
    struct fixture fixture = ranks_open();
    cldag_buffer *const grid = new_grid(&fixture);
    cldag_buffer *const result = cldag_buffer_new(fixture.context, CLDAG_UINT, CLDAG_SHAPE(1));
    const cldag_operator operation = is_odd_one() ? CLDAG_MAX : CLDAG_SUM;
    for (int way = 0; way < 4; way++) {
        if (way == 1 && is_odd_one())
            cldag_add_dot(fixture.graph, result, grid, grid);
        else if (way < 2)
            cldag_add_reduce(fixture.graph, result, operation, grid);
        else if (way == 2)
            ADD_KERNEL(fixture, "raise", CLDAG_RANGE(COLUMNS, ROWS), cldag_in(grid, "[y][x]"),
                       cldag_accumulate(result, operation));
        else
            ADD_KERNEL(fixture, "swap", CLDAG_RANGE(1), grid,
                       is_odd_one() ? cldag_in(result, nullptr) : cldag_out(result, nullptr));
        ASSERT_ALL_REFUSED(&fixture, CLDAG_ERROR_ARGUMENT, "graphs of ranks 0 and 1 differ");
    }
    cldag_context_free(fixture.context);
}
END_TEST

START_TEST(vectors_are_compared_and_padding_is_not)
{
    struct fixture fixture = ranks_open();
    cldag_buffer *const grid = new_grid(&fixture);
    struct {
        char small;
        unsigned large;
    } padded;
    memset(&padded, own_rank(), sizeof padded);
    padded.small = 0;
    padded.large = 4;
    for (unsigned differs = 0; differs < 2; differs++) {
        const unsigned pair[] = {0, 3 + differs * is_odd_one()};
        ADD_KERNEL(fixture, "take", CLDAG_RANGE(COLUMNS, ROWS), cldag_overwrite(grid, "[y][x]"),
                   cldag_bytes(pair, sizeof pair),
                   cldag_variable(CLDAG_BYTES(sizeof padded), &padded));
        if (differs)
            ASSERT_ALL_REFUSED(&fixture, CLDAG_ERROR_ARGUMENT, "graphs of ranks 0 and 1 differ");
        assert_numbered(&fixture, grid, 7);
    }
    cldag_context_free(fixture.context);
}
END_TEST

START_TEST(a_call_that_is_wrong_on_one_rank_is_refused_on_all)
{
    struct fixture fixture = ranks_open();
    unsigned cells[4] = {};
    ck_assert_int_eq(
        cldag_call(fixture.program, "swap", CLDAG_RANGE(1),
                   cldag_array(cells, CLDAG_UINT, CLDAG_SHAPE(2), nullptr),
                   cldag_array(cells + 2 - is_odd_one(), CLDAG_UINT, CLDAG_SHAPE(2), nullptr)),
        CLDAG_ERROR_ARGUMENT);
    ASSERT_ERROR_SAYS("rank 1: the arrays of arguments 0 and 1 overlap");
    cldag_context_free(fixture.context);
}
END_TEST

START_TEST(a_graph_that_lost_a_node_on_one_rank_is_refused_on_all)
{
    struct fixture fixture = ranks_open();
    add_numbering(&fixture, new_grid(&fixture), is_odd_one() ? cldag_float(0) : cldag_uint(0));
    ASSERT_OK(cldag_start(fixture.graph));
    ck_assert_int_eq(cldag_wait(fixture.graph), CLDAG_ERROR_ARGUMENT);
    ASSERT_ALL_REFUSED(&fixture, CLDAG_ERROR_ARGUMENT, "rank 1: node 0 (kernel \"number\")");
    cldag_context_free(fixture.context);
}
END_TEST

START_TEST(ranks_that_make_different_calls_are_told)
{
    struct fixture fixture = ranks_open();
    ck_assert_int_eq(is_odd_one() ? cldag_plan(fixture.graph) : cldag_run(fixture.graph),
                     CLDAG_ERROR_ARGUMENT);
    ASSERT_ERROR_SAYS("ranks 0 and 1 have made different calls");
    if (!is_odd_one())
        ASSERT_REFUSED(&fixture, CLDAG_ERROR_ARGUMENT, "rank 1 has freed its context");
    cldag_context_free(fixture.context);
}
END_TEST

static int fail_late(void *rank, void *const *arguments)
{
    return *(const int *)rank == 1 && *(const int *)arguments[0] == 20 ? 42 : 0;
}

static int cancel_on_one(void *rank, double)
{
    return *(const int *)rank == 1;
}

/* The loop would last for days, and has messages under way when it is stopped. */
START_TEST(a_run_that_stops_on_one_rank_stops_on_all)
{
    struct fixture fixture = ranks_open();
    cldag_buffer *const grid = new_grid(&fixture);
    cldag_buffer *const kept = new_grid(&fixture);
    int rank = own_rank();
    add_numbering(&fixture, kept, cldag_uint(9));
    assert_numbered(&fixture, kept, 9);
    for (int cancels = 0; cancels < 2; cancels++) {
        cldag_graph *const body = cldag_graph_new(fixture.context);
        add_mixing(&fixture, body, grid, new_grid(&fixture));
        if (cancels)
            cldag_graph_on_progress(fixture.graph, cancel_on_one, &rank);
        else
            cldag_add_host(body, fail_late, &rank, cldag_index(body, CLDAG_INT, 0, 1));
        add_numbering(&fixture, grid, cldag_uint(0));
        cldag_add_repeat(fixture.graph, body, (size_t)1 << 40);
        ASSERT_ALL_REFUSED(&fixture, cancels ? CLDAG_CANCELLED : CLDAG_ERROR_CALLBACK,
                           "rank 1: ", cancels ? "cancelled" : "returned 42");
        static unsigned cells[CELLS];
        cldag_add_download(fixture.graph, grid, cells);
        ASSERT_ALL_REFUSED(&fixture, CLDAG_ERROR_ARGUMENT, "in doubt");
        assert_numbered(&fixture, kept, 9);
    }
    cldag_context_free(fixture.context);
}
END_TEST

START_TEST(a_wrong_footprint_fails_all_ranks_alike)
{
    struct fixture fixture = ranks_open();
    ADD_KERNEL(fixture, "mix_rows", CLDAG_RANGE(COLUMNS, ROWS),
               cldag_in(new_grid(&fixture), "[y][x]"), cldag_out(new_grid(&fixture), "[y][x]"));
    ASSERT_ALL_REFUSED(&fixture, CLDAG_ERROR_FOOTPRINT, "read element");
    cldag_context_free(fixture.context);
}
END_TEST

START_TEST(a_context_opens_on_all_ranks_or_on_none)
{
    ck_assert_ptr_null(
        cldag_mpi_context_new(MPI_COMM_WORLD, is_odd_one() ? "no such" : test_device()));
    ASSERT_ERROR_SAYS("rank 1: ");
    assert_one_message();

    ck_assert_int_eq(setenv("CLDAG_SPLIT", is_odd_one() ? "never" : "auto", 1), 0);
    ck_assert_ptr_null(cldag_mpi_context_new(MPI_COMM_WORLD, test_device()));
    ASSERT_ERROR_SAYS("ranks 0 and 1 differ in CLDAG_SPLIT");

    ck_assert_ptr_null(cldag_mpi_context_new(MPI_COMM_NULL, test_device()));
    ASSERT_ERROR_SAYS("communicator is null");
}
END_TEST

/* It comes last. */
START_TEST(a_context_may_outlive_mpi)
{
    struct fixture fixture = ranks_open();
    MPI_Finalize();
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_DEVICE, "finalized");
    cldag_context_free(fixture.context);
    ck_assert_ptr_null(cldag_mpi_context_new(MPI_COMM_WORLD, nullptr));
    ASSERT_ERROR_SAYS("finalized");
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("failures among ranks", graphs_that_differ_are_refused_and_change_nothing,
                    operators_and_directions_are_compared, vectors_are_compared_and_padding_is_not,
                    a_call_that_is_wrong_on_one_rank_is_refused_on_all,
                    a_graph_that_lost_a_node_on_one_rank_is_refused_on_all,
                    ranks_that_make_different_calls_are_told,
                    a_run_that_stops_on_one_rank_stops_on_all,
                    a_wrong_footprint_fails_all_ranks_alike,
                    a_context_opens_on_all_ranks_or_on_none, a_context_may_outlive_mpi);
}
