/* What reductions, overwrites, host nodes and conditions move, and what they wait for. */
#include "compile/imagined.h"

enum { N = 8192, ROW_BYTES = N * 4, LENGTH = 100000007, PARTIAL_BYTES = REDUCE_SLOTS * 4 };

static cldag_buffer *scalar(void)
{
    return imagined_buffer(CLDAG_SHAPE(1));
}

static cldag_buffer *grid(void)
{
    return imagined_buffer(CLDAG_SHAPE(N, N));
}

/* A new graph, so that all that its plan moves is for the reduction. */
static void assert_only_partials_move(const struct machine *machine, cldag_buffer *a,
                                      cldag_buffer *b)
{
    struct graph *const graph = imagined_graph();
    const cldag_node *const dot = add_dot(graph, scalar(), a, b);
    const struct plan *const plan = plan_of(graph, machine);
    ck_assert_uint_eq(launch_devices(plan, dot), machine_devices(machine).words[0]);
    ck_assert_int_eq(bytes_exchanged(plan, false),
                     (int64_t)(machine->device_count - 1) * PARTIAL_BYTES);
}

START_TEST(a_reduction_of_vectors_moves_only_partial_results)
{
    struct machine machine = imagined_gpus((uint32_t)_i, SPLIT_ALWAYS);
    machine.devices[1].bytes_per_second *= 0.7;
    cldag_buffer *const with_halos = imagined_buffer(CLDAG_SHAPE(LENGTH));
    cldag_buffer *const without = imagined_buffer(CLDAG_SHAPE(LENGTH));
    struct graph *const graph = imagined_graph();
    add_upload(graph, with_halos);
    ADD_KERNEL(graph, CLDAG_RANGE(LENGTH), cldag_in(with_halos, "[x-3..x+3]"),
               cldag_out(without, "[x]"));
    plan_of(graph, &machine);
    assert_only_partials_move(&machine, without, without);
    assert_only_partials_move(&machine, with_halos, with_halos);
    assert_only_partials_move(&machine, with_halos, without);
    assert_only_partials_move(&machine, without, with_halos);
}
END_TEST

START_TEST(a_reduction_of_a_grid_with_halos_moves_only_partial_results)
{
    const struct machine machine = imagined_gpus((uint32_t)_i, SPLIT_ALWAYS);
    cldag_buffer *const from = grid();
    cldag_buffer *const to = grid();
    struct graph *const graph = imagined_graph();
    add_upload(graph, from);
    ADD_KERNEL(graph, CLDAG_RANGE(N, N), cldag_in(from, "[y-1..y+1][x-1..x+1]"),
               cldag_out(to, "[y][x]"));
    plan_of(graph, &machine);
    assert_only_partials_move(&machine, from, from);
    assert_only_partials_move(&machine, from, to);
}
END_TEST

static int64_t bytes_fetched_for(cldag_arg (*output)(cldag_buffer *, const char *))
{
    const struct machine machine = imagined_gpus(2, SPLIT_ALWAYS);
    cldag_buffer *const buffer = grid();
    struct graph *const graph = imagined_graph();
    pinned(add_upload(graph, buffer), 0);
    pinned(ADD_KERNEL(graph, CLDAG_RANGE(N, N), output(buffer, "[y][x]")), 1);
    return bytes_exchanged(plan_of(graph, &machine), false);
}

START_TEST(an_overwrite_fetches_nothing)
{
    ck_assert_int_eq(bytes_fetched_for(cldag_out), (int64_t)N * ROW_BYTES);
    ck_assert_int_eq(bytes_fetched_for(cldag_overwrite), 0);
}
END_TEST

START_TEST(only_work_that_depends_on_a_host_node_waits_for_it)
{
    const struct machine machine = imagined_gpus((uint32_t)_i, SPLIT_ALWAYS);
    cldag_buffer *const shared = grid();
    cldag_buffer *const other = grid();
    struct graph *const graph = imagined_graph();
    ADD_KERNEL(graph, CLDAG_RANGE(N, N), cldag_out(shared, "[y][x]"));
    const cldag_node *const host = add_host(graph, cldag_inout(shared, nullptr, nullptr));
    const cldag_node *const dependent =
        ADD_KERNEL(graph, CLDAG_RANGE(N, N), cldag_inout(shared, "[y][x]", "[y][x]"));
    add_download(graph, shared);
    const cldag_node *const upload = add_upload(graph, other);
    const cldag_node *const kernel =
        ADD_KERNEL(graph, CLDAG_RANGE(N, N), cldag_inout(other, "[y][x]", "[y][x]"));
    const cldag_node *const download = add_download(graph, other);
    const struct plan *const plan = plan_of(graph, &machine);
    const uint32_t call = find_instruction(plan, host, OP_CALL, ANY_DEVICE, 0);
    for (uint32_t device = 0; device < machine.device_count; device++) {
        ck_assert(precedes(plan, call, first_launch(plan, dependent, device)));
        ck_assert(are_concurrent(plan, call, find_instruction(plan, upload, OP_COPY, device, 0)));
        ck_assert(are_concurrent(plan, call, first_launch(plan, kernel, device)));
        ck_assert(are_concurrent(plan, call, find_instruction(plan, download, OP_COPY, device, 0)));
    }
}
END_TEST

/* No thread gets past a loop before its last test. */
START_TEST(a_host_node_does_not_wait_for_a_later_loop)
{
    const struct machine machine = imagined_gpus(1, SPLIT_AUTO);
    cldag_buffer *const flag = imagined_buffer(CLDAG_SHAPE(1));
    struct graph *const body = imagined_graph();
    ADD_KERNEL(body, CLDAG_RANGE(1), cldag_out(flag, nullptr));
    struct graph *const graph = imagined_graph();
    const cldag_node *const host = add_host(graph, cldag_inout(grid(), nullptr, nullptr));
    const cldag_node *const loop = add_while(graph, flag, body, 1000);
    const struct plan *const plan = plan_of(graph, &machine);
    const uint32_t test = find_instruction(plan, loop, OP_TEST, ANY_DEVICE, 0);
    ck_assert_uint_lt(find_instruction(plan, host, OP_CALL, ANY_DEVICE, 0), test);
    ck_assert_uint_lt(test, find_instruction(plan, host, OP_COPY, ANY_DEVICE, 0));
}
END_TEST

START_TEST(the_body_of_a_while_moves_only_halos_and_partial_results)
{
    const int64_t cuts = _i - 1;
    const struct machine machine = imagined_gpus((uint32_t)_i, SPLIT_ALWAYS);
    cldag_buffer *const field = grid();
    cldag_buffer *const residual = scalar();
    struct graph *const body = imagined_graph();
    ADD_KERNEL(body, CLDAG_RANGE(N / 2, N), cldag_inout(field, "[y-1..y+1][*]", "[y][*]"));
    add_dot(body, residual, field, field);
    struct graph *const graph = imagined_graph();
    add_upload(graph, residual);
    pinned(add_upload(graph, field), 0);
    add_while(graph, residual, body, 1000);
    ck_assert_int_eq(bytes_exchanged(plan_of(graph, &machine), true),
                     cuts * (2 * ROW_BYTES + PARTIAL_BYTES));
}
END_TEST

START_TEST(an_if_that_is_not_taken_moves_nothing)
{
    const struct machine machine = imagined_gpus(4, SPLIT_ALWAYS);
    cldag_buffer *const field = grid();
    cldag_buffer *const flag = scalar();
    const cldag_arg update = cldag_inout(field, "[y][x]", "[y][x]");
    struct graph *const then = imagined_graph();
    pinned(ADD_KERNEL(then, CLDAG_RANGE(N, N), _i ? update : cldag_in(field, nullptr)), 2);
    struct graph *const graph = imagined_graph();
    add_upload(graph, flag);
    ADD_KERNEL(graph, CLDAG_RANGE(N, N), update);
    add_while(graph, flag, then, 1);
    ADD_KERNEL(graph, CLDAG_RANGE(N, N), update);
    const struct plan *const plan = plan_of(graph, &machine);
    ck_assert_int_gt(bytes_exchanged(plan, true), 0);
    ck_assert_int_eq(bytes_exchanged(plan, false), 0);
}
END_TEST

START_TEST(a_small_kernel_on_the_last_row_makes_no_slab_span_the_buffer)
{
    const struct machine machine = imagined_gpus(4, SPLIT_AUTO);
    cldag_buffer *const field = grid();
    struct graph *const graph = imagined_graph();
    if (_i & 1)
        add_upload(graph, field);
    const cldag_node *const small =
        ADD_KERNEL(graph, CLDAG_RANGE(N), cldag_out(field, "[8191][x]"));
    if (_i & 2)
        ADD_KERNEL(graph, CLDAG_RANGE(N, N), cldag_inout(field, "[y][x]", "[y][x]"));
    const struct plan *const plan = plan_of(graph, &machine);
    ck_assert_uint_ne(launch_devices(plan, small), 0);
    for (uint32_t device = 0; device < machine.device_count; device++) {
        const struct store *const slab = slab_of(plan, field, device);
        ck_assert_int_le(slab ? slab->end_row - slab->first_row : 0, N / 4 + 1);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("application");
    TCase *const tests = tcase_create("application");
    tcase_add_loop_test(tests, a_reduction_of_vectors_moves_only_partial_results, 2, 8);
    tcase_add_loop_test(tests, a_reduction_of_a_grid_with_halos_moves_only_partial_results, 2, 9);
    tcase_add_test(tests, an_overwrite_fetches_nothing);
    tcase_add_loop_test(tests, only_work_that_depends_on_a_host_node_waits_for_it, 1, 4);
    tcase_add_test(tests, a_host_node_does_not_wait_for_a_later_loop);
    tcase_add_loop_test(tests, the_body_of_a_while_moves_only_halos_and_partial_results, 1, 6);
    tcase_add_loop_test(tests, an_if_that_is_not_taken_moves_nothing, 0, 2);
    tcase_add_loop_test(tests, a_small_kernel_on_the_last_row_makes_no_slab_span_the_buffer, 0, 4);
    suite_add_tcase(suite, tests);
    return suite;
}
