/* What each kind of node means among ranks. */
#include "layer/layer.h"
#include "mpi/fixture.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

static size_t last_device(void)
{
    return (size_t)rank_count() - 1;
}

/* It comes first, since the layer's peak is that of the whole process. */
START_TEST(no_rank_holds_a_whole_buffer_that_a_kernel_makes_and_one_rank_reads_by_box)
{
    enum { BAND = 40, FIRST = 30 };
    layer_request();
    test_without_guard();
    struct fixture fixture = ranks_open();
    ck_assert_int_eq(unsetenv("CLDAG_CHECK"), 0);
    ck_assert(layer_is_loaded());
    cldag_buffer *const grid = new_grid(&fixture);
    unsigned band[BAND][COLUMNS] = {{}};
    const bool is_reader = (size_t)own_rank() == last_device();
    add_numbering(&fixture, grid, cldag_uint(7));
    cldag_node_pin(
        cldag_add_download_box(fixture.graph, grid,
                               cldag_box_of(CLDAG_AT(FIRST, 1), CLDAG_SHAPE(BAND, COLUMNS - 1)),
                               is_reader ? band : nullptr, sizeof band[0], 0),
        last_device());
    ASSERT_OK(cldag_run(fixture.graph));
    ASSERT_EACH(i, is_reader ? BAND * COLUMNS : 0,
                band[i / COLUMNS][i % COLUMNS] ==
                    (i % COLUMNS == COLUMNS - 1 ? 0 : (size_t)FIRST * COLUMNS + i + 1 + 7));
    ck_assert_int_le(layer_peak_bytes(), (long)sizeof(unsigned) * CELLS / rank_count() + 1024);
    cldag_context_free(fixture.context);
    ck_assert_int_eq(layer_live_objects(), 0);
}
END_TEST

START_TEST(a_stencil_loop_gives_every_rank_the_serial_result)
{
    struct fixture fixture = ranks_open();
    cldag_buffer *const grid = new_grid(&fixture);
    static unsigned cells[CELLS], expected[CELLS];
    for (unsigned i = 0; i < CELLS; i++)
        cells[i] = expected[i] = i * i;
    cldag_graph *const body = cldag_graph_new(fixture.context);
    const cldag_node *const node = add_mixing(&fixture, body, grid, new_grid(&fixture));
    cldag_add_upload(fixture.graph, grid, cells);
    cldag_add_repeat(fixture.graph, body, 50);
    cldag_add_download(fixture.graph, grid, cells);
    for (int run = 0; run < 3; run++) {
        ASSERT_OK(cldag_run(fixture.graph));
        for (int i = 0; i < 50; i++)
            mix_serially(expected);
        ASSERT_EACH(i, CELLS, cells[i] == expected[i]);
    }
    ck_assert_uint_eq(cldag_node_device_count(node), (size_t)rank_count());
    ck_assert(cldag_node_device_share(node, last_device()) > 0.2);
    double seconds = 0;
    if (own_rank() == 0) {
        ASSERT_OK(cldag_predict(fixture.graph, nullptr, 0, &seconds));
        ck_assert(seconds > 0);
    }
    ASSERT_OK(cldag_run(fixture.graph));
    cldag_context_free(fixture.context);
}
END_TEST

/* The pins are to both sides of device 64, where sets of devices go on in another word. */
START_TEST(the_ranks_may_have_more_devices_than_one_process)
{
    enum { EACH = 40 };
    struct fixture fixture = ranks_open_with(EACH);
    cldag_buffer *const grid = new_grid(&fixture), *const spare = new_grid(&fixture);
    static unsigned cells[CELLS], expected[CELLS];
    for (unsigned i = 0; i < CELLS; i++)
        expected[i] = i;
    cldag_node_pin(add_numbering(&fixture, grid, cldag_uint(0)), 64);
    const size_t pins[] = {0, 63, (size_t)rank_count() * EACH - 1};
    const cldag_node *node = nullptr;
    for (size_t i = 0; i < sizeof pins / sizeof *pins; i++) {
        cldag_graph *const body = cldag_graph_new(fixture.context);
        node = add_mixing(&fixture, body, grid, spare);
        cldag_node_pin(cldag_add_repeat(fixture.graph, body, 1), pins[i]);
        mix_serially(expected);
    }
    cldag_add_download(fixture.graph, grid, cells);
    ASSERT_OK(cldag_run(fixture.graph));
    ASSERT_EACH(i, CELLS, cells[i] == expected[i]);
    ck_assert_double_eq(cldag_node_device_share(node, pins[2]), 1);
    cldag_context_free(fixture.context);
}
END_TEST

struct decay {
    float sum;
    size_t iterations;
};

static struct decay decay_on(const struct fixture *fixture)
{
    enum { COUNT = 10007 };
    static float start[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        start[i] = 1000 / (float)(1 + i % 977);
    cldag_buffer *const values =
        cldag_buffer_new(fixture->context, CLDAG_FLOAT, CLDAG_SHAPE(COUNT));
    cldag_buffer *const sum = cldag_buffer_new(fixture->context, CLDAG_FLOAT, CLDAG_SHAPE(1));
    cldag_graph *const body = cldag_graph_new(fixture->context);
    cldag_add_kernel(body, fixture->program, "shrink", CLDAG_RANGE(COUNT),
                     cldag_inout(values, "[x]", "[x]"));
    cldag_add_reduce(body, sum, CLDAG_SUM, values);
    struct decay decay = {};
    cldag_add_upload(fixture->graph, values, start);
    cldag_add_reduce(fixture->graph, sum, CLDAG_SUM, values);
    const cldag_node *const loop = cldag_add_while(fixture->graph, cldag_above(sum, 1), body, 1000);
    cldag_add_download(fixture->graph, sum, &decay.sum);
    ASSERT_OK(cldag_run(fixture->graph));
    decay.iterations = cldag_node_iterations(loop);
    cldag_context_free(fixture->context);
    return decay;
}

START_TEST(reductions_and_conditions_have_the_bits_of_one_device)
{
    const struct fixture shared = ranks_open();
    const struct fixture alone = alone_open();
    const struct decay found = decay_on(&shared);
    const struct decay expected = decay_on(&alone);
    ck_assert(found.sum == expected.sum && found.sum > 0.75F && found.sum <= 1);
    ck_assert_uint_eq(found.iterations, expected.iterations);
}
END_TEST

START_TEST(a_pinned_upload_needs_the_array_of_one_rank_alone)
{
    struct fixture fixture = ranks_open();
    cldag_buffer *const grid = new_grid(&fixture);
    static unsigned cells[CELLS];
    for (unsigned i = 0; i < CELLS; i++)
        cells[i] = i + 3;
    cldag_node_pin(cldag_add_upload(fixture.graph, grid, own_rank() == 1 ? cells : nullptr), 1);
    assert_numbered(&fixture, grid, 3);

    cldag_add_download(fixture.graph, grid, own_rank() == 1 ? nullptr : cells);
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_ARGUMENT, "rank 1: node 0 (download)", "NULL");
    cldag_context_free(fixture.context);
}
END_TEST

static int raise_cells(void *calls, void *const *arguments)
{
    unsigned *const cells = arguments[0];
    for (size_t i = 0; i < CELLS; i++)
        cells[i] += 10;
    ++*(int *)calls;
    return 0;
}

START_TEST(a_host_node_runs_on_every_rank_unless_it_is_pinned)
{
    struct fixture fixture = ranks_open();
    cldag_buffer *const grid = new_grid(&fixture);
    int calls[2] = {};
    add_numbering(&fixture, grid, cldag_uint(0));
    cldag_add_host(fixture.graph, raise_cells, &calls[0], grid);
    cldag_node_pin(cldag_add_host(fixture.graph, raise_cells, &calls[1], grid), 1);
    assert_numbered(&fixture, grid, 20);
    ck_assert_int_eq(calls[0], 1);
    ck_assert_int_eq(calls[1], own_rank() == 1);
    cldag_context_free(fixture.context);
}
END_TEST

/* The ranks are on one host, so they have one clock. */
static int note_time(void *seconds, void *const *arguments)
{
    struct timespec time = {.tv_nsec = *(const int *)arguments[0] * 1000000L};
    nanosleep(&time, nullptr);
    clock_gettime(CLOCK_MONOTONIC, &time);
    *(double *)seconds = (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
    return 0;
}

START_TEST(a_barrier_joins_all_ranks)
{
    struct fixture fixture = ranks_open();
    double before = 0;
    double after = 0;
    cldag_node_pin(cldag_add_host(fixture.graph, note_time, &before, cldag_int(100)), 1);
    cldag_add_barrier(fixture.graph);
    cldag_add_host(fixture.graph, note_time, &after, cldag_int(0));
    ASSERT_OK(cldag_run(fixture.graph));
    MPI_Bcast(&before, 1, MPI_DOUBLE, 1, MPI_COMM_WORLD);
    ck_assert(before > 0 && after >= before);
    cldag_context_free(fixture.context);
}
END_TEST

/* On rank 0 the download must wait for the upload, and elsewhere it could go first. */
START_TEST(host_arrays_may_overlap_on_some_ranks_only)
{
    struct fixture fixture = ranks_open();
    static unsigned cells[2][CELLS];
    for (unsigned i = 0; i < CELLS; i++)
        cells[0][i] = cells[1][i] = i;
    cldag_buffer *const grids[] = {new_grid(&fixture), new_grid(&fixture), new_grid(&fixture)};
    int calls = 0;
    add_numbering(&fixture, grids[1], cldag_uint(5));
    cldag_add_host(fixture.graph, raise_cells, &calls, grids[0]);
    cldag_add_download(fixture.graph, grids[0], cells[own_rank() > 0]);
    cldag_add_download(fixture.graph, grids[1], cells[0]);
    cldag_add_upload(fixture.graph, grids[2], cells[0]);
    assert_numbered(&fixture, grids[2], 5);
    cldag_context_free(fixture.context);
}
END_TEST

START_TEST(the_program_s_own_messages_and_other_communicators_are_left_alone)
{
    struct fixture fixture = ranks_open();
    const int next = (own_rank() + 1) % rank_count();
    int received = -1;
    MPI_Request request;
    MPI_Irecv(&received, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &request);
    cldag_buffer *const grid = new_grid(&fixture);
    add_numbering(&fixture, grid, cldag_uint(1));
    assert_numbered(&fixture, grid, 1);
    MPI_Send(&next, 1, MPI_INT, next, 0, MPI_COMM_WORLD);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    ck_assert_int_eq(received, own_rank());

    cldag_context *const own = cldag_mpi_context_new(MPI_COMM_SELF, test_device());
    ck_assert_uint_eq(cldag_device_count(own), 1);
    cldag_context_free(own);
    cldag_context_free(fixture.context);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("nodes among ranks",
                    no_rank_holds_a_whole_buffer_that_a_kernel_makes_and_one_rank_reads_by_box,
                    a_stencil_loop_gives_every_rank_the_serial_result,
                    the_ranks_may_have_more_devices_than_one_process,
                    reductions_and_conditions_have_the_bits_of_one_device,
                    a_pinned_upload_needs_the_array_of_one_rank_alone,
                    a_host_node_runs_on_every_rank_unless_it_is_pinned, a_barrier_joins_all_ranks,
                    host_arrays_may_overlap_on_some_ranks_only,
                    the_program_s_own_messages_and_other_communicators_are_left_alone);
}
