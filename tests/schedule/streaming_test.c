/* Work on more data than the devices may hold. */
#include "schedule/limited.h"

#include <cldag_opencl.h>

START_TEST(an_element_wise_kernel_is_streamed)
{
    static int a[COUNT], sum[COUNT];
    struct fixture f = limited_open(_i);
    cldag_buffer *const x = new_ints(&f, COUNT), *const y = new_samples(&f, COUNT);
    cldag_buffer *const z = new_ints(&f, COUNT);
    cldag_add_upload(f.graph, x, a);
    ADD_KERNEL(f, "add", CLDAG_RANGE(COUNT), cldag_in(x, "[x]"), cldag_in(y, "[x]"),
               cldag_overwrite(z, "[x]"));
    cldag_add_download(f.graph, z, sum);
    for (int run = 0; run < 3; run++) {
        for (int i = 0; i < COUNT; i++)
            a[i] = i * run;
        ASSERT_OK(cldag_run(f.graph));
        ASSERT_EACH(i, COUNT, sum[i] == a[i] + sample(i));
    }
    limited_close(f);
}
END_TEST

START_TEST(a_stencil_loop_is_streamed)
{
    enum { ITERATIONS = 4 };
    static int expected[2][COUNT];
    struct fixture f = limited_open(_i);
    cldag_buffer *const grids[] = {new_samples(&f, COUNT), new_ints(&f, COUNT)};
    cldag_graph *const body = cldag_graph_new(f.context);
    for (int i = 0; i < 2; i++)
        cldag_add_kernel(body, f.program, "smooth", CLDAG_RANGE(COUNT),
                         cldag_in(grids[i], "[x-1..x+1]"), cldag_out(grids[1 - i], "[x]"));
    cldag_add_repeat(f.graph, body, ITERATIONS);
    ASSERT_OK(cldag_run(f.graph));
    for (size_t i = 0; i < COUNT; i++)
        expected[0][i] = sample(i);
    for (int sweep = 0; sweep < 2 * ITERATIONS; sweep++) {
        const int *const from = expected[sweep % 2];
        for (int i = 0; i < COUNT; i++)
            expected[1 - sweep % 2][i] =
                (from[i - (i > 0)] + from[i] + from[i + (i < COUNT - 1)]) % 1009;
    }
    const int *const found = read_ints(&f, grids[0]);
    ASSERT_EACH(i, COUNT, found[i] == expected[0][i]);
    limited_close(f);
}
END_TEST

START_TEST(a_reduction_is_streamed)
{
    struct fixture f = limited_open(_i);
    cldag_buffer *const sum = new_ints(&f, 1);
    cldag_add_reduce(f.graph, sum, CLDAG_SUM, new_samples(&f, COUNT - 3));
    ASSERT_OK(cldag_run(f.graph));
    int expected = 0;
    for (size_t i = 0; i < COUNT - 3; i++)
        expected += sample(i);
    ck_assert_int_eq(read_int(&f, sum), expected);
    limited_close(f);
}
END_TEST

static float sum_of(struct fixture f, const float *values, size_t count)
{
    cldag_buffer *const input = cldag_buffer_new(f.context, CLDAG_FLOAT, CLDAG_SHAPE(count));
    cldag_buffer *const result = cldag_buffer_new(f.context, CLDAG_FLOAT, CLDAG_SHAPE(1));
    float sum = 0;
    cldag_add_upload(f.graph, input, values);
    cldag_add_reduce(f.graph, result, CLDAG_SUM, input);
    cldag_add_download(f.graph, result, &sum);
    ASSERT_OK(cldag_run(f.graph));
    cldag_context_free(f.context);
    return sum;
}

/* The limit cuts these into 128 and 2,048 runs, which take two and three rounds to join. The terms
 * cancel, so any other order of additions would show. */
START_TEST(a_sum_of_many_runs_has_the_bits_of_one)
{
    static const size_t counts[] = {700001, 9000001};
    float *const values = malloc(counts[1] * sizeof *values);
    ck_assert_ptr_nonnull(values);
    for (size_t i = 0; i < counts[1]; i++)
        values[i] = (float)(sample(i) - 504) / 3;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const float in_runs = sum_of(limited_open(1), values, counts[i]);
        ck_assert_int_eq(unsetenv("CLDAG_MEMORY_LIMIT"), 0);
        ck_assert_float_eq(in_runs, sum_of(fixture_open(1, limited_source), values, counts[i]));
    }
    free(values);
}
END_TEST

START_TEST(a_histogram_is_streamed)
{
    struct fixture f = limited_open(_i);
    cldag_buffer *const bins = new_ints(&f, 16);
    ADD_KERNEL(f, "histogram", CLDAG_RANGE(COUNT), cldag_in(new_samples(&f, COUNT), "[x]"),
               cldag_accumulate(bins, CLDAG_SUM));
    ASSERT_OK(cldag_run(f.graph));
    ASSERT_OK(cldag_run(f.graph));
    int expected[16] = {};
    for (size_t i = 0; i < COUNT; i++)
        expected[sample(i) % 16] += 2;
    ck_assert_mem_eq(read_ints(&f, bins), expected, sizeof expected);
    limited_close(f);
}
END_TEST

enum { TILES = 40, TILE = COUNT / 32 };

static int copy_tile(void *, const cldag_native *native)
{
    return clEnqueueCopyBuffer(native->queue, native->memory[0], native->memory[1], 0, 0,
                               TILE * sizeof(int), 0, nullptr, nullptr);
}

START_TEST(native_nodes_get_whole_buffers_in_turn)
{
    struct fixture f = limited_open(_i);
    cldag_buffer *tiles[TILES] = {new_samples(&f, TILE)};
    for (int i = 1; i < TILES; i++) {
        tiles[i] = new_ints(&f, TILE);
        cldag_add_native(f.graph, copy_tile, nullptr, cldag_in(tiles[i / 2], nullptr),
                         cldag_overwrite(tiles[i], nullptr));
        add_increase(&f, f.graph, tiles[i], TILE, cldag_int(i - i / 2));
    }
    ASSERT_OK(cldag_run(f.graph));
    for (int i = 0; i < TILES; i++)
        assert_samples(&f, tiles[i], TILE, i);
    limited_close(f);
}
END_TEST

/* Not every driver can stream such a kernel, so each buffer fits by itself. */
START_TEST(a_kernel_with_local_variables_gets_its_buffers_in_turn)
{
    struct fixture f = limited_open(_i);
    cldag_buffer *tiles[TILES];
    for (int i = 0; i < TILES; i++) {
        tiles[i] = new_samples(&f, TILE);
        cldag_node_set_local(
            ADD_KERNEL(f, "mirror_groups", CLDAG_RANGE(TILE), cldag_inout(tiles[i], "[x]", "[x]")),
            CLDAG_RANGE(GROUP));
    }
    ASSERT_OK(cldag_run(f.graph));
    for (int tile = 0; tile < TILES; tile++) {
        const int *const found = read_ints(&f, tiles[tile]);
        ASSERT_EACH(i, TILE, found[i] == sample(i ^ (GROUP - 1)));
    }
    limited_close(f);
}
END_TEST

START_TEST(a_constant_pointer_is_served_beside_streamed_data)
{
    struct fixture f = limited_open(_i);
    cldag_buffer *const a = new_samples(&f, COUNT);
    ADD_KERNEL(f, "look_up", CLDAG_RANGE(COUNT), cldag_inout(a, "[x]", "[x]"),
               cldag_in(new_samples(&f, TILE), nullptr));
    ASSERT_OK(cldag_run(f.graph));
    const int *const found = read_ints(&f, a);
    ASSERT_EACH(i, COUNT, found[i] == sample((size_t)sample(i)));
    limited_close(f);
}
END_TEST

START_TEST(graphs_take_turns_in_the_memory)
{
    enum { GRAPHS = 4, ROUNDS = 3 };
    static const size_t counts[GRAPHS] = {COUNT / 8, COUNT / 4, COUNT, COUNT / 8};
    struct fixture f = limited_open(_i);
    cldag_graph *graphs[GRAPHS];
    cldag_buffer *buffers[GRAPHS];
    for (int i = 0; i < GRAPHS; i++) {
        graphs[i] = cldag_graph_new(f.context);
        buffers[i] = new_samples(&f, counts[i]);
        add_increase(&f, graphs[i], buffers[i], counts[i], cldag_int(i + 1));
    }
    for (int i = 0; i < GRAPHS * ROUNDS; i++)
        ASSERT_OK(cldag_run(graphs[i % GRAPHS]));
    for (int i = 0; i < GRAPHS; i++)
        assert_samples(&f, buffers[i], counts[i], ROUNDS * (i + 1));
    limited_close(f);
}
END_TEST

START_TEST(fills_and_copies_are_streamed)
{
    struct fixture f = limited_open(_i);
    cldag_buffer *const a = new_samples(&f, COUNT), *const b = new_ints(&f, COUNT);
    cldag_add_copy(f.graph, b, a);
    cldag_add_fill(f.graph, a, cldag_int(7));
    ASSERT_OK(cldag_run(f.graph));
    assert_samples(&f, b, COUNT, 0);
    const int *const found = read_ints(&f, a);
    ASSERT_EACH(i, COUNT, found[i] == 7);
    limited_close(f);
}
END_TEST

Suite *test_suite(void)
{
    return apps_suite("streaming",
                      TESTS(an_element_wise_kernel_is_streamed, a_stencil_loop_is_streamed,
                            a_reduction_is_streamed, a_histogram_is_streamed,
                            native_nodes_get_whole_buffers_in_turn,
                            a_kernel_with_local_variables_gets_its_buffers_in_turn,
                            a_constant_pointer_is_served_beside_streamed_data,
                            graphs_take_turns_in_the_memory, fills_and_copies_are_streamed),
                      TESTS(a_sum_of_many_runs_has_the_bits_of_one));
}
