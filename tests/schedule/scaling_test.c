/* Predicted times of whole graphs, on 2 to 64 imagined GPUs. */
#include "schedule/scene.h"
#include "schedule/works.h"
#include "support/random.h"

#include <math.h>

START_TEST(a_large_stencil_loop_scales)
{
    const uint32_t devices = 1U << _i;
    struct scene *const scene = scene_new(devices);
    scene_time(scene, add_stencil_loop(scene->graph, 65536, 500), 0, 16e-3);
    const double efficiency =
        1000 * 16e-3 / devices / scene_predict(scene, scene_steady_plan(scene, 0));
    ck_assert_msg(efficiency > 0.9 && efficiency <= 1, "%g on %u devices", efficiency, devices);
}
END_TEST

START_TEST(a_tiled_cholesky_comes_near_its_bound)
{
    enum { TILES = 20 };
    const uint32_t devices = 1U << _i;
    const double step = 2e-3;
    struct scene *const scene = scene_new(devices);
    scene_time(scene, add_cholesky(scene->graph, TILES, 512), 0, step);
    const double bound = step * fmax((double)scene->graph->nodes.count / devices, 3 * TILES - 2);
    const double ratio = scene_predict(scene, scene_steady_plan(scene, 0)) / bound;
    ck_assert_msg(ratio >= 1 && ratio < 1.3, "%g times the bound on %u devices", ratio, devices);
}
END_TEST

enum { VECTOR_SUM, STENCIL, CHAINS, CHOLESKY, ALTERNATING, DESCENT, WORKS };

static cldag_node *add_work(struct graph *graph, int work, size_t side)
{
    switch (work) {
    case VECTOR_SUM:
        return add_vector_sum(graph, side * side);
    case STENCIL:
        return add_stencil_loop(graph, side, 50);
    case CHAINS:
        return add_chains(graph, 3, 4, side * side);
    case CHOLESKY:
        return add_cholesky(graph, 5, side / 4);
    case ALTERNATING:
        return add_alternating_passes(graph, side, 20);
    default:
        return add_descent(graph, side * side, 20);
    }
}

/* Device 0 is slower by `handicap`, so that the best is not simply the first. */
static void assert_no_loss(int work, uint32_t devices, size_t side, double item_seconds,
                           double handicap)
{
    struct scene *const scene = scene_new(devices);
    const cldag_node *const node = add_work(scene->graph, work, side);
    const double seconds = item_seconds * (double)(side * side);
    scene->machine.devices[0].model = handicap > 1;
    scene_time(scene, node, 1, seconds);
    scene_time(scene, node, 0, seconds * handicap);
    const double alone = scene_predict(scene, scene_steady_plan(scene, 1 + 1));
    const double together = scene_predict(scene, scene_steady_plan(scene, 0));
    /* Placement does not see that the large tiles of different tasks queue for one link. */
    const double margin = work == CHOLESKY ? 1.1 : 1.03;
    if (together > fmax(alone * margin, alone + 20e-6))
        ck_abort_msg("side %zu, %g s an item, %u devices, handicap %g: %g s, but %g alone", side,
                     item_seconds, devices, handicap, together, alone);
}

START_TEST(no_graph_is_slower_than_on_its_best_device)
{
    static const uint32_t counts[] = {2, 3, 8, 64};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        for (size_t side = 32; side <= 8192; side *= 2) {
            assert_no_loss(_i, counts[i], side, 4e-12, 1);
            assert_no_loss(_i, counts[i], side, 1e-10, 1);
            assert_no_loss(_i, counts[i], side, 2e-11, 5);
        }
    }
}
END_TEST

/* One graph's launches end at once, as they may with some scalar or data, and only sometimes last
 * long enough on a device to be timed. */
START_TEST(a_kernel_whose_time_varies_between_graphs_keeps_even_shares)
{
    enum { DEVICES = 4, COUNT = 1 << 26 };
    struct scene *const scene = scene_new(DEVICES);
    const cldag_node *const node =
        add_update(scene->graph, imagined_buffer(CLDAG_SHAPE(COUNT)), COUNT);
    const struct costs costs = scene_plan(scene)->costs;
    struct costs idle = costs;
    idle.shape += 2;
    struct measurement *run;
    ASSERT_OK(ALLOCATE(&run, DEVICES * costs_row_size(&costs)));
    for (int i = 0; i < 2 * READINGS_KEPT + 1; i++) {
        for (uint32_t device = 0; device < DEVICES; device++) {
            const double seconds = i % 2 ? 0.1 : device == 1 ? 54e-6 : 49e-6;
            run[class_slot(&costs, device, 0, true)] =
                (struct measurement){seconds * DEVICES / COUNT, seconds};
        }
        costs_record(i % 2 ? &costs : &idle, &scene->machine, &scene->book, run);
    }
    free(run);
    const struct plan *const plan = scene_steady_plan(scene, 0);
    for (uint32_t device = 0; device < DEVICES; device++)
        ck_assert_double_eq_tol(share_of(plan, node, device), 1.0 / DEVICES, 0.01);
    ck_assert_double_eq_tol(scene_predict(scene, plan), 0.1, 0.01);
}
END_TEST

/* Device 1 is twice as slow in every run, or in only two of three. */
START_TEST(only_a_lasting_difference_between_like_devices_changes_their_shares)
{
    enum { COUNT = 1 << 26 };
    struct scene *const scene = scene_new(2);
    const cldag_node *const node =
        add_update(scene->graph, imagined_buffer(CLDAG_SHAPE(COUNT)), COUNT);
    const struct costs costs = scene_plan(scene)->costs;
    struct measurement *run;
    ASSERT_OK(ALLOCATE(&run, 2 * costs_row_size(&costs)));
    for (int i = 0; i < 3; i++) {
        const double seconds = _i || i > 0 ? 2 : 1;
        run[class_slot(&costs, 0, 0, true)] = (struct measurement){1.0 / COUNT, 1};
        run[class_slot(&costs, 1, 0, true)] = (struct measurement){seconds / COUNT, seconds};
        costs_record(&costs, &scene->machine, &scene->book, run);
    }
    free(run);
    ck_assert_double_eq_tol(share_of(scene_steady_plan(scene, 0), node, 0), _i ? 2.0 / 3 : 0.5,
                            0.01);
}
END_TEST

/* Stored costs may hold anything that the book takes, and a slot may be at either end. */
START_TEST(absurd_costs_still_give_a_right_plan)
{
    for (uint64_t seed = 0; seed < 12; seed++) {
        struct scene *const scene = scene_new(3);
        scene_tell_apart(scene);
        add_work(scene->graph, _i, 512);
        const struct costs *const costs = &scene_plan(scene)->costs;
        uint64_t state = seed;
        for (size_t slot = 0; slot < 3 * costs_row_size(costs); slot++)
            if (random_between(&state, 0, 2) > 0)
                enter_slot(costs, &scene->machine, &scene->book, slot,
                           (struct measurement){random_between(&state, 0, 1) ? 9e29 : 2e-30, 1});
        const double seconds = scene_predict(scene, scene_plan(scene));
        ck_assert_msg(seconds > 0 && isfinite(seconds), "seed %d gives %g", (int)seed, seconds);
    }
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("scaling");
    TCase *const tests = tcase_create("scaling");
    tcase_add_loop_test(tests, a_large_stencil_loop_scales, 1, 7);
    tcase_add_loop_test(tests, a_tiled_cholesky_comes_near_its_bound, 1, 7);
    tcase_add_loop_test(tests, no_graph_is_slower_than_on_its_best_device, 0, WORKS);
    tcase_add_test(tests, a_kernel_whose_time_varies_between_graphs_keeps_even_shares);
    tcase_add_loop_test(tests, only_a_lasting_difference_between_like_devices_changes_their_shares,
                        0, 2);
    tcase_add_loop_test(tests, absurd_costs_still_give_a_right_plan, 0, WORKS);
    suite_add_tcase(suite, tests);
    return suite;
}
