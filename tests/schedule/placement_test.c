/* Order, shares, dimensions and lanes, by made-up costs. */
#include "schedule/scene.h"
#include "schedule/works.h"

enum { LARGE = 1 << 26, SIDE = 8192, WIDE = 1 << 20 };

START_TEST(the_critical_path_goes_first)
{
    struct scene *const scene = scene_new(2);
    const cldag_node *const loose = add_chains(scene->graph, 8, 1, WIDE);
    add_chains(scene->graph, 1, 8, WIDE);
    scene_time(scene, loose, 0, 1e-3);
    const struct plan *const plan = scene_plan(scene);
    const uint32_t head =
        find_instruction(plan, scene->graph->nodes.items[8], OP_LAUNCH, ANY_DEVICE, 0);
    for (uint32_t i = 0; i < head; i++)
        ck_assert(!precedes(plan, i, head));
    ck_assert_double_lt(scene_predict(scene, plan), 8.5e-3);
}
END_TEST

START_TEST(shares_follow_measured_rates)
{
    struct scene *const scene = scene_new(4);
    scene_tell_apart(scene);
    const cldag_node *const node =
        add_update(scene->graph, imagined_buffer(CLDAG_SHAPE(LARGE)), LARGE);
    for (uint32_t device = 0; device < 4; device++)
        scene_time(scene, node, device, 1.0 / (1 << device));
    const struct plan *const plan = scene_plan(scene);
    for (uint32_t device = 0; device < 4; device++)
        ck_assert_double_eq_tol(share_of(plan, node, device), (1 << device) / 15.0, 0.005);
}
END_TEST

START_TEST(shares_follow_transfers)
{
    struct scene *const scene = scene_new(2);
    scene_tell_apart(scene);
    const cldag_node *const node = add_vector_sum(scene->graph, LARGE);
    scene_time(scene, node, 0, 1e-4);
    scene_link(scene, 0, 4e9);
    scene_link(scene, 1, 12e9);
    ck_assert_double_eq_tol(share_of(scene_plan(scene), node, 0), 0.25, 0.02);
}
END_TEST

START_TEST(neighbouring_nodes_keep_their_cuts)
{
    struct scene *const scene = scene_new(2);
    scene_tell_apart(scene);
    cldag_buffer *const buffer = imagined_buffer(CLDAG_SHAPE(LARGE));
    const cldag_node *nodes[4];
    for (uint32_t i = 0; i < COUNT_OF(nodes); i++) {
        nodes[i] = of_kernel(add_update(scene->graph, buffer, LARGE), i);
        scene_time(scene, nodes[i], i % 2, 2e-3);
        scene_time(scene, nodes[i], 1 - i % 2, 3e-3);
    }
    const struct plan *const plan = scene_steady_plan(scene, 0);
    ck_assert_uint_eq(launch_devices(plan, nodes[3]), 3);
    ck_assert_int_eq(bytes_exchanged(plan, false), 0);
}
END_TEST

START_TEST(a_slow_device_is_left_out)
{
    struct scene *const scene = scene_new(3);
    scene_tell_apart(scene);
    const cldag_node *const node = add_stencil_loop(scene->graph, SIDE, 100);
    for (uint32_t device = 0; device < 3; device++)
        scene_time(scene, node, device, device == 0 ? 1 : 2e-3);
    ck_assert_uint_eq(launch_devices(scene_plan(scene), node), 6);
}
END_TEST

START_TEST(a_distant_device_is_left_out)
{
    struct scene *const scene = scene_new(3);
    scene_tell_apart(scene);
    const cldag_node *const node = add_stencil_loop(scene->graph, SIDE, 100);
    scene_time(scene, node, 0, 2e-3);
    ck_assert_uint_eq(launch_devices(scene_steady_plan(scene, 0), node), 7);
    scene_link(scene, (uint32_t)_i, 1e6);
    ck_assert_uint_eq(launch_devices(scene_steady_plan(scene, 0), node), 7 ^ set_bit((uint32_t)_i));
}
END_TEST

START_TEST(the_dimension_of_a_split_keeps_data_in_place)
{
    struct scene *const scene = scene_new(4);
    cldag_buffer *const a = imagined_buffer(CLDAG_SHAPE(SIDE, SIDE));
    cldag_buffer *const b = imagined_buffer(CLDAG_SHAPE(SIDE, SIDE));
    const cldag_range range = CLDAG_RANGE(SIDE, SIDE);
    const cldag_node *const by_columns =
        ADD_KERNEL(scene->graph, CLDAG_RANGE(SIDE, 64), cldag_out(a, "[*][x]"));
    const cldag_node *const either_way =
        ADD_KERNEL(scene->graph, range, cldag_in(a, "[y][x]"), cldag_out(b, "[y][x]"));
    scene_time(scene, by_columns, 0, 50e-3);
    scene_time(scene, either_way, 0, 1e-3);
    const struct plan *const plan = scene_plan(scene);
    ck_assert_uint_eq(launch_devices(plan, either_way), 15);
    ck_assert_int_eq(bytes_exchanged(plan, false), 0);
}
END_TEST

static uint32_t count_compute_lanes(const struct plan *plan)
{
    uint64_t lanes = 0;
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions)
        if (instruction->operation == OP_LAUNCH)
            lanes |= UINT64_C(1) << instruction->lane;
    return (uint32_t)__builtin_popcountll(lanes);
}

START_TEST(only_narrow_long_independent_kernels_get_lanes)
{
    static const struct {
        size_t chains, items;
        double seconds;
        uint32_t lanes;
    } cases[] = {
        {16, 256, 100e-6, 16}, {16, 256, 2e-6, 1}, {16, WIDE, 100e-6, 1}, {1, 256, 100e-6, 1}};
    enum { LENGTH = 20 };
    struct scene *const scene = scene_new(1);
    scene_time(scene, add_chains(scene->graph, cases[_i].chains, LENGTH, cases[_i].items), 0,
               cases[_i].seconds);
    const struct plan *const plan = scene_plan(scene);
    ck_assert_uint_eq(count_compute_lanes(plan), cases[_i].lanes);
    ck_assert_uint_eq(plan->waits.count, 0);
    if (cases[_i].lanes > 1)
        ck_assert_double_lt(scene_predict(scene, plan), 1.2 * LENGTH * cases[_i].seconds);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("placement");
    TCase *const tests = tcase_create("placement");
    tcase_add_test(tests, the_critical_path_goes_first);
    tcase_add_test(tests, shares_follow_measured_rates);
    tcase_add_test(tests, shares_follow_transfers);
    tcase_add_test(tests, neighbouring_nodes_keep_their_cuts);
    tcase_add_test(tests, a_slow_device_is_left_out);
    tcase_add_loop_test(tests, a_distant_device_is_left_out, 0, 3);
    tcase_add_test(tests, the_dimension_of_a_split_keeps_data_in_place);
    tcase_add_loop_test(tests, only_narrow_long_independent_kernels_get_lanes, 0, 4);
    suite_add_tcase(suite, tests);
    return suite;
}
