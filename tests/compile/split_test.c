/* Where ranges are cut, and where whole nodes go. */
#include "compile/imagined.h"
#include "source/traits.h"

static struct box items_on(const struct plan *plan, const cldag_node *node, uint32_t device)
{
    return plan->instructions.items[first_launch(plan, node, device)].box;
}

static const char *why_whole(const struct plan *plan)
{
    return plan->tasks.items[0].why_whole;
}

START_TEST(cuts_across_the_rows_whichever_id_indexes_them)
{
    static const char *const footprints[] = {"[x][y][z]", "[y][z][x]", "[z][y][x]"};
    const struct machine machine = imagined_gpus(4, SPLIT_ALWAYS);
    cldag_buffer *const cube = imagined_buffer(CLDAG_SHAPE(40, 40, 40));
    struct graph *const graph = imagined_graph();
    const cldag_node *node =
        ADD_KERNEL(graph, CLDAG_RANGE(40, 40, 40), cldag_out(cube, footprints[_i]));
    const struct plan *const plan = plan_of(graph, &machine);
    for (uint32_t device = 0; device < 4; device++) {
        const struct box items = items_on(plan, node, device);
        ck_assert_int_eq(items.begin[_i], 10 * (int64_t)device);
        ck_assert_int_eq(box_volume(&items), 16000);
        ck_assert_int_eq(slab_of(plan, cube, device)->first_row, items.begin[_i]);
        ck_assert_int_eq(slab_of(plan, cube, device)->end_row, items.end[_i]);
    }
}
END_TEST

START_TEST(aligns_cuts_so_that_parts_write_apart)
{
    static const struct {
        const char *footprint;
        size_t local;
        int64_t period, phase;
    } cases[] = {{"[x/4]", 1, 4, 0},
                 {"[(x+1)/4]", 1, 4, 3},
                 {"[x/1000]", 32, 4000, 0},
                 {"[x/6] | [10000+x/35]", 1, 210, 0}};
    const struct machine machine = imagined_gpus(3, SPLIT_ALWAYS);
    struct graph *const graph = imagined_graph();
    cldag_node *const node =
        ADD_KERNEL(graph, CLDAG_RANGE(32 * 1009),
                   cldag_out(imagined_buffer(CLDAG_SHAPE(20000)), cases[_i].footprint));
    const cldag_range local = CLDAG_RANGE(cases[_i].local);
    ASSERT_OK(node_set_local(node, &local));
    const struct plan *const plan = plan_of(graph, &machine);
    for (uint32_t device = 1; device < 3; device++) {
        const int64_t cut = items_on(plan, node, device).begin[0];
        ck_assert_int_eq(cut % cases[_i].period, cases[_i].phase);
        ck_assert_int_le(llabs(cut - (int64_t)device * 32 * 1009 / 3), cases[_i].period);
    }
}
END_TEST

START_TEST(says_why_a_node_stays_whole)
{
    static const struct {
        const char *footprint;
        size_t items;
        enum split_mode split;
        const char *reason;
    } cases[] = {{nullptr, 1000, SPLIT_ALWAYS, "anywhere"},
                 {"[x..x+1]", 1000, SPLIT_ALWAYS, "the same elements"},
                 {"[x]", 1, SPLIT_ALWAYS, "single work-group"},
                 {"[x]", 1000, SPLIT_NEVER, "never"},
                 {"[x]", 1000, SPLIT_AUTO, "not to pay"}};
    const struct machine machine = imagined_gpus(4, cases[_i].split);
    struct graph *const graph = imagined_graph();
    const cldag_node *node =
        ADD_KERNEL(graph, CLDAG_RANGE(cases[_i].items),
                   cldag_out(imagined_buffer(CLDAG_SHAPE(1001)), cases[_i].footprint));
    const struct plan *const plan = plan_of(graph, &machine);
    ck_assert_uint_eq(count_instructions(plan, node, OP_LAUNCH, ANY_DEVICE), 1);
    ck_assert_ptr_nonnull(strstr(why_whole(plan), cases[_i].reason));
}
END_TEST

START_TEST(splits_as_far_as_the_work_groups_go)
{
    const uint32_t devices = (uint32_t)_i;
    const struct machine machine = imagined_gpus(devices, SPLIT_ALWAYS);
    struct graph *const graph = imagined_graph();
    cldag_node *const node = ADD_KERNEL(graph, CLDAG_RANGE(16, 24),
                                        cldag_out(imagined_buffer(CLDAG_SHAPE(24, 16)), "[y][x]"));
    const cldag_range local = CLDAG_RANGE(8, 8);
    ASSERT_OK(node_set_local(node, &local));
    ck_assert_uint_eq(packed_count(&machine, launch_devices(plan_of(graph, &machine), node)),
                      devices < 6 ? devices : 6);
}
END_TEST

START_TEST(gives_shares_by_speed_and_leaves_a_slow_device_out)
{
    struct machine machine = imagined_gpus(3, SPLIT_AUTO);
    machine.devices[1].bytes_per_second /= 3;
    machine.devices[2].bytes_per_second /= 50;
    machine.devices[1].model = 1;
    machine.devices[2].model = 2;
    struct graph *const graph = imagined_graph();
    const cldag_node *node = ADD_KERNEL(graph, CLDAG_RANGE(1 << 30),
                                        cldag_out(imagined_buffer(CLDAG_SHAPE(1 << 30)), "[x]"));
    const struct plan *const plan = plan_of(graph, &machine);
    ck_assert_uint_eq(launch_devices(plan, node), 3);
    ck_assert_int_eq(items_on(plan, node, 0).end[0], 3 << 28);
}
END_TEST

START_TEST(does_not_split_a_loop_that_would_exchange_everything)
{
    const struct machine machine = imagined_gpus(4, SPLIT_AUTO);
    cldag_buffer *const a = imagined_buffer(CLDAG_SHAPE(1 << 28));
    cldag_buffer *const b = imagined_buffer(CLDAG_SHAPE(1 << 28));
    struct graph *const body = imagined_graph();
    ADD_KERNEL(body, CLDAG_RANGE(1 << 28), cldag_in(a, nullptr), cldag_out(b, "[x]"));
    ADD_KERNEL(body, CLDAG_RANGE(1 << 28), cldag_in(b, nullptr), cldag_out(a, "[x]"));
    struct graph *const graph = imagined_graph();
    add_repeat(graph, body, 1000);
    ck_assert_int_eq(bytes_exchanged(plan_of(graph, &machine), true), 0);
}
END_TEST

START_TEST(spreads_independent_chains_and_keeps_each_in_place)
{
    const struct machine machine = imagined_gpus(4, SPLIT_AUTO);
    struct graph *const graph = imagined_graph();
    cldag_buffer *buffers[4];
    const cldag_node *last[4];
    for (int step = 0; step < 20; step++) {
        const int chain = step % 4;
        if (step == chain)
            buffers[chain] = imagined_buffer(CLDAG_SHAPE(1 << 20));
        last[chain] =
            ADD_KERNEL(graph, CLDAG_RANGE(1 << 20), cldag_inout(buffers[chain], nullptr, nullptr));
    }
    const struct plan *const plan = plan_of(graph, &machine);
    for (uint32_t chain = 0; chain < 4; chain++)
        ck_assert_uint_eq(launch_devices(plan, last[chain]), set_bit(chain));
    ck_assert_uint_eq(plan->waits.count, 0);
}
END_TEST

START_TEST(gives_a_kernel_that_sees_groups_one_size_on_any_machine)
{
    const struct machine machine = imagined_gpus((uint32_t)_i, SPLIT_ALWAYS);
    struct graph *const graph = imagined_graph();
    cldag_node *const node =
        ADD_KERNEL(graph, CLDAG_RANGE(9600), cldag_out(imagined_buffer(CLDAG_SHAPE(9600)), "[x]"));
    node->launch.kernel->traits = TRAIT_SEES_GROUPS;
    ck_assert_int_eq(plan_of(graph, &machine)->tasks.items[0].local[0], 192);
}
END_TEST

START_TEST(trims_a_prime_range_so_that_the_driver_finds_good_groups)
{
    const struct machine machine = imagined_gpus(1, SPLIT_AUTO);
    struct graph *const graph = imagined_graph();
    const cldag_node *node = ADD_KERNEL(graph, CLDAG_RANGE(1000003),
                                        cldag_out(imagined_buffer(CLDAG_SHAPE(1000003)), "[x]"));
    const struct plan *const plan = plan_of(graph, &machine);
    ck_assert_uint_eq(count_instructions(plan, node, OP_LAUNCH, 0), 2);
    ck_assert_int_eq(items_on(plan, node, 0).end[0], 1000003 - 1000003 % 256);
}
END_TEST

START_TEST(splits_a_buffer_that_no_one_device_could_hold)
{
    const size_t size = (size_t)16 << 30;
    const struct machine machine = imagined_gpus(4, SPLIT_AUTO);
    cldag_buffer *const huge = imagined_buffer(CLDAG_SHAPE(size));
    struct graph *const by_rows = imagined_graph();
    add_upload(by_rows, huge);
    const cldag_node *node =
        ADD_KERNEL(by_rows, CLDAG_RANGE(size), cldag_inout(huge, "[x]", "[x]"));
    ck_assert_uint_eq(launch_devices(plan_of(by_rows, &machine), node), 15);

    struct graph *const whole = imagined_graph();
    ADD_KERNEL(whole, CLDAG_RANGE(1), cldag_inout(huge, nullptr, nullptr));
    struct plan plan;
    ck_assert_int_eq(compile(whole, &machine, &(struct compile_options){}, &plan),
                     CLDAG_ERROR_MEMORY);
    ASSERT_ERROR_SAYS("node 0 (kernel \"imagined\")");
    ASSERT_ERROR_SAYS("needs 68719476736 bytes");
    ASSERT_ERROR_SAYS("21474836480 for one buffer");
}
END_TEST

START_TEST(starts_slabs_at_row_zero_for_a_kernel_that_cannot_be_wrapped)
{
    const struct machine machine = imagined_gpus(2, SPLIT_ALWAYS);
    cldag_buffer *const buffer = imagined_buffer(CLDAG_SHAPE(100));
    struct graph *const graph = imagined_graph();
    ADD_KERNEL(graph, CLDAG_RANGE(100), cldag_out(buffer, "[x]"))->launch.kernel->can_be_wrapped =
        false;
    const struct plan *const plan = plan_of(graph, &machine);
    ck_assert_int_eq(slab_of(plan, buffer, 0)->end_row, 50);
    ck_assert_int_eq(slab_of(plan, buffer, 1)->first_row, 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("split");
    TCase *const tests = tcase_create("split");
    tcase_add_loop_test(tests, cuts_across_the_rows_whichever_id_indexes_them, 0, 3);
    tcase_add_loop_test(tests, aligns_cuts_so_that_parts_write_apart, 0, 4);
    tcase_add_loop_test(tests, says_why_a_node_stays_whole, 0, 5);
    tcase_add_loop_test(tests, splits_as_far_as_the_work_groups_go, 1, 9);
    tcase_add_test(tests, gives_shares_by_speed_and_leaves_a_slow_device_out);
    tcase_add_test(tests, does_not_split_a_loop_that_would_exchange_everything);
    tcase_add_test(tests, spreads_independent_chains_and_keeps_each_in_place);
    tcase_add_loop_test(tests, gives_a_kernel_that_sees_groups_one_size_on_any_machine, 1, 5);
    tcase_add_test(tests, trims_a_prime_range_so_that_the_driver_finds_good_groups);
    tcase_add_test(tests, splits_a_buffer_that_no_one_device_could_hold);
    tcase_add_test(tests, starts_slabs_at_row_zero_for_a_kernel_that_cannot_be_wrapped);
    suite_add_tcase(suite, tests);
    return suite;
}
