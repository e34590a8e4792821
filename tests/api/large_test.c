/* Sizes past the thresholds at which cldag or a driver takes another path. */
#include "api/fixture.h"

#include <stdlib.h>

static uint32_t *new_words(size_t count)
{
    uint32_t *const words = calloc(count, sizeof *words);
    ck_assert_ptr_nonnull(words);
    return words;
}

/* In a launch of few items, PoCL assumes that the global offset is below 65,536. */
START_TEST(small_parts_at_large_offsets_see_the_whole_launch)
{
    enum { LOCAL = 64, GROUPS = 2400, ITEMS = LOCAL * GROUPS };
    struct fixture f =
        fixture_open(5, "kernel void ask(global uint4 *out) {\n"
                        "  out[get_global_id(0)] = (uint4)(get_group_id(0), get_global_size(0),\n"
                        "    get_num_groups(0), get_global_offset(0)); }");
    cldag_buffer *const out = cldag_buffer_new(f.context, CLDAG_UINT, CLDAG_SHAPE(ITEMS, 4));
    cldag_node *const node = ADD_KERNEL(f, "ask", CLDAG_RANGE(ITEMS), cldag_out(out, "[x][*]"));
    cldag_node_set_local(node, CLDAG_RANGE(LOCAL));
    uint32_t *const host = new_words(4 * (size_t)ITEMS);
    cldag_add_download(f.graph, out, host);
    ASSERT_OK(cldag_run(f.graph));
    ck_assert_uint_eq(cldag_node_device_count(node), 5);
    ASSERT_EACH(i, ITEMS, host[4 * i] == i / LOCAL && host[4 * i + 1] == ITEMS);
    ASSERT_EACH(i, ITEMS, host[4 * i + 2] == GROUPS && host[4 * i + 3] == 0);
    free(host);
    cldag_context_free(f.context);
}
END_TEST

/* A launch of such a size is cut into a round one and a small rest. */
static void count_on(int devices, size_t columns, size_t rows)
{
    struct fixture f =
        fixture_open(devices, "kernel void count(global uint *a) {\n"
                              "  const uint i = get_global_id(1) * get_global_size(0) +\n"
                              "    get_global_id(0);\n"
                              "  a[i] += i + 1; }");
    cldag_buffer *const a = cldag_buffer_new(f.context, CLDAG_UINT, CLDAG_SHAPE(rows, columns));
    const char *const own = rows > 1 ? "[y][x]" : "[0][x]";
    ADD_KERNEL(f, "count", rows > 1 ? CLDAG_RANGE(columns, rows) : CLDAG_RANGE(columns),
               cldag_inout(a, own, own));
    uint32_t *const host = new_words(rows * columns);
    fixture_read(&f, a, host);
    ASSERT_EACH(i, rows * columns, host[i] == i + 1);
    free(host);
    cldag_context_free(f.context);
}

START_TEST(each_item_of_a_prime_range_runs_once)
{
    count_on(1, 65537, 1);
    count_on(3, 262147, 1);
    count_on(2, 1009, 139);
}
END_TEST

/* Reverses an array back and forth between two relayed devices, so all of it crosses each time. */
static void relay(size_t rows, size_t columns)
{
    const size_t count = rows * columns;
    struct fixture f =
        fixture_on(test_context(2, "relay", "always"),
                   "kernel void reverse(global uint *out, global const uint *in, uint last) {\n"
                   "  out[get_global_id(0)] = in[last - get_global_id(0)] + 1; }");
    uint32_t *const host = new_words(count);
    for (size_t i = 0; i < count; i++)
        host[i] = (uint32_t)i;
    cldag_graph *const body = cldag_graph_new(f.context);
    cldag_buffer *buffers[2];
    for (size_t i = 0; i < 2; i++)
        buffers[i] = cldag_buffer_new(f.context, CLDAG_UINT, CLDAG_SHAPE(rows, columns));
    for (size_t i = 0; i < 2; i++)
        cldag_node_pin(cldag_add_kernel(body, f.program, "reverse", CLDAG_RANGE(count),
                                        cldag_out(buffers[1 - i], nullptr),
                                        cldag_in(buffers[i], nullptr),
                                        cldag_uint((uint32_t)count - 1)),
                       i);
    cldag_add_upload(f.graph, buffers[0], host);
    cldag_add_repeat(f.graph, body, 4);
    fixture_read(&f, buffers[0], host);
    ASSERT_EACH(i, count, host[i] == i + 8);
    free(host);
    cldag_context_free(f.context);
}

/* Parcels have 4 MiB and a channel holds four, so its slots are used again within one transfer. */
START_TEST(a_large_relay_goes_in_parcels)
{
    relay(5003, 1152);
}
END_TEST

START_TEST(a_row_may_be_larger_than_a_parcel)
{
    relay(2, 2881728);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("large", small_parts_at_large_offsets_see_the_whole_launch,
                    each_item_of_a_prime_range_runs_once, a_large_relay_goes_in_parcels,
                    a_row_may_be_larger_than_a_parcel);
}
