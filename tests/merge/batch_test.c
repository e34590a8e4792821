/* A member of a batch sees what it would alone, wherever its buffers have been moved. */
#include "merge/fixture.h"

#include <stdlib.h>
#include <string.h>

enum { MEMBERS = 3 };

static const char observer[] =
    "#define ASK(what, d) what(d)\n"
    "#define GROUP get_group_id\n"
    "int groups(uint d) { return get_num_groups(d); }\n"
    "kernel void observe(global int *out) {\n"
    "  out += 32 * (get_global_id(1) * get_global_size(0) + get_global_id(0));\n"
    "  for (uint d = 0; d < 3; d++) {\n"
    "    *out++ = get_work_dim(); *out++ = ASK(get_global_id, d); *out++ = ASK(get_global_size, "
    "d);\n"
    "    *out++ = get_global_offset(d); *out++ = get_local_id(d); *out++ = get_local_size(d);\n"
    "    *out++ = GROUP(d); *out++ = groups(d); } }\n";

static void assert_observations(const int *found, const int range[3], const int local[3])
{
    for (int item = 0; item < range[0] * range[1]; item++, found += 32) {
        const int id[3] = {item % range[0], item / range[0], 0};
        for (size_t d = 0; d < 3; d++) {
            const int expected[] = {
                range[1] > 1 ? 2 : 1, id[d],    range[d],         0,
                id[d] % local[d],     local[d], id[d] / local[d], range[d] / local[d]};
            ASSERT_EACH(i, COUNT_OF(expected), found[8 * d + i] == expected[i]);
        }
    }
}

START_TEST(members_see_their_own_range)
{
    static const int ranges[][3] = {{12, 1, 1}, {6, 4, 1}};
    static const int locals[][3] = {{4, 1, 1}, {3, 2, 1}};
    struct fixture fixture = merge_open("always", 1, observer);
    for (size_t shape = 0; shape < COUNT_OF(ranges); shape++) {
        const int *const range = ranges[shape];
        const int *const local = locals[shape];
        cldag_buffer *buffers[MEMBERS];
        for (size_t i = 0; i < MEMBERS; i++) {
            buffers[i] = new_ints(&fixture, WIDE);
            cldag_node_set_local(
                ADD_KERNEL(fixture, "observe",
                           cldag_range_of(shape + 1, (size_t)range[0], (size_t)range[1], 1),
                           cldag_out(buffers[i], nullptr)),
                cldag_range_of(shape + 1, (size_t)local[0], (size_t)local[1], 1));
        }
        ASSERT_LAUNCHES(&fixture, 1, 0);
        for (size_t i = 0; i < MEMBERS; i++)
            assert_observations(read_words(&fixture, buffers[i]), range, local);
        fixture_renew(&fixture);
    }
    apps_close(fixture);
}
END_TEST

static const char recorder[] =
    "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
    "typedef short small; typedef struct { char a, b, c; } triple;\n"
    "kernel void record(global int *out, char a, uchar b, short c, ushort d, int e, uint f, long "
    "g,\n"
    "                   ulong h, float i, double j, const small k, triple l, short2 m,\n"
    "                   local int *spare) {\n"
    "  *spare = m.y;\n"
    "  int all[] = {a, b, c, d, e, f, g >> 32, h >> 32, i * 2, j * 4, k, l.c, *spare};\n"
    "  for (int n = 0; n < 13; n++) out[n] = all[n]; }\n";

static cldag_buffer *add_record(const struct fixture *fixture, int number, cldag_arg small,
                                size_t triple_size)
{
    cldag_buffer *const out = new_ints(fixture, 13);
    const char triple[8] = {0, 0, (char)number};
    const short pair[] = {0, (short)number};
    ADD_KERNEL(
        *fixture, "record", CLDAG_RANGE(1), cldag_out(out, nullptr), cldag_char((int8_t)-number),
        cldag_uchar((uint8_t)(200 + number)), cldag_short((int16_t)-number),
        cldag_ushort((uint16_t)(60000 + number)), cldag_int(-number), cldag_uint((uint32_t)number),
        cldag_long(-number * (INT64_C(1) << 32)), cldag_ulong((uint64_t)number << 32),
        cldag_float((float)number / 2), cldag_double(number / 4.0), small,
        cldag_bytes(triple, triple_size), cldag_bytes(pair, sizeof pair), cldag_local(sizeof(int)));
    return out;
}

/* The last node has a variable, which no table can hold. */
START_TEST(members_get_their_own_scalars)
{
    const struct fixture fixture = merge_open("always", 1, recorder);
    cldag_buffer *buffers[MEMBERS + 1];
    short variable = 0;
    for (int n = 1; n <= MEMBERS + 1; n++)
        buffers[n - 1] = add_record(
            &fixture, n,
            n <= MEMBERS ? cldag_short((int16_t)n) : cldag_variable(CLDAG_SHORT, &variable), 3);
    ASSERT_LAUNCHES(&fixture, 1, 1);
    variable = MEMBERS + 1;
    ASSERT_LAUNCHES(&fixture, 1, 1);
    for (int n = 1; n <= MEMBERS + 1; n++) {
        const int expected[] = {-n, 200 + n, -n, 60000 + n, -n, n, -n, n, n, n, n, n, n};
        const int *const found = read_words(&fixture, buffers[n - 1]);
        ASSERT_EACH(i, COUNT_OF(expected), found[i] == expected[i]);
    }
    apps_close(fixture);
}
END_TEST

/* Only the driver can tell that a value does not fit a struct, and it never sees a table's. */
START_TEST(a_value_of_another_size_joins_no_batch)
{
    const struct fixture fixture = merge_open("always", 1, recorder);
    add_record(&fixture, 1, cldag_short(1), 3);
    add_record(&fixture, 2, cldag_short(2), 3);
    add_record(&fixture, 3, cldag_short(3), 8);
    if (cldag_run(fixture.graph) == CLDAG_OK)
        ck_assert_uint_eq(layer_launches("record"), 1);
    else
        ASSERT_ERROR_SAYS("node 2 (kernel \"record\")");
    apps_close(fixture);
}
END_TEST

/* Gives the fixture a new graph, which adds 1 to the first buffer, 2 to the next, and so on. */
static cldag_graph *new_batch(struct fixture *fixture, cldag_buffer *const *buffers, int count)
{
    fixture->graph = cldag_graph_new(fixture->context);
    for (int i = 0; i < count; i++)
        add_sum(fixture, buffers[i], buffers[i], WIDE, cldag_int(i + 1));
    return fixture->graph;
}

enum { SPAN = 4, GRAPHS = 4, BUFFERS = SPAN + 2 * (GRAPHS - 1) };

/* Each graph shares two buffers with the next. After a while the first goes, and its own two. */
static void take_turns(struct fixture *fixture)
{
    static const size_t turns[] = {0, 1, 0, 3, 2, 0, 1, 3, 1, 2, 3, 1};
    enum { LAST_OF_FIRST = 5 };
    cldag_buffer *buffers[BUFFERS];
    cldag_graph *graphs[GRAPHS];
    int expected[BUFFERS] = {};
    for (size_t i = 0; i < BUFFERS; i++)
        buffers[i] = new_ints(fixture, WIDE);
    for (size_t i = 0; i < GRAPHS; i++)
        graphs[i] = new_batch(fixture, buffers + 2 * i, SPAN);
    for (size_t turn = 0; turn < COUNT_OF(turns); turn++) {
        fixture->graph = graphs[turns[turn]];
        ASSERT_LAUNCHES(fixture, 1, 0);
        for (size_t i = 0; i < SPAN; i++)
            expected[2 * turns[turn] + i] += (int)i + 1;
        if (turn == LAST_OF_FIRST) {
            cldag_graph_free(graphs[0]);
            cldag_buffer_free(buffers[0]);
            cldag_buffer_free(buffers[1]);
        }
    }
    for (size_t buffer = 2; buffer < BUFFERS; buffer++) {
        const int *const found = read_words(fixture, buffers[buffer]);
        ASSERT_EACH(i, WIDE, found[i] == expected[buffer]);
    }
}

START_TEST(graphs_take_turns_on_overlapping_buffers)
{
    struct fixture fixture = merge_open("always", 1, merge_source);
    take_turns(&fixture);
    apps_close(fixture);
}
END_TEST

/* There is room for one graph's buffers twice, but not for all. */
START_TEST(they_do_so_within_a_memory_limit)
{
    ck_assert_int_eq(setenv("CLDAG_MEMORY_LIMIT", "140000", 1), 0);
    struct fixture fixture = merge_open("always", 1, merge_source);
    take_turns(&fixture);
    ck_assert_int_le(layer_peak_bytes(), 140000);
    apps_close(fixture);
}
END_TEST

/* The second graph knows of no lodging, so its kernel takes the slab as a cl_mem of its own. */
START_TEST(a_lone_launch_takes_turns_with_a_batch)
{
    struct fixture fixture = merge_open("always", 1, merge_source);
    cldag_buffer *const buffers[] = {new_ints(&fixture, WIDE), new_ints(&fixture, WIDE)};
    cldag_graph *const batch = new_batch(&fixture, buffers, 2);
    new_batch(&fixture, buffers + 1, 1);
    for (int turn = 0; turn < 3; turn++) {
        ASSERT_OK(cldag_run(batch));
        ASSERT_LAUNCHES(&fixture, 0, 1);
    }
    ck_assert_uint_eq(merged_launches(), 3);
    for (size_t buffer = 0; buffer < 2; buffer++) {
        const int *const found = read_words(&fixture, buffers[buffer]);
        ASSERT_EACH(i, WIDE, found[i] == (buffer == 0 ? 3 : 9));
    }
    apps_close(fixture);
}
END_TEST

/* Else a program with many graphs would take quadratic time. */
START_TEST(a_new_batch_leaves_unrelated_buffers_where_they_are)
{
    struct fixture fixture = merge_open("always", 1, merge_source);
    size_t first = 0;
    for (size_t graphs = 1; graphs <= 4; graphs++) {
        new_batch(&fixture, (cldag_buffer *[]){new_ints(&fixture, WIDE), new_ints(&fixture, WIDE)},
                  2);
        ASSERT_LAUNCHES(&fixture, 1, 0);
        first = graphs == 1 ? bytes_moved() : first;
        ck_assert_uint_le(bytes_moved(), graphs * first);
    }
    apps_close(fixture);
}
END_TEST

/* No address may shape a plan. Launches of different ranges neither batch nor fuse. */
START_TEST(launches_beside_a_batch_keep_their_order)
{
    enum { LONE = 12 };
    struct fixture fixture = merge_open("always", 1, merge_source);
    new_batch(&fixture, (cldag_buffer *[]){new_ints(&fixture, WIDE), new_ints(&fixture, WIDE)}, 2);
    cldag_buffer *const from = new_ints(&fixture, WIDE);
    for (size_t i = 1; i <= LONE; i++) {
        cldag_buffer *const to = new_ints(&fixture, WIDE);
        cldag_node_set_local(i > LONE / 2
                                 ? add_sum(&fixture, to, from, i, cldag_int(0))
                                 : ADD_KERNEL(fixture, "smooth", CLDAG_RANGE(i),
                                              cldag_out(to, "[x]"), cldag_in(from, nullptr)),
                             CLDAG_RANGE(1));
    }
    ASSERT_LAUNCHES(&fixture, 1, LONE);
    size_t count;
    size_t smoothed = 0;
    const struct layer_command *const history = layer_history(&count);
    for (size_t i = 0; i < count; i++) {
        smoothed += strcmp(history[i].kernel, "smooth") == 0;
        ck_assert(strcmp(history[i].kernel, "add") != 0 || smoothed == LONE / 2);
    }
    apps_close(fixture);
}
END_TEST

Suite *test_suite(void)
{
    return SUITE_OF("batching", members_see_their_own_range, members_get_their_own_scalars,
                    a_value_of_another_size_joins_no_batch,
                    graphs_take_turns_on_overlapping_buffers, they_do_so_within_a_memory_limit,
                    a_lone_launch_takes_turns_with_a_batch,
                    a_new_batch_leaves_unrelated_buffers_where_they_are,
                    launches_beside_a_batch_keep_their_order);
}
