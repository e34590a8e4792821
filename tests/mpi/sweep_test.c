/* Fails the OpenCL calls and commands of a run in turn, each time on one rank alone. */
#include "layer/layer.h"
#include "mpi/fixture.h"

#include <stdlib.h>
#include <string.h>

enum { ROUNDS = 2, DEFAULT_STRIDE = 5 };

static int keep_sum(void *sum, void *const *arguments)
{
    *(unsigned *)sum = *(const unsigned *)arguments[0];
    return 0;
}

struct results {
    unsigned cells[CELLS];
    unsigned sum;
};

/* It has halos, partial results, a condition, a host node, a barrier and a download. */
static void add_work(struct fixture *fixture, struct results *results)
{
    cldag_buffer *const grid = new_grid(fixture);
    cldag_buffer *const spare = new_grid(fixture);
    cldag_buffer *const sum = cldag_buffer_new(fixture->context, CLDAG_UINT, CLDAG_SHAPE(1));
    cldag_graph *const body = cldag_graph_new(fixture->context);
    add_mixing(fixture, body, grid, spare);
    cldag_add_reduce(body, sum, CLDAG_SUM, grid);
    add_numbering(fixture, grid, cldag_uint(0));
    cldag_add_fill(fixture->graph, sum, cldag_uint(1));
    cldag_add_while(fixture->graph, cldag_nonzero(sum), body, ROUNDS);
    cldag_add_host(fixture->graph, keep_sum, &results->sum, cldag_in(sum, nullptr));
    cldag_add_barrier(fixture->graph);
    cldag_add_download(fixture->graph, grid, results->cells);
    cldag_graph_free(body);
    cldag_buffer_free(grid);
    cldag_buffer_free(spare);
    cldag_buffer_free(sum);
}

static void work_serially(struct results *results)
{
    for (unsigned i = 0; i < CELLS; i++)
        results->cells[i] = i;
    for (int round = 0; round < ROUNDS; round++)
        mix_serially(results->cells);
    results->sum = 0;
    for (size_t i = 0; i < CELLS; i++)
        results->sum += results->cells[i];
}

static int largest_among_ranks(int own)
{
    int largest;
    MPI_Allreduce(&own, &largest, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    return largest;
}

/* Gives whether the fault was reached. */
static bool run_with_fault(struct fixture *fixture, struct layer_faults faults,
                           const struct results *expected)
{
    struct results found = {};
    add_work(fixture, &found);
    layer_set_faults(faults);
    const cldag_status status = cldag_run(fixture->graph);
    const bool is_reached = largest_among_ranks(layer_failure().function != nullptr);
    layer_set_faults((struct layer_faults){});
    ck_assert_uint_eq(layer_in_flight(), 0);
    ck_assert_int_eq(largest_among_ranks((int)status), status);
    if (status != CLDAG_OK) {
        ck_assert_msg(is_reached, "%s", cldag_last_error());
        assert_one_message();
        found = (struct results){};
        ASSERT_OK(cldag_run(fixture->graph));
    }
    ck_assert(memcmp(&found, expected, sizeof found) == 0);
    fixture_renew(fixture);
    return is_reached;
}

START_TEST(a_fault_on_one_rank_fails_all_or_none_and_a_second_try_is_right)
{
    const char *const given = getenv("CLDAG_TEST_STRIDE");
    const size_t stride = given ? strtoul(given, nullptr, 10) : DEFAULT_STRIDE;
    ck_assert_uint_gt(stride, 0);
    struct results expected;
    work_serially(&expected);
    layer_request();
    test_without_guard();
    struct fixture fixture = ranks_open();
    ck_assert(layer_is_loaded());
    ck_assert(!run_with_fault(&fixture, (struct layer_faults){}, &expected));
    for (int way = 0; way < 2 * rank_count(); way++) {
        size_t number = 1;
        for (bool is_reached = true; is_reached; number += stride) {
            struct layer_faults faults = {};
            if (own_rank() == way / 2)
                *(way % 2 ? &faults.failing_command : &faults.failing_call) = number;
            is_reached = run_with_fault(&fixture, faults, &expected);
        }
        ck_assert_uint_gt(number, 10 + stride);
    }
    cldag_context_free(fixture.context);
    ck_assert_int_eq(layer_live_objects(), 0);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("faults among ranks",
                    a_fault_on_one_rank_fails_all_or_none_and_a_second_try_is_right);
}
