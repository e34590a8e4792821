/* What moves between devices, and what it overlaps. */
#include "compile/imagined.h"

enum { N = 16384, ROW_BYTES = N * 4 };

struct solver {
    cldag_buffer *grid;
    struct graph *graph;
    cldag_node *upload, *red, *black;
};

static struct solver red_black(uint64_t iterations)
{
    struct solver solver = {.grid = imagined_buffer(CLDAG_SHAPE(N, N)), .graph = imagined_graph()};
    struct graph *const body = imagined_graph();
    const cldag_arg stencil = cldag_inout(solver.grid, "[y-1..y+1][*]", "[y][*]");
    solver.red = ADD_KERNEL(body, CLDAG_RANGE(N / 2, N), stencil);
    solver.black = ADD_KERNEL(body, CLDAG_RANGE(N / 2, N), stencil);
    solver.upload = add_upload(solver.graph, solver.grid);
    add_repeat(solver.graph, body, iterations);
    add_download(solver.graph, solver.grid);
    return solver;
}

START_TEST(a_stencil_exchanges_one_row_each_way_at_each_cut)
{
    const uint32_t devices = 1U << _i;
    const struct machine machine = imagined_gpus(devices, SPLIT_ALWAYS);
    const struct solver solver = red_black(100);
    const struct plan *const plan = plan_of(solver.graph, &machine);
    ck_assert_int_eq(bytes_exchanged(plan, true), (int64_t)(devices - 1) * 2 * 2 * ROW_BYTES);
    for (uint32_t device = 0; device < devices; device++) {
        const struct store *const slab = slab_of(plan, solver.grid, device);
        ck_assert_int_le(slab->end_row - slab->first_row, N / devices + 2);
        ck_assert_uint_eq(count_instructions(plan, solver.upload, OP_COPY, device), 1);
    }
}
END_TEST

static void assert_interior_overlaps_copies(const struct plan *plan, const cldag_node *node,
                                            uint32_t device)
{
    const uint32_t interior = first_launch(plan, node, device);
    ck_assert_int_eq(box_size(&plan->instructions.items[interior].box, 1), N / 8 - 2);
    uint32_t overlapped = 0;
    for (uint32_t i = 0; i < count_instructions(plan, node, OP_COPY, device); i++) {
        const uint32_t copy = find_instruction(plan, node, OP_COPY, device, i);
        if (plan->instructions.items[copy].lane != lane_of(device, LANE_COMPUTE)) {
            ck_assert(are_concurrent(plan, interior, copy));
            overlapped++;
        }
    }
    ck_assert_uint_ge(overlapped, 2);
}

START_TEST(halos_travel_while_interiors_compute)
{
    struct machine machine = imagined_gpus(8, SPLIT_ALWAYS);
    if (_i == 1)
        share_one_context(&machine);
    for (uint32_t device = 0; device < 8; device++)
        machine.devices[device].lanes_share_allocations = _i != 2;
    const struct solver solver = red_black(1);
    const struct plan *const plan = plan_of(solver.graph, &machine);
    for (uint32_t device = 1; device < 7; device++) {
        assert_interior_overlaps_copies(plan, solver.black, device);
        ck_assert(are_concurrent(plan, first_launch(plan, solver.black, device),
                                 first_launch(plan, solver.black, device + 1)));
    }
}
END_TEST

START_TEST(a_launch_that_barely_fills_a_device_stays_in_one_piece)
{
    const struct machine machine = imagined_gpus(4, SPLIT_ALWAYS);
    cldag_buffer *const grids[] = {imagined_buffer(CLDAG_SHAPE(N, N)),
                                   imagined_buffer(CLDAG_SHAPE(N, N))};
    struct graph *const graph = imagined_graph();
    const cldag_node *pass = nullptr;
    for (int i = 0; i < 2; i++)
        pass = ADD_KERNEL(graph, CLDAG_RANGE(4096, N / 256),
                          cldag_in(grids[i], "[256*y-8..256*y+263][*]"),
                          cldag_out(grids[1 - i], "[256*y..256*y+255][*]"));
    ck_assert_uint_eq(count_instructions(plan_of(graph, &machine), pass, OP_LAUNCH, ANY_DEVICE), 4);
}
END_TEST

START_TEST(a_loop_has_no_join_and_a_size_of_its_own)
{
    const struct machine machine = imagined_gpus(8, SPLIT_AUTO);
    const struct solver few = red_black(3);
    const struct plan *const plan = plan_of(few.graph, &machine);
    ck_assert_uint_eq(launch_devices(plan, few.red), 255);
    ck_assert_uint_eq(plan_of(red_black(UINT64_C(1) << 40).graph, &machine)->instructions.count,
                      plan->instructions.count);
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions) {
        for (uint32_t i = 0; i < instruction->wait_count; i++) {
            const uint32_t other = plan->waits.items[instruction->first_wait + i].instruction;
            ck_assert_int_le(abs((int)lane_device(plan->instructions.items[other].lane) -
                                 (int)lane_device(instruction->lane)),
                             1);
        }
    }
}
END_TEST

START_TEST(a_repeat_of_nothing_is_nothing)
{
    const struct machine machine = imagined_gpus(2, SPLIT_AUTO);
    struct graph *const graph = imagined_graph();
    add_repeat(graph, imagined_graph(), UINT64_C(1) << 47);
    ck_assert_uint_eq(plan_of(graph, &machine)->instructions.count, 0);
}
END_TEST

START_TEST(data_stays_where_it_is_between_graphs)
{
    const struct machine machine = imagined_gpus(4, SPLIT_AUTO);
    cldag_buffer *const vector = imagined_buffer(CLDAG_SHAPE(1 << 30));
    struct graph *const load = imagined_graph();
    add_upload(load, vector);
    plan_of(load, &machine);
    struct graph *const scale = imagined_graph();
    const cldag_node *node =
        ADD_KERNEL(scale, CLDAG_RANGE(1 << 30), cldag_inout(vector, "[x]", "[x]"));
    const struct plan *const plan = plan_of(scale, &machine);
    ck_assert_uint_eq(launch_devices(plan, node), 15);
    ck_assert_int_eq(bytes_exchanged(plan, false), 0);
}
END_TEST

static size_t bytes_of_kind(const struct plan *plan, enum store_kind kind)
{
    size_t bytes = 0;
    ARRAY_EACH (const struct store, store, &plan->stores)
        bytes += store->kind == kind ? store->bytes : 0;
    return bytes;
}

START_TEST(a_large_relay_pins_little_memory)
{
    const struct machine machine = imagined_gpus(2, SPLIT_AUTO);
    cldag_buffer *const buffer = imagined_buffer(CLDAG_SHAPE(3, 1 << 24));
    struct graph *const graph = imagined_graph();
    pinned(ADD_KERNEL(graph, CLDAG_RANGE(1), cldag_out(buffer, nullptr)), 0);
    pinned(ADD_KERNEL(graph, CLDAG_RANGE(1), cldag_in(buffer, nullptr)), 1);
    const struct plan *const plan = plan_of(graph, &machine);
    ck_assert_int_eq(bytes_exchanged(plan, false), 3 << 26);
    ck_assert_uint_eq(bytes_of_kind(plan, STORE_STAGING), 16 << 20);
    ck_assert_uint_eq(bytes_of_kind(plan, STORE_SCRATCH), 0);
}
END_TEST

START_TEST(a_column_is_packed_before_it_crosses_a_link)
{
    const struct machine machine = imagined_gpus(2, SPLIT_AUTO);
    cldag_buffer *const matrix = imagined_buffer(CLDAG_SHAPE(1000, 1000));
    struct graph *const graph = imagined_graph();
    pinned(ADD_KERNEL(graph, CLDAG_RANGE(1), cldag_out(matrix, nullptr)), 0);
    pinned(ADD_KERNEL(graph, CLDAG_RANGE(1), cldag_in(matrix, "[*][7]")), 1);
    const struct plan *const plan = plan_of(graph, &machine);
    ck_assert_int_eq(bytes_exchanged(plan, false), 4000);
    ck_assert_uint_eq(bytes_of_kind(plan, STORE_SCRATCH), 8000);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("halo");
    TCase *const tests = tcase_create("halo");
    tcase_add_loop_test(tests, a_stencil_exchanges_one_row_each_way_at_each_cut, 0, 7);
    tcase_add_loop_test(tests, halos_travel_while_interiors_compute, 0, 3);
    tcase_add_test(tests, a_launch_that_barely_fills_a_device_stays_in_one_piece);
    tcase_add_test(tests, a_loop_has_no_join_and_a_size_of_its_own);
    tcase_add_test(tests, a_repeat_of_nothing_is_nothing);
    tcase_add_test(tests, data_stays_where_it_is_between_graphs);
    tcase_add_test(tests, a_large_relay_pins_little_memory);
    tcase_add_test(tests, a_column_is_packed_before_it_crosses_a_link);
    suite_add_tcase(suite, tests);
    return suite;
}
