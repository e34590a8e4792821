/* Pieces, staging and paging, on imagined GPUs. */
#include "schedule/scene.h"
#include "schedule/works.h"

enum { LARGE = 1 << 24, LARGE_BYTES = 4 * LARGE };

/* The device's own, in order. */
static uint32_t nth_on_lane(const struct plan *plan, uint32_t lane, uint32_t nth)
{
    for (uint32_t i = 0; i < plan->instructions.count; i++)
        if (plan->instructions.items[i].lane == lane && nth-- == 0)
            return i;
    return NO_INDEX;
}

static bool overlaps_lane(const struct plan *plan, uint32_t instruction, uint32_t lane)
{
    for (uint32_t nth = 0; nth_on_lane(plan, lane, nth) != NO_INDEX; nth++)
        if (are_concurrent(plan, instruction, nth_on_lane(plan, lane, nth)))
            return true;
    return false;
}

START_TEST(uploads_kernels_and_downloads_overlap)
{
    const double link = 20e9;
    const double uploading = 2.0 * LARGE_BYTES / link;
    struct scene *const scene = scene_new(1);
    if (_i)
        scene->machine.devices[0].memory_bytes = LARGE_BYTES;
    scene_time(scene, add_vector_sum(scene->graph, LARGE), 0, uploading);
    scene_link(scene, 0, link);
    const struct plan *const plan = scene_plan(scene);
    const uint32_t second_piece = nth_on_lane(plan, LANE_COMPUTE, 1);
    ck_assert(overlaps_lane(plan, second_piece, LANE_UPLOAD));
    ck_assert(overlaps_lane(plan, second_piece, LANE_DOWNLOAD));
    /* One after another they would take 2.5 times as long as the uploads. */
    ck_assert_double_lt(scene_predict(scene, plan), 1.5 * uploading);
}
END_TEST

static bool is_always_pinned(const void *, const void *, size_t)
{
    return true;
}

START_TEST(only_unpinned_arrays_of_a_card_are_staged)
{
    struct scene *const scene = scene_new(1);
    add_vector_sum(scene->graph, LARGE);
    const struct plan *plan = scene_plan(scene);
    ck_assert_int_eq(bytes_into(plan, STORE_STAGING, false), INT64_C(3) * LARGE_BYTES);
    size_t pool = 0;
    ARRAY_EACH (const struct store, store, &plan->stores)
        pool += store->kind == STORE_STAGING ? store->bytes : 0;
    ck_assert_uint_lt(pool, LARGE_BYTES);

    plan = plan_with(scene->graph, &scene->machine,
                     (struct compile_options){.is_pinned = is_always_pinned});
    ck_assert_int_eq(bytes_into(plan, STORE_STAGING, false), 0);
    scene->machine.devices[0].uses_host_memory = true;
    ck_assert_int_eq(bytes_into(scene_plan(scene), STORE_STAGING, false), 0);
}
END_TEST

/* The fewest loads that any policy makes do with, for `rounds` passes in the same order. */
static int64_t fewest_loads(int buffers, int slots, int rounds)
{
    return buffers + (int64_t)(rounds - 1) * (buffers - slots);
}

/* Evicting the least recently used would load every buffer each time. */
START_TEST(eviction_is_by_next_use)
{
    enum { BUFFERS = 40, SLOTS = 32, ROUNDS = 6, COOLING = 6, COUNT = MIB / 4 };
    struct scene *const scene = scene_new(1);
    scene->machine.devices[0].memory_bytes = SLOTS * MIB;
    cldag_buffer *buffers[BUFFERS];
    for (int i = 0; i < BUFFERS; i++)
        buffers[i] = imagined_buffer(CLDAG_SHAPE(COUNT));
    for (int i = 0; i < BUFFERS * ROUNDS; i++)
        ADD_KERNEL(scene->graph, CLDAG_RANGE(COUNT),
                   cldag_inout(buffers[i % BUFFERS], nullptr, nullptr));
    const int64_t loads = bytes_into(scene_plan(scene), STORE_WINDOW, false) / MIB;
    ck_assert_int_ge(loads, fewest_loads(BUFFERS, SLOTS, ROUNDS));
    ck_assert_int_le(loads, fewest_loads(BUFFERS, SLOTS - COOLING, ROUNDS));
}
END_TEST

START_TEST(a_loop_beyond_the_largest_allocation_keeps_its_data_on_the_device)
{
    enum { SIDE = 4096, ROW_BYTES = 4 * SIDE };
    struct scene *const scene = scene_new(1);
    scene->machine.devices[0].largest_allocation = 24 * MIB;
    add_stencil_loop(scene->graph, SIDE, 100);
    const struct plan *const plan = scene_plan(scene);
    ck_assert_int_gt(bytes_into(plan, STORE_WINDOW, false), 0);
    ck_assert_int_eq(bytes_into(plan, STORE_SLAB, true), 0);
    /* Only the rows at the windows' borders change hands. */
    ck_assert_int_lt(bytes_into(plan, STORE_WINDOW, true), INT64_C(256) * ROW_BYTES);
}
END_TEST

START_TEST(data_that_fits_only_all_devices_together_is_not_paged)
{
    struct scene *const scene = scene_new(4);
    for (uint32_t i = 0; i < 4; i++)
        scene->machine.devices[i].memory_bytes = 3 * MIB;
    add_stencil_loop(scene->graph, 1024, 100);
    const struct plan *const plan = scene_plan(scene);
    ck_assert_uint_eq(plan->kernel_devices.words[0], 15);
    ARRAY_EACH (const struct store, store, &plan->stores)
        ck_assert(!store->is_paged);
}
END_TEST

START_TEST(a_limit_that_would_take_countless_pieces_is_refused)
{
    struct scene *const scene = scene_new(1);
    struct plan plan;
    scene->machine.devices[0].memory_bytes = 4096;
    add_vector_sum(scene->graph, 1 << 28);
    ck_assert_int_eq(compile(scene->graph, &scene->machine, &(struct compile_options){}, &plan),
                     CLDAG_ERROR_MEMORY);
    ASSERT_ERROR_SAYS("3221225472 bytes");
    ASSERT_ERROR_SAYS("4096");
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("lowering");
    TCase *const tests = tcase_create("lowering");
    tcase_add_loop_test(tests, uploads_kernels_and_downloads_overlap, 0, 2);
    tcase_add_test(tests, only_unpinned_arrays_of_a_card_are_staged);
    tcase_add_test(tests, eviction_is_by_next_use);
    tcase_add_test(tests, a_loop_beyond_the_largest_allocation_keeps_its_data_on_the_device);
    tcase_add_test(tests, data_that_fits_only_all_devices_together_is_not_paged);
    tcase_add_test(tests, a_limit_that_would_take_countless_pieces_is_refused);
    suite_add_tcase(suite, tests);
    return suite;
}
