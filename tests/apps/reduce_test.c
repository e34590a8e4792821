/* Reductions. Each type and operator costs a build for each device, so few are combined. */
#include "api/handles.h"
#include "apps/fixture.h"
#include "support/random.h"

#include <math.h>
#include <string.h>

/* Their sum depends on the order. */
static float *draw_floats(size_t count)
{
    float *const values = malloc(count * sizeof *values);
    uint64_t seed = 1;
    for (size_t i = 0; i < count; i++)
        values[i] = (float)random_between(&seed, -999999, 999999) / (float)(1 + i % 977);
    return values;
}

/* Of the values, or of their products with `factors`. */
static float tree_sum(const float *values, const float *factors, size_t count)
{
    if (count == 1) {
        const volatile float leaf = *values * (factors ? *factors : 1); /* never fused */
        return leaf;
    }
    size_t half = 1;
    while (2 * half < count)
        half *= 2;
    return tree_sum(values, factors, half) +
           tree_sum(values + half, factors ? factors + half : nullptr, count - half);
}

static cldag_buffer *new_single(const struct fixture *f, cldag_type type)
{
    return cldag_buffer_new(f->context, type, CLDAG_SHAPE(1));
}

static cldag_buffer *add_input(const struct fixture *f, size_t devices, cldag_type type,
                               const void *values, size_t count)
{
    cldag_buffer *const input = cldag_buffer_new(f->context, type, CLDAG_SHAPE(count));
    add_spread(f->graph, devices, input, values, count, type_size(type));
    return input;
}

/* Spreads the values over all devices, and compares the result's bits. */
#define ASSERT_REDUCES(f, operation, type, values, count, result_type, c_type, expected)           \
    do {                                                                                           \
        c_type found, wanted = (expected);                                                         \
        reduce(f, operation, add_input(f, cldag_device_count((f)->context), type, values, count),  \
               result_type, &found);                                                               \
        ck_assert_mem_eq(&found, &wanted, sizeof found);                                           \
    } while (0)

/* Frees the input, and gives the number of devices that reduced it. */
static size_t reduce(struct fixture *f, cldag_operator operation, cldag_buffer *input,
                     cldag_type type, void *value)
{
    cldag_buffer *const result = new_single(f, type);
    const cldag_node *const node = cldag_add_reduce(f->graph, result, operation, input);
    cldag_add_download(f->graph, result, value);
    ASSERT_OK(cldag_run(f->graph));
    const size_t devices = cldag_node_device_count(node);
    cldag_buffer_free(input);
    fixture_renew(f);
    return devices;
}

static void assert_sums_follow_the_tree(cldag_device_kind kind)
{
    enum { DEVICES = 5, BIG = 1 << 24, THREE_PASSES = (1 << 26) + 1 };
    static const size_t counts[] = {1,     2,       5,    15,      16,          17,
                                    63,    4095,    4096, 4097,    16384,       16385,
                                    99999, BIG - 1, BIG,  BIG + 1, THREE_PASSES};
    struct fixture f = apps_open(DEVICES);
    for (size_t i = 0; i < DEVICES; i++)
        f.context->runner.driver.machine.devices[i].kind = kind;
    float *const values = draw_floats(THREE_PASSES);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const size_t count = counts[i];
        const float expected = tree_sum(values, nullptr, count);
        for (size_t devices = 1; devices <= DEVICES; devices += count < BIG - 1 ? 1 : 4) {
            float sum;
            const size_t used =
                reduce(&f, CLDAG_SUM, add_input(&f, devices, CLDAG_FLOAT, values, count),
                       CLDAG_FLOAT, &sum);
            ck_assert_uint_eq(used, devices < count ? devices : count);
            ck_assert_msg(sum == expected, "%zu values on %zu devices give %a, not %a", count,
                          devices, sum, expected);
        }
    }
    const bool by_group = kind == CLDAG_DEVICE_GPU;
    ck_assert_uint_gt(layer_launches(by_group ? "reduce_by_group" : "reduce_by_item"), 0);
    ck_assert_uint_eq(layer_launches(by_group ? "reduce_by_item" : "reduce_by_group"), 0);
    free(values);
    apps_close(f);
}

START_TEST(the_cpu_kernel_sums_pairwise_on_any_number_of_devices)
{
    assert_sums_follow_the_tree(CLDAG_DEVICE_CPU);
}
END_TEST

START_TEST(the_gpu_kernel_sums_pairwise_on_any_number_of_devices)
{
    assert_sums_follow_the_tree(CLDAG_DEVICE_GPU);
}
END_TEST

START_TEST(products_are_summed_pairwise_wherever_the_inputs_lie)
{
    enum { COUNT = 10001 };
    struct fixture f = apps_open(_i);
    float *const values = draw_floats(COUNT + 1);
    ASSERT_REDUCES(&f, CLDAG_SUM_OF_SQUARES, CLDAG_FLOAT, values, COUNT, CLDAG_FLOAT, float,
                   tree_sum(values, values, COUNT));
    for (size_t devices = 1; devices <= (size_t)_i; devices++) {
        cldag_buffer *const a = add_input(&f, (size_t)_i, CLDAG_FLOAT, values, COUNT);
        cldag_buffer *const b = add_input(&f, devices, CLDAG_FLOAT, values + 1, COUNT);
        cldag_buffer *const result = new_single(&f, CLDAG_FLOAT);
        float dot;
        cldag_add_dot(f.graph, result, a, b);
        fixture_read(&f, result, &dot);
        ck_assert(dot == tree_sum(values, values + 1, COUNT));
    }
    free(values);
    apps_close(f);
}
END_TEST

START_TEST(a_grid_is_summed_in_c_order_however_it_is_cut)
{
    enum { ROWS = 37, COLUMNS = 301, PITCH = COLUMNS * sizeof(float) };
    struct fixture f = apps_open(3);
    float *const values = draw_floats((size_t)ROWS * COLUMNS);
    cldag_buffer *const grid = cldag_buffer_new(f.context, CLDAG_FLOAT, CLDAG_SHAPE(ROWS, COLUMNS));
    /* More runs of rows than a reduction has room for, and rows in two pieces. */
    for (size_t row = 0; row < ROWS; row++)
        cldag_node_pin(cldag_add_upload_box(f.graph, grid,
                                            cldag_box_of(CLDAG_AT(row, 0), CLDAG_SHAPE(1, COLUMNS)),
                                            values + row * COLUMNS, 0, 0),
                       row % 3);
    cldag_node_pin(cldag_add_upload_box(f.graph, grid,
                                        cldag_box_of(CLDAG_AT(0, 0), CLDAG_SHAPE(ROWS, 100)),
                                        values, PITCH, 0),
                   1);
    float sum;
    ck_assert_uint_eq(reduce(&f, CLDAG_SUM, grid, CLDAG_FLOAT, &sum), 3);
    ck_assert(sum == tree_sum(values, nullptr, (size_t)ROWS * COLUMNS));
    free(values);
    apps_close(f);
}
END_TEST

START_TEST(only_partial_results_cross)
{
    enum { COUNT = 300001 };
    struct fixture f = apps_open(3);
    float *const values = draw_floats(COUNT);
    cldag_buffer *const input = add_input(&f, 3, CLDAG_FLOAT, values, COUNT);
    ASSERT_OK(cldag_run(f.graph));
    fixture_renew(&f);
    const size_t before = bytes_moved();
    float sum;
    ck_assert_uint_eq(reduce(&f, CLDAG_SUM, input, CLDAG_FLOAT, &sum), 3);
    ck_assert_uint_gt(bytes_moved() - before, sizeof sum);
    ck_assert_uint_lt(bytes_moved() - before, 4096);
    free(values);
    apps_close(f);
}
END_TEST

START_TEST(a_sum_keeps_the_sign_of_zero)
{
    struct fixture f = apps_open(_i);
    const float zeros[] = {-0.0F, -0.0F, -0.0F, -0.0F, -0.0F, 0};
    ASSERT_REDUCES(&f, CLDAG_SUM, CLDAG_FLOAT, zeros, 5, CLDAG_FLOAT, float, -0.0F);
    ASSERT_REDUCES(&f, CLDAG_SUM, CLDAG_FLOAT, zeros, 6, CLDAG_FLOAT, float, 0);
    ASSERT_REDUCES(&f, CLDAG_SUM, CLDAG_FLOAT, zeros, 0, CLDAG_FLOAT, float, -0.0F);
    float sum = 1;
    reduce(&f, CLDAG_SUM, cldag_buffer_new(f.context, CLDAG_FLOAT, CLDAG_SHAPE(5)), CLDAG_FLOAT,
           &sum);
    ck_assert_msg(sum == 0 && !signbit(sum), "a new buffer sums to %g", sum);
    apps_close(f);
}
END_TEST

START_TEST(a_nan_wins_a_minimum_from_any_place)
{
    struct fixture f = apps_open(_i);
    double values[50];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = fabs((double)i - 30) + 2;
    ASSERT_REDUCES(&f, CLDAG_MIN, CLDAG_DOUBLE, values, 50, CLDAG_DOUBLE, double, 2);
    ASSERT_REDUCES(&f, CLDAG_MIN, CLDAG_DOUBLE, values, 1, CLDAG_DOUBLE, double, 32);
    ASSERT_REDUCES(&f, CLDAG_MIN, CLDAG_DOUBLE, values, 0, CLDAG_DOUBLE, double, INFINITY);
    for (size_t i = 0; i < COUNT_OF(values); i += 7) {
        double least;
        values[i] = NAN;
        reduce(&f, CLDAG_MIN, add_input(&f, (size_t)_i, CLDAG_DOUBLE, values, 50), CLDAG_DOUBLE,
               &least);
        ck_assert_double_nan(least);
        values[i] = 9;
    }
    apps_close(f);
}
END_TEST

START_TEST(integers_are_widened_before_they_are_combined)
{
    enum { COUNT = 5000 };
    struct fixture f = apps_open(_i);
    int8_t values[COUNT];
    memset(values, -100, sizeof values);
    ASSERT_REDUCES(&f, CLDAG_SUM, CLDAG_CHAR, values, COUNT, CLDAG_INT, int, -100 * COUNT);
    const int large[] = {INT32_MAX, 1, 2};
    ASSERT_REDUCES(&f, CLDAG_SUM, CLDAG_INT, large, 3, CLDAG_INT, int, INT32_MIN + 2);
    apps_close(f);
}
END_TEST

START_TEST(maxima_and_bits_ignore_the_padding)
{
    struct fixture f = apps_open(_i);
    const int values[] = {-9, -8, -3, -70, -5}, bits[] = {1, 4, 4, 256, 16};
    ASSERT_REDUCES(&f, CLDAG_MAX, CLDAG_INT, values, 5, CLDAG_INT, int, -3);
    ASSERT_REDUCES(&f, CLDAG_MAX, CLDAG_INT, values, 0, CLDAG_INT, int, INT32_MIN);
    ASSERT_REDUCES(&f, CLDAG_OR, CLDAG_INT, bits, 5, CLDAG_INT, int, 277);
    apps_close(f);
}
END_TEST

START_TEST(other_types_reduce_too)
{
    struct fixture f = apps_open(1);
    const uint8_t bytes[] = {200, 255, 130};
    const float floats[] = {0x1p24F, 1, 1, NAN, 2};
    ASSERT_REDUCES(&f, CLDAG_MIN, CLDAG_UCHAR, bytes, 3, CLDAG_UCHAR, uint8_t, 130);
    ASSERT_REDUCES(&f, CLDAG_SUM, CLDAG_FLOAT, floats, 3, CLDAG_DOUBLE, double, 0x1p24 + 2);
    float most;
    reduce(&f, CLDAG_MAX, add_input(&f, 1, CLDAG_FLOAT, floats, 5), CLDAG_FLOAT, &most);
    ck_assert_float_nan(most);
    apps_close(f);
}
END_TEST

START_TEST(bad_reductions_are_refused)
{
    struct fixture f = apps_open(1);
    cldag_buffer *const ints = new_ints(&f, N), *const one = new_ints(&f, 1);
    cldag_buffer *const real = new_single(&f, CLDAG_FLOAT);
    cldag_add_reduce(f.graph, one, (cldag_operator)0, ints);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "node 0 (reduce)", "operator");
    cldag_add_reduce(f.graph, ints, CLDAG_SUM, one);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "one element", "96");
    cldag_add_reduce(f.graph, real, CLDAG_SUM, new_single(&f, CLDAG_HALF));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "integers, float or double");
    cldag_add_reduce(f.graph, real, CLDAG_OR, ints);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "CLDAG_OR needs integers");
    cldag_add_reduce(f.graph, new_single(&f, CLDAG_SHORT), CLDAG_SUM, ints);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "short cannot hold elements of int");
    cldag_add_reduce(f.graph, one, CLDAG_MAX, real);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "int cannot hold elements of float");
    cldag_add_dot(f.graph, one, ints, new_ints(&f, N + 1));
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "differ in type or shape");
    cldag_add_reduce(f.graph, one, CLDAG_SUM, one);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "a buffer of its own");
    cldag_add_dot(f.graph, one, ints, nullptr);
    ASSERT_REFUSED(&f, CLDAG_ERROR_ARGUMENT, "NULL");
    apps_close(f);
}
END_TEST

Suite *test_suite(void)
{
    return apps_suite(
        "reduce",
        TESTS(products_are_summed_pairwise_wherever_the_inputs_lie, a_sum_keeps_the_sign_of_zero,
              a_nan_wins_a_minimum_from_any_place, integers_are_widened_before_they_are_combined,
              maxima_and_bits_ignore_the_padding),
        TESTS(the_cpu_kernel_sums_pairwise_on_any_number_of_devices,
              the_gpu_kernel_sums_pairwise_on_any_number_of_devices,
              a_grid_is_summed_in_c_order_however_it_is_cut, only_partial_results_cross,
              other_types_reduce_too, bad_reductions_are_refused));
}
