/* Splits are exact where sizes are odd, prime, tiny or large. */
#include "field/rig.h"
#include "support/device.h"
#include "support/random.h"

static const char source[] =
    "#define X get_global_id(0)\n"
    "#define Y get_global_id(1)\n"
    "kernel void cross_sum(global const float *in, global float *out, int rows, int columns) {\n"
    "    size_t i = Y * columns + X;\n"
    "    if (X > 0 && Y > 0 && X < columns - 1 && Y < rows - 1)\n"
    "        out[i] = (in[i - 1] + in[i + 1]) + (in[i - columns] + in[i + columns]);\n"
    "}\n"
    "kernel void sum(global const int *a, global const int *b, global int *out) {\n"
    "    out[X] = a[X] + b[X];\n"
    "}\n"
    "kernel void ring_slope(global const int *in, global int *out) {\n"
    "    size_t n = get_global_size(0);\n"
    "    out[X] = in[(X + 1) % n] - in[(X + n - 2) % n];\n"
    "}\n"
    "kernel void fold_rows(global const int *in, global int *sums, global int *minima, int n) {\n"
    "    int sum = 0, least = INT_MAX;\n"
    "    for (int i = 0; i < n; i++)\n"
    "        sum += in[X * n + i], least = min(least, in[X * n + i]);\n"
    "    sums[X] = sum, minima[X] = least;\n"
    "}\n"
    "kernel void fold_pair(global const int *sums, global const int *minima, global int *out) {\n"
    "    out[0] = sums[0] + sums[1], out[1] = min(minima[0], minima[1]);\n"
    "}\n"
    "kernel void group_sums(global const int *in, global int *out) {\n"
    "    local int tile[64];\n"
    "    size_t own = get_local_id(0);\n"
    "    tile[own] = in[X];\n"
    "    for (size_t width = 32; width > 0; width /= 2) {\n"
    "        barrier(CLK_LOCAL_MEM_FENCE);\n"
    "        if (own < width) tile[own] += tile[own + width];\n"
    "    }\n"
    "    if (own == 0) out[get_group_id(0)] = tile[0];\n"
    "}\n";

static cldag_program *build(struct rig rig)
{
    return cldag_program_from_source(rig.context, source, nullptr);
}

/* The values are positive, so a stray zero shows in a minimum. */
static cldag_buffer *add_noise(struct rig rig, int *host, size_t count, cldag_shape shape,
                               uint64_t seed)
{
    for (size_t i = 0; i < count; i++)
        host[i] = random_between(&seed, 1000, 1000000);
    cldag_buffer *const buffer = cldag_buffer_new(rig.context, CLDAG_INT, shape);
    cldag_add_upload(rig.graph, buffer, host);
    return buffer;
}

static cldag_buffer *new_ints(struct rig rig, size_t count)
{
    return cldag_buffer_new(rig.context, CLDAG_INT, CLDAG_SHAPE(count));
}

/* Rows of 148 bytes put almost every cut at an address that no driver calls aligned. */
START_TEST(grid_with_unaligned_rows)
{
    enum { ROWS = 1001, COLUMNS = 37, CELLS = ROWS * COLUMNS };
    /* The write footprints leave the choice free, force cuts between rows, and between columns. */
    static const char *const writes[] = {"[y][x]", "[y][*]", "[*][x]"};
    static float start[CELLS], expected[CELLS], results[3][CELLS];
    uint64_t seed = 1;
    for (size_t i = 0; i < CELLS; i++)
        start[i] = (float)random_between(&seed, 1, 1000000) / 7;
    for (size_t y = 1; y < ROWS - 1; y++)
        for (size_t i = y * COLUMNS + 1; i < (y + 1) * COLUMNS - 1; i++)
            expected[i] = (start[i - 1] + start[i + 1]) + (start[i - COLUMNS] + start[i + COLUMNS]);

    const struct rig rig = rig_open(_i);
    cldag_program *const program = build(rig);
    cldag_buffer *const in = cldag_buffer_new(rig.context, CLDAG_FLOAT, CLDAG_SHAPE(ROWS, COLUMNS));
    cldag_add_upload(rig.graph, in, start);
    cldag_node *nodes[3];
    for (size_t i = 0; i < 3; i++) {
        cldag_buffer *const out =
            cldag_buffer_new(rig.context, CLDAG_FLOAT, CLDAG_SHAPE(ROWS, COLUMNS));
        nodes[i] = cldag_add_kernel(rig.graph, program, "cross_sum", CLDAG_RANGE(COLUMNS, ROWS),
                                    cldag_in(in, "[y-1..y+1][x-1..x+1]"), cldag_out(out, writes[i]),
                                    cldag_int(ROWS), cldag_int(COLUMNS));
        cldag_add_download(rig.graph, out, results[i]);
    }
    ASSERT_OK(cldag_run(rig.graph));

    for (size_t i = 0; i < 3; i++) {
        ck_assert_uint_eq(cldag_node_device_count(nodes[i]), rig.devices);
        ASSERT_SAME_WORDS(results[i], expected, CELLS);
    }
    rig_close(rig);
}
END_TEST

START_TEST(sum_and_stencil_of_prime_length)
{
    enum { N = 10007 };
    static int a[N], b[N], sums[N], slopes[N], expected_sums[N], expected_slopes[N];
    const struct rig rig = rig_open(_i);
    cldag_program *const program = build(rig);
    cldag_buffer *const first = add_noise(rig, a, N, CLDAG_SHAPE(N), 1);
    cldag_buffer *const second = add_noise(rig, b, N, CLDAG_SHAPE(N), 2);
    cldag_buffer *const sum = new_ints(rig, N), *const slope = new_ints(rig, N);
    cldag_node *const addition =
        cldag_add_kernel(rig.graph, program, "sum", CLDAG_RANGE(N), cldag_in(first, "[x]"),
                         cldag_in(second, "[x]"), cldag_out(sum, "[x]"));
    cldag_node *const stencil =
        cldag_add_kernel(rig.graph, program, "ring_slope", CLDAG_RANGE(N),
                         cldag_in(sum, "[x-2..x+1 wrap]"), cldag_out(slope, "[x]"));
    cldag_add_download(rig.graph, sum, sums);
    cldag_add_download(rig.graph, slope, slopes);
    ASSERT_OK(cldag_run(rig.graph));

    for (size_t i = 0; i < N; i++)
        expected_sums[i] = a[i] + b[i];
    for (size_t i = 0; i < N; i++)
        expected_slopes[i] = expected_sums[(i + 1) % N] - expected_sums[(i + N - 2) % N];
    ASSERT_SAME_WORDS(sums, expected_sums, N);
    ASSERT_SAME_WORDS(slopes, expected_slopes, N);
    ck_assert_uint_eq(cldag_node_device_count(addition), rig.devices);
    ck_assert_uint_eq(cldag_node_device_count(stencil), rig.devices);
    rig_close(rig);
}
END_TEST

/* The layer fails an empty launch. */
START_TEST(fewer_rows_than_devices)
{
    test_without_guard();
    enum { COLUMNS = 100, CELLS = 2 * COLUMNS };
    int cells[CELLS], result[2];
    const struct rig rig = rig_open(_i);
    cldag_program *const program = build(rig);
    cldag_buffer *const in = add_noise(rig, cells, CELLS, CLDAG_SHAPE(2, COLUMNS), 3);
    cldag_buffer *const sums = new_ints(rig, 2), *const minima = new_ints(rig, 2);
    cldag_buffer *const out = new_ints(rig, 2);
    cldag_node *const rows =
        cldag_add_kernel(rig.graph, program, "fold_rows", CLDAG_RANGE(2), cldag_in(in, "[x][*]"),
                         cldag_out(sums, "[x]"), cldag_out(minima, "[x]"), cldag_int(COLUMNS));
    cldag_add_kernel(rig.graph, program, "fold_pair", CLDAG_RANGE(1), cldag_in(sums, "[*]"),
                     cldag_in(minima, "[*]"), cldag_out(out, "[*]"));
    cldag_add_download(rig.graph, out, result);
    ASSERT_OK(cldag_run(rig.graph));

    int expected[2] = {0, cells[0]};
    for (size_t i = 0; i < CELLS; i++) {
        expected[0] += cells[i];
        expected[1] = cells[i] < expected[1] ? cells[i] : expected[1];
    }
    ASSERT_SAME_WORDS(result, expected, 2);
    ck_assert_uint_eq(cldag_node_device_count(rows), 2);
    ck_assert_uint_eq(layer_launches("fold_rows"), 2);
    ck_assert_uint_eq(layer_launches("fold_pair"), 1);
    rig_close(rig);
}
END_TEST

/* PoCL shares a kernel's `local` array between groups if another kernel calls it. That shows only
 * when there are enough groups for its threads to run some at the same time. */
START_TEST(local_array_on_a_million_items)
{
    enum { N = 1 << 20, LOCAL = 64, GROUPS = N / LOCAL };
    static int items[N], sums[GROUPS], expected[GROUPS];
    const struct rig rig = rig_open(_i);
    cldag_buffer *const in = add_noise(rig, items, N, CLDAG_SHAPE(N), 4);
    cldag_buffer *const out = new_ints(rig, GROUPS);
    cldag_node *const node = cldag_add_kernel(rig.graph, build(rig), "group_sums", CLDAG_RANGE(N),
                                              cldag_in(in, "[x]"), cldag_out(out, "[gx]"));
    cldag_node_set_local(node, CLDAG_RANGE(LOCAL));
    cldag_add_download(rig.graph, out, sums);
    ASSERT_OK(cldag_run(rig.graph));

    for (size_t i = 0; i < N; i++)
        expected[i / LOCAL] += items[i];
    ASSERT_SAME_WORDS(sums, expected, GROUPS);
    ck_assert_uint_eq(cldag_node_device_count(node), rig.devices);
    rig_close(rig);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("awkward sizes");
    rig_add_test(suite, grid_with_unaligned_rows, RIG_ANY);
    rig_add_test(suite, sum_and_stencil_of_prime_length, RIG_UP_TO_FIVE);
    rig_add_test(suite, fewer_rows_than_devices, RIG_SEVERAL | RIG_UP_TO_FIVE);
    rig_add_test(suite, local_array_on_a_million_items, RIG_ANY);
    return suite;
}
