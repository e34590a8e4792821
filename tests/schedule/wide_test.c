/* Plans for imagined machines with more devices than a word has bits. */
#include "plan/verify/verify.h"
#include "schedule/scene.h"
#include "schedule/works.h"

static const uint32_t widths[] = {65, 200, DEVICE_LIMIT};

enum { ROWS_EACH = 256, ITEMS_EACH = 1 << 26, CELL_BYTES = sizeof(float) };

/* Of a later run, which uses every device. */
static const struct plan *verified_plan(const struct scene *scene)
{
    const struct plan *const plan = scene_steady_plan(scene, 0);
    ck_assert_uint_eq(device_set_count(&plan->kernel_devices), scene->machine.device_count);

    ASSERT_OK(plan_verify(plan, &scene->machine));
    return plan;
}

/* Each device takes 10 ms for its part of the node. */
static void make_long(struct scene *scene, const cldag_node *node)
{
    scene_time(scene, node, 0, 10e-3 * scene->machine.device_count);
}

START_TEST(a_stencil_loop_moves_only_halos)
{
    const uint32_t devices = widths[_i];
    const size_t side = (size_t)ROWS_EACH * devices;
    struct scene *const scene = scene_new(devices);
    make_long(scene, add_stencil_loop(scene->graph, side, 500));
    const struct plan *const plan = verified_plan(scene);
    /* A row each way across each cut, for each of the two passes. */
    ck_assert_int_eq(bytes_exchanged(plan, true),
                     (int64_t)side * CELL_BYTES * 2 * (devices - 1) * 2);
    const double efficiency = 1000 * 10e-3 / scene_predict(scene, plan);
    ck_assert_msg(efficiency > 0.9 && efficiency <= 1, "%g on %u devices", efficiency, devices);
}
END_TEST

/* The subtrees of every run but the first of each join travel, and those of each join but the
 * first. */
static int64_t reduction_bytes(uint32_t devices)
{
    return (int64_t)(devices - 1) * REDUCE_SLOTS * CELL_BYTES;
}

START_TEST(a_reduction_moves_only_partial_results_and_its_total)
{
    const uint32_t devices = widths[_i];
    struct scene *const scene = scene_new(devices);
    make_long(scene, add_descent(scene->graph, (size_t)ITEMS_EACH * devices, 20));
    ck_assert_int_eq(bytes_exchanged(verified_plan(scene), true),
                     reduction_bytes(devices) + (int64_t)(devices - 1) * CELL_BYTES);
}
END_TEST

START_TEST(a_while_loop_moves_only_halos_and_partial_results)
{
    const uint32_t devices = widths[_i];
    const size_t side = (size_t)ROWS_EACH * devices;
    struct scene *const scene = scene_new(devices);
    cldag_buffer *const grid = imagined_buffer(CLDAG_SHAPE(side, side));
    cldag_buffer *const change = imagined_buffer(CLDAG_SHAPE(side, side));
    cldag_buffer *const norm = imagined_buffer(CLDAG_SHAPE(1));
    struct graph *const body = imagined_graph();
    const cldag_node *const node =
        ADD_KERNEL(body, CLDAG_RANGE(side, side), cldag_in(grid, "[y-1..y+1][x-1..x+1]"),
                   cldag_overwrite(change, "[y][x]"));
    ADD_KERNEL(body, CLDAG_RANGE(side, side), cldag_in(change, "[y][x]"),
               cldag_out(grid, "[y][x]"));
    add_dot(body, norm, change, change);
    add_while(scene->graph, norm, body, 1000);
    make_long(scene, node);
    ck_assert_int_eq(bytes_exchanged(verified_plan(scene), true),
                     (int64_t)side * CELL_BYTES * 2 * (devices - 1) + reduction_bytes(devices));
}
END_TEST

START_TEST(uploads_downloads_and_pins_reach_the_last_device)
{
    const uint32_t devices = widths[_i];
    struct scene *const scene = scene_new(devices);
    scene->machine.split = SPLIT_ALWAYS;
    const cldag_node *const sum = add_vector_sum(scene->graph, (size_t)1024 * devices);
    const cldag_node *const last =
        pinned(add_update(scene->graph, imagined_buffer(CLDAG_SHAPE(8)), 8), devices - 1);
    const struct plan *const plan = scene_plan(scene);
    ck_assert_double_eq_tol(share_of(plan, sum, devices - 1), 1.0 / devices, 1e-9);
    ck_assert_double_eq(share_of(plan, last, devices - 1), 1);
    ck_assert_int_eq(bytes_into(plan, STORE_SLAB, false), INT64_C(2) * 1024 * devices * CELL_BYTES);
    ck_assert_int_eq(bytes_exchanged(plan, false), 0);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("wide machines");
    const TTest *const all[] = {a_stencil_loop_moves_only_halos,
                                a_reduction_moves_only_partial_results_and_its_total,
                                a_while_loop_moves_only_halos_and_partial_results,
                                uploads_downloads_and_pins_reach_the_last_device};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        TCase *const tests = tcase_create(all[i]->name);
        tcase_add_loop_test(tests, all[i], 0, COUNT_OF(widths));
        suite_add_tcase(suite, tests);
    }
    return suite;
}
