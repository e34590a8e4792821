/* Launches fuse only where that changes no result. */
#include "api/handles.h"
#include "merge/fixture.h"

#include <string.h>

static int ramp[WIDE];

static cldag_buffer *new_uploaded_ramp(const struct fixture *fixture, size_t count)
{
    for (int i = 0; i < WIDE; i++)
        ramp[i] = i;
    cldag_buffer *const buffer = new_ints(fixture, count);
    cldag_add_upload(fixture->graph, buffer, ramp);
    return buffer;
}

static int neighbours(const int *values, size_t count, size_t index)
{
    return values[(index + 1) % count] + values[(index + count - 1) % count];
}

START_TEST(a_jacobi_step_and_its_copy_back_stay_apart)
{
    const struct fixture fixture = merge_open("always", 1, merge_source);
    cldag_buffer *const grid = new_uploaded_ramp(&fixture, WIDE);
    cldag_buffer *const next = new_ints(&fixture, WIDE);
    ADD_KERNEL(fixture, "smooth", CLDAG_RANGE(WIDE), cldag_out(next, "[x]"),
               cldag_in(grid, "[x-1..x+1 wrap]"));
    add_sum(&fixture, grid, next, WIDE, cldag_int(0));
    ASSERT_LAUNCHES(&fixture, 0, 2);
    const int *const found = read_words(&fixture, grid);
    ASSERT_EACH(i, WIDE, found[i] == neighbours(ramp, WIDE, i));
    apps_close(fixture);
}
END_TEST

START_TEST(aliased_arguments_fuse_only_within_a_work_item)
{
    struct fixture fixture = merge_open("always", 1, merge_source);
    cldag_buffer *const data = new_uploaded_ramp(&fixture, WIDE);
    add_sum(&fixture, data, data, WIDE, cldag_int(1));
    add_sum(&fixture, data, data, WIDE, cldag_int(2));
    ASSERT_LAUNCHES(&fixture, 1, 0);
    const int *const found = read_words(&fixture, data);
    ASSERT_EACH(i, WIDE, found[i] == ramp[i] + 3);

    /* Only the second of the two arguments that name the buffer reaches other items. */
    fixture_renew(&fixture);
    add_sum(&fixture, data, data, WIDE, cldag_int(1));
    ADD_KERNEL(fixture, "add", CLDAG_RANGE(WIDE), cldag_inout(data, "[x]", "[x]"),
               cldag_in(data, "[x..x+1]"), cldag_int(1));
    ASSERT_LAUNCHES(&fixture, 0, 2);

    /* An argument that is read and written alike still counts as written. */
    fixture_renew(&fixture);
    ADD_KERNEL(fixture, "add", CLDAG_RANGE(WIDE), cldag_inout(data, "[x]", "[x]"),
               cldag_in(data, "[x]"), cldag_int(1));
    ADD_KERNEL(fixture, "add", CLDAG_RANGE(WIDE), cldag_out(new_ints(&fixture, WIDE), "[x]"),
               cldag_in(data, "[x..x+1]"), cldag_int(1));
    ASSERT_LAUNCHES(&fixture, 0, 2);
    apps_close(fixture);
}
END_TEST

/* The square of 1 + 2^-12 rounds to 1 + 2^-11, and a contraction would keep the 2^-24 beyond. */
START_TEST(a_multiply_does_not_contract_with_the_next_add)
{
    static const char source[] =
        "#define X get_global_id(0)\n"
        "kernel void square(global float *restrict to, global const float *restrict from)\n"
        "{ to[X] = from[X] * from[X]; }\n"
        "kernel void shift(global float *restrict to, global const float *restrict from, float a)\n"
        "{ to[X] = from[X] + a; }\n";
    struct fixture fixture = merge_open("always", 1, source);
    static float host[WIDE];
    cldag_buffer *buffers[3];
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        buffers[i] = cldag_buffer_new(fixture.context, CLDAG_FLOAT, CLDAG_SHAPE(WIDE));
    for (int allows_mad = 0; allows_mad < 2; allows_mad++) {
        if (allows_mad)
            fixture.program = cldag_program_from_source(fixture.context, source, "-cl-mad-enable");
        for (size_t i = 0; i < WIDE; i++)
            host[i] = 1 + 0x1p-12F;
        cldag_add_upload(fixture.graph, buffers[0], host);
        ADD_KERNEL(fixture, "square", CLDAG_RANGE(WIDE), cldag_out(buffers[1], "[x]"),
                   cldag_in(buffers[0], "[x]"));
        ADD_KERNEL(fixture, "shift", CLDAG_RANGE(WIDE), cldag_out(buffers[2], "[x]"),
                   cldag_in(buffers[1], "[x]"), cldag_float(-1));
        cldag_add_download(fixture.graph, buffers[2], host);
        ASSERT_LAUNCHES(&fixture, 1, 0);
        ASSERT_EACH(i, WIDE, host[i] == 0x1p-11F);
        fixture_renew(&fixture);
    }
    apps_close(fixture);
}
END_TEST

/* The items that return early must still meet the barriers between the steps. The second round
 * takes any device for a GPU, since no other is given barriers. */
START_TEST(one_group_reads_its_neighbours_and_returns_early)
{
    enum { ITEMS = 128, USED = 101, STEPS = 4 };
    const struct fixture fixture =
        merge_open("always", 1,
                   "kernel void step(global int *restrict to, global const int *restrict from,\n"
                   "                 int n) {\n"
                   "  int x = get_global_id(0);\n"
                   "  if (x >= n) return;\n"
                   "  to[x] = from[(x + 1) % n] + from[(x + n - 1) % n]; }\n");
    struct device *const device = fixture.context->runner.driver.machine.devices;
    device->kind = _i ? CLDAG_DEVICE_GPU : device->kind;
    cldag_buffer *const buffers[] = {new_uploaded_ramp(&fixture, USED), new_ints(&fixture, USED)};
    int expected[2][USED];
    memcpy(expected[0], ramp, sizeof expected[0]);
    for (size_t step = 0; step < STEPS; step++) {
        ADD_KERNEL(fixture, "step", CLDAG_RANGE(ITEMS), cldag_out(buffers[(step + 1) % 2], "[x]"),
                   cldag_in(buffers[step % 2], nullptr), cldag_int(USED));
        for (size_t i = 0; i < USED; i++)
            expected[(step + 1) % 2][i] = neighbours(expected[step % 2], USED, i);
    }
    const bool fuses = device->kind == CLDAG_DEVICE_GPU;
    ASSERT_LAUNCHES(&fixture, fuses, fuses ? 0 : STEPS);
    ck_assert_mem_eq(read_words(&fixture, buffers[0]), expected[0], sizeof expected[0]);
    apps_close(fixture);
}
END_TEST

/* Within one kernel, a compiler may take it that a float and an int are never the same memory. */
START_TEST(steps_may_see_a_buffer_as_different_types)
{
    const struct fixture fixture =
        merge_open("always", 1,
                   "#define X get_global_id(0)\n"
                   "kernel void put(global int *to, global const int *from)\n"
                   "{ ((global float *)to)[X] = (float)from[X] * 2; }\n"
                   "kernel void get(global int *to, global const int *from)\n"
                   "{ to[X] = (int)as_float(from[X]); }\n");
    cldag_buffer *const data = new_uploaded_ramp(&fixture, WIDE);
    cldag_buffer *const bits = new_ints(&fixture, WIDE);
    ADD_KERNEL(fixture, "put", CLDAG_RANGE(WIDE), cldag_out(bits, "[x]"), cldag_in(data, "[x]"));
    ADD_KERNEL(fixture, "get", CLDAG_RANGE(WIDE), cldag_out(data, "[x]"), cldag_in(bits, "[x]"));
    ASSERT_LAUNCHES(&fixture, 1, 0);
    const int *const found = read_words(&fixture, data);
    ASSERT_EACH(i, WIDE, found[i] == 2 * ramp[i]);
    apps_close(fixture);
}
END_TEST

START_TEST(fused_steps_take_each_run_s_variables)
{
    const struct fixture fixture = merge_open("always", 1, merge_source);
    cldag_buffer *const data = new_ints(&fixture, WIDE);
    int amount;
    add_sum(&fixture, data, data, WIDE, cldag_int(100));
    add_sum(&fixture, data, data, WIDE, cldag_variable(CLDAG_INT, &amount));
    for (amount = 1; amount <= 3; amount++)
        ASSERT_LAUNCHES(&fixture, 1, 0);
    const int *const found = read_words(&fixture, data);
    ASSERT_EACH(i, WIDE, found[i] == 306);
    apps_close(fixture);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite =
        SUITE_OF("fusing", a_jacobi_step_and_its_copy_back_stay_apart,
                 aliased_arguments_fuse_only_within_a_work_item,
                 a_multiply_does_not_contract_with_the_next_add,
                 steps_may_see_a_buffer_as_different_types, fused_steps_take_each_run_s_variables);
    TCase *const barriers = tcase_create("barriers");
    tcase_add_loop_test(barriers, one_group_reads_its_neighbours_and_returns_early, 0, 2);
    suite_add_tcase(suite, barriers);
    return suite;
}
