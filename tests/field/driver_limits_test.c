/* Launches near the edges of what drivers handle. */
#include "support/device.h"
#include "support/suite.h"

static const char source[] =
    "kernel void mark_ids(global ulong *marks) {\n"
    "    size_t x = get_global_id(0);\n"
    "    if (x % (1 << 28) == 0) marks[x >> 28] = x;\n"
    "}\n"
    "kernel void mark_groups(global ulong *marks) {\n"
    "    size_t x = get_group_id(0) * get_local_size(0) + get_local_id(0);\n"
    "    if (x % (1 << 28) == 0) marks[x >> 28] = x + get_global_size(0);\n"
    "}\n"
    "kernel void count(global ulong *sizes) { sizes[get_global_id(0)] = get_local_size(0); }\n";

/* NVIDIA's driver keeps a global offset in a signed 32-bit word. */
START_TEST(a_part_may_start_past_two_billion_items)
{
    enum { MARKS = 13 };
    const uint64_t items = (uint64_t)MARKS << 28;
    uint64_t marks[MARKS];
    cldag_context *const context = test_context(3, "auto", "always");
    cldag_buffer *const buffer = cldag_buffer_new(context, CLDAG_ULONG, CLDAG_SHAPE(MARKS));
    cldag_graph *const graph = cldag_graph_new(context);
    const cldag_node *const node = cldag_add_kernel(
        graph, cldag_program_from_source(context, source, nullptr), _i ? "mark_groups" : "mark_ids",
        CLDAG_RANGE(items), cldag_out(buffer, "[x/268435456]"));
    cldag_add_download(graph, buffer, marks);
    ASSERT_OK(cldag_run(graph));
    ck_assert_uint_eq(cldag_node_device_count(node), 3);
    for (uint64_t i = 0; i < MARKS; i++)
        ck_assert_uint_eq(marks[i], (i << 28) + (_i ? items : 0));
    cldag_context_free(context);
}
END_TEST

/* NVIDIA's driver says that no kernel takes more than 256. */
START_TEST(a_group_may_have_1024_items)
{
    enum { LOCAL = 1024, ITEMS = 2 * LOCAL };
    static uint64_t sizes[ITEMS];
    cldag_context *const context = test_context(2, "auto", "always");
    cldag_buffer *const buffer = cldag_buffer_new(context, CLDAG_ULONG, CLDAG_SHAPE(ITEMS));
    cldag_graph *const graph = cldag_graph_new(context);
    cldag_node_set_local(cldag_add_kernel(graph,
                                          cldag_program_from_source(context, source, nullptr),
                                          "count", CLDAG_RANGE(ITEMS), cldag_out(buffer, "[x]")),
                         CLDAG_RANGE(LOCAL));
    cldag_add_download(graph, buffer, sizes);
    ASSERT_OK(cldag_run(graph));
    for (size_t i = 0; i < ITEMS; i++)
        ck_assert_uint_eq(sizes[i], LOCAL);
    cldag_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("driver limits");
    TCase *const tests = tcase_create("driver limits");
    tcase_add_loop_test(tests, a_part_may_start_past_two_billion_items, 0, 2);
    tcase_add_test(tests, a_group_may_have_1024_items);
    suite_add_tcase(suite, tests);
    return suite;
}
