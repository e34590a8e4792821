/* Which nodes wait for which, and which stay concurrent. */
#include "compile/imagined.h"

enum { N = 1000 };

static cldag_node *add_independent(struct graph *graph, uint32_t device)
{
    return pinned(
        ADD_KERNEL(graph, CLDAG_RANGE(N), cldag_out(imagined_buffer(CLDAG_SHAPE(N)), "[x]")),
        device);
}

static bool runs_before(const struct plan *plan, const cldag_node *a, const cldag_node *b)
{
    return precedes(plan, first_launch(plan, a, ANY_DEVICE), first_launch(plan, b, ANY_DEVICE));
}

START_TEST(readers_of_one_table_wait_only_for_its_upload)
{
    const struct machine machine = imagined_gpus(2, SPLIT_AUTO);
    cldag_buffer *const table = imagined_buffer(CLDAG_SHAPE(N));
    struct graph *const graph = imagined_graph();
    const cldag_node *const upload = add_upload(graph, table);
    for (uint32_t i = 0; i < 20; i++)
        pinned(ADD_KERNEL(graph, CLDAG_RANGE(N), cldag_in(table, nullptr),
                          cldag_out(imagined_buffer(CLDAG_SHAPE(N)), "[x]")),
               i % 2);
    const struct plan *const plan = plan_of(graph, &machine);
    ck_assert_uint_eq(plan->instructions.count, 22);
    ck_assert_uint_eq(plan->waits.count, 2);
    for (uint32_t device = 0; device < 2; device++) {
        ck_assert_uint_eq(plan->waits.items[device].instruction,
                          find_instruction(plan, upload, OP_COPY, device, 0));
        ck_assert_int_eq(plan->waits.items[device].cause, CAUSE_READ_AFTER_WRITE);
    }
}
END_TEST

START_TEST(a_pinned_graph_touches_no_other_device)
{
    const struct machine machine = imagined_gpus(3, SPLIT_ALWAYS);
    cldag_buffer *const used = imagined_buffer(CLDAG_SHAPE(N));
    struct graph *const graph = imagined_graph();
    cldag_node *barrier;
    add_upload(graph, used);
    add_upload(graph, imagined_buffer(CLDAG_SHAPE(1 << 26)));
    ASSERT_OK(graph_add_barrier(graph, &barrier));
    pinned(ADD_KERNEL(graph, CLDAG_RANGE(10), cldag_inout(used, "[x]", "[x]")), 1);
    add_download(graph, used);
    add_download(graph, imagined_buffer(CLDAG_SHAPE(N)));
    const struct plan *const plan = plan_of(graph, &machine);
    ARRAY_EACH (const struct instruction, instruction, &plan->instructions)
        ck_assert_uint_eq(lane_device(instruction->lane), 1);
}
END_TEST

START_TEST(a_writer_waits_for_the_copy_that_reads_the_old_value)
{
    const struct machine machine = imagined_gpus(2, SPLIT_AUTO);
    cldag_buffer *const x = imagined_buffer(CLDAG_SHAPE(N));
    struct graph *const graph = imagined_graph();
    pinned(ADD_KERNEL(graph, CLDAG_RANGE(N), cldag_out(x, "[x]")), 0);
    const cldag_node *reader = pinned(ADD_KERNEL(graph, CLDAG_RANGE(N), cldag_in(x, "[x]")), 1);
    const cldag_node *writer = pinned(ADD_KERNEL(graph, CLDAG_RANGE(N), cldag_out(x, "[x]")), 0);
    const struct plan *const plan = plan_of(graph, &machine);
    const struct instruction *const write =
        &plan->instructions.items[first_launch(plan, writer, 0)];
    ck_assert_uint_eq(write->wait_count, 1);
    ck_assert_uint_eq(plan->waits.items[write->first_wait].instruction,
                      find_instruction(plan, reader, OP_COPY, 0, 0));
    ck_assert_int_eq(plan->waits.items[write->first_wait].cause, CAUSE_WRITE_AFTER_READ);
    ck_assert(!runs_before(plan, reader, writer));
}
END_TEST

START_TEST(an_explicit_edge_orders_just_what_it_names)
{
    const struct machine machine = imagined_gpus(3, SPLIT_AUTO);
    struct graph *const graph = imagined_graph();
    const cldag_node *const first = add_independent(graph, 0);
    const cldag_node *const bystander = add_independent(graph, 2);
    cldag_node *const second = add_independent(graph, 1);
    ASSERT_OK(node_after(second, first));
    const struct plan *const plan = plan_of(graph, &machine);
    ck_assert(runs_before(plan, first, second));
    ck_assert(!runs_before(plan, first, bystander) && !runs_before(plan, bystander, second));
    ck_assert_int_eq(plan->waits.items[0].cause, CAUSE_EXPLICIT);
}
END_TEST

START_TEST(explicit_edges_pass_through_repeats_and_empty_nodes)
{
    const struct machine machine = imagined_gpus(4, SPLIT_AUTO);
    struct graph *const body = imagined_graph();
    const cldag_node *const inner[] = {add_independent(body, 1), add_independent(body, 2)};
    struct graph *const graph = imagined_graph();
    const cldag_node *const first = add_independent(graph, 0);
    cldag_node *const repeat = add_repeat(graph, body, (uint64_t)_i);
    cldag_node *const empty =
        ADD_KERNEL(graph, CLDAG_RANGE(0), cldag_out(imagined_buffer(CLDAG_SHAPE(N)), "[x]"));
    cldag_node *const last = add_independent(graph, 3);
    ASSERT_OK(node_after(repeat, first));
    ASSERT_OK(node_after(empty, repeat));
    ASSERT_OK(node_after(last, empty));
    const struct plan *const plan = plan_of(graph, &machine);
    ck_assert(runs_before(plan, first, last));
    for (size_t i = 0; _i > 0 && i < COUNT_OF(inner); i++)
        ck_assert(runs_before(plan, first, inner[i]) && runs_before(plan, inner[i], last));
}
END_TEST

START_TEST(a_barrier_joins_many_edges_in_one_wait_list)
{
    const struct machine machine = imagined_gpus(8, SPLIT_AUTO);
    struct graph *const graph = imagined_graph();
    const cldag_node *nodes[16];
    cldag_node *barrier;
    for (uint32_t i = 0; i < 16; i++) {
        if (i == 8)
            ASSERT_OK(graph_add_barrier(graph, &barrier));
        nodes[i] = add_independent(graph, i % 8);
    }
    const struct plan *const plan = plan_of(graph, &machine);
    for (uint32_t i = 0; i < 64; i++)
        ck_assert(runs_before(plan, nodes[i / 8], nodes[8 + i % 8]));
    ck_assert_uint_eq(plan->waits.count, 14);
}
END_TEST

START_TEST(edges_that_others_imply_are_dropped)
{
    const struct machine machine = imagined_gpus(3, SPLIT_AUTO);
    struct graph *const graph = imagined_graph();
    cldag_node *nodes[3];
    for (uint32_t i = 0; i < 3; i++) {
        nodes[i] = add_independent(graph, i);
        for (uint32_t earlier = 0; earlier < i; earlier++)
            ASSERT_OK(node_after(nodes[i], nodes[earlier]));
    }
    const struct plan *const plan = plan_of(graph, &machine);
    ck_assert(runs_before(plan, nodes[0], nodes[2]));
    ck_assert_uint_eq(plan->waits.count, 2);
    ck_assert(!plan->instructions.items[first_launch(plan, nodes[2], 2)].signals);
}
END_TEST

START_TEST(transfers_are_ordered_where_host_arrays_overlap)
{
    const struct machine machine = imagined_gpus(2, SPLIT_AUTO);
    struct graph *const graph = imagined_graph();
    const cldag_node *out = pinned(add_upload(graph, imagined_buffer(CLDAG_SHAPE(N))), 0);
    cldag_node *const in = add_download(graph, imagined_buffer(CLDAG_SHAPE(N)));
    in->transfer.host = (char *)out->transfer.host + sizeof(float) * N - _i;
    const struct plan *const plan = plan_of(graph, &machine);
    ck_assert_int_eq(precedes(plan, find_instruction(plan, out, OP_COPY, ANY_DEVICE, 0),
                              find_instruction(plan, in, OP_ZERO, ANY_DEVICE, 0)),
                     _i > 0);
}
END_TEST

START_TEST(an_untouched_argument_counts_where_lanes_may_not_share_allocations)
{
    struct machine machine = imagined_gpus(1, SPLIT_AUTO);
    machine.devices[0].lanes_share_allocations = _i;
    cldag_buffer *const given = imagined_buffer(CLDAG_SHAPE(N));
    struct graph *const graph = imagined_graph();
    const cldag_node *const upload = add_upload(graph, given);
    const cldag_node *const kernel = ADD_KERNEL(graph, CLDAG_RANGE(N), cldag_in(given, "[x+1000]"),
                                                cldag_out(imagined_buffer(CLDAG_SHAPE(N)), "[x]"));
    const struct plan *const plan = plan_of(graph, &machine);
    ck_assert_int_eq(are_concurrent(plan, find_instruction(plan, upload, OP_COPY, 0, 0),
                                    first_launch(plan, kernel, 0)),
                     _i);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("edges");
    TCase *const tests = tcase_create("edges");
    tcase_add_test(tests, readers_of_one_table_wait_only_for_its_upload);
    tcase_add_test(tests, a_pinned_graph_touches_no_other_device);
    tcase_add_test(tests, a_writer_waits_for_the_copy_that_reads_the_old_value);
    tcase_add_test(tests, an_explicit_edge_orders_just_what_it_names);
    tcase_add_loop_test(tests, explicit_edges_pass_through_repeats_and_empty_nodes, 0, 3);
    tcase_add_test(tests, a_barrier_joins_many_edges_in_one_wait_list);
    tcase_add_test(tests, edges_that_others_imply_are_dropped);
    tcase_add_loop_test(tests, transfers_are_ordered_where_host_arrays_overlap, 0, 2);
    tcase_add_loop_test(tests, an_untouched_argument_counts_where_lanes_may_not_share_allocations,
                        0, 2);
    suite_add_tcase(suite, tests);
    return suite;
}
