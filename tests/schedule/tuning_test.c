/* When a graph is planned again, by made-up run times. */
#include "api/tuning.h"
#include "schedule/scene.h"
#include "schedule/works.h"
#include "support/random.h"

enum { COUNT = 1 << 24, RUNS = 400 };
static constexpr double KERNEL_SECONDS = 20e-3;

/* A graph of one large kernel on two unlike devices, treated as api/plans.c would. */
struct subject {
    struct scene *scene;
    const cldag_node *node;
    struct ledger ledger;
    struct tuning tuning;
    const struct plan *plan;
    int changes;
};

static void make_plan(struct subject *s)
{
    s->plan = plan_with(s->scene->graph, &s->scene->machine,
                        (struct compile_options){.book = &s->ledger.book,
                                                 .cost_values = s->tuning.cost_values,
                                                 .lone_device = s->tuning.lone_device});
}

static void enter_kernel_time(struct subject *s, uint32_t device, double seconds)
{
    for (int is_part = 0; is_part <= 1; is_part++)
        enter_slot(&s->plan->costs, &s->scene->machine, &s->ledger.book,
                   class_slot(&s->plan->costs, device, 0, is_part),
                   (struct measurement){seconds / COUNT, seconds});
}

static struct subject *subject_new(void)
{
    static struct subject s;
    tuning_clear(&s.tuning);
    book_free(&s.ledger.book);
    s = (struct subject){};
    ck_assert_int_eq(setenv("CLDAG_CACHE", "0", 1), 0);
    s.scene = scene_new(2);
    scene_tell_apart(s.scene);
    s.node = add_update(s.scene->graph, imagined_buffer(CLDAG_SHAPE(COUNT)), COUNT);
    make_plan(&s);
    enter_kernel_time(&s, 0, KERNEL_SECONDS);
    enter_kernel_time(&s, 1, KERNEL_SECONDS);
    make_plan(&s);
    ASSERT_OK(tuning_begin(&s.tuning, s.plan, &s.scene->machine));
    return &s;
}

/* What the world is like during one run. */
struct world {
    double slowness[2];
    double split_seconds; /* that a split run loses, unknown to the model */
};

static void run_once(struct subject *s, struct world world)
{
    bool has_changed;
    ASSERT_OK(
        tuning_review(&s->tuning, s->plan, &s->scene->machine, &s->ledger.book, &has_changed));
    s->changes += has_changed;
    if (has_changed)
        make_plan(s);
    const bool is_timed = tuning_wants_timing(&s->tuning, &s->ledger);
    struct run_outcome outcome = {};
    DEVICE_SET_EACH (device, &s->plan->kernel_devices) {
        const double whole = KERNEL_SECONDS * world.slowness[device];
        const double own = whole * share_of(s->plan, s->node, device);
        outcome.seconds = own > outcome.seconds ? own : outcome.seconds;
        outcome.timed_commands += is_timed;
        if (is_timed)
            enter_kernel_time(s, device, whole);
    }
    outcome.seconds += s->plan->kernel_devices.words[0] == 3 ? world.split_seconds : 0;
    outcome.typical_seconds = outcome.seconds;
    tuning_record(&s->tuning, &s->scene->machine, &s->ledger, &outcome);
}

static void run_often(struct subject *s, int runs, struct world world)
{
    for (int i = 0; i < runs; i++)
        run_once(s, world);
}

START_TEST(a_plan_that_holds_is_kept_and_seldom_timed)
{
    struct subject *const s = subject_new();
    run_often(s, RUNS, (struct world){{1, 1}, 0});
    ck_assert_int_eq(s->changes, 0);
    ck_assert_uint_le(s->ledger.timed_commands, 20);
}
END_TEST

START_TEST(drifting_costs_bring_a_new_plan)
{
    struct subject *const s = subject_new();
    run_often(s, 10, (struct world){{1, 3}, 0});
    ck_assert_double_eq_tol(share_of(s->plan, s->node, 0), 0.75, 0.01);
}
END_TEST

START_TEST(costs_that_change_late_are_followed)
{
    struct subject *const s = subject_new();
    run_often(s, RUNS, (struct world){{1, 1}, 0});
    run_often(s, 20, (struct world){{1, 3}, 0});
    ck_assert_double_eq_tol(share_of(s->plan, s->node, 0), 0.75, 0.01);
}
END_TEST

START_TEST(one_device_wins_if_it_is_measured_quicker)
{
    struct subject *const s = subject_new();
    const struct world world = {{1.2, 1}, KERNEL_SECONDS};
    run_often(s, 30, world);
    ck_assert_uint_eq(s->plan->kernel_devices.words[0], 2);
    const int changes = s->changes;
    run_often(s, RUNS, world);
    /* The split gets two more trials, and loses them. */
    ck_assert_int_eq(s->changes, changes + 4);
    ck_assert_uint_eq(s->plan->kernel_devices.words[0], 2);
}
END_TEST

START_TEST(a_split_that_lost_to_passing_load_comes_back)
{
    struct subject *const s = subject_new();
    run_often(s, 30, (struct world){{1, 1}, KERNEL_SECONDS});
    ck_assert_uint_ne(s->plan->kernel_devices.words[0], 3);
    run_often(s, 100, (struct world){{1, 1}, 0});
    ck_assert_uint_eq(s->plan->kernel_devices.words[0], 3);
}
END_TEST

START_TEST(a_trial_that_is_lost_ends)
{
    struct subject *const s = subject_new();
    run_often(s, 30, (struct world){{1, 1}, 0.4 * KERNEL_SECONDS});
    ck_assert_int_gt(s->changes, 0);
    ck_assert_uint_eq(s->plan->kernel_devices.words[0], 3);
}
END_TEST

START_TEST(noise_settles)
{
    struct subject *const s = subject_new();
    uint64_t state = (uint64_t)_i;
    for (int i = 0; i < 10 * RUNS; i++) {
        struct world world = {.split_seconds = KERNEL_SECONDS / 2};
        for (int device = 0; device < 2; device++)
            world.slowness[device] = random_between(&state, 85, 115) / 100.0;
        run_once(s, world);
    }
    /* Each new trial of the split, after 64, 256 and 1,024 runs, may add a few. */
    ck_assert_int_le(s->changes, 24);
}
END_TEST

/* Each new plan is timed at once, so without a bar that follows the noise they would come in a row.
 */
START_TEST(strong_noise_brings_few_plans_in_a_row)
{
    enum { SEEDS = 8 };
    int changes = 0;
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        struct subject *const s = subject_new();
        uint64_t state = seed;
        for (int i = 0; i < 15; i++) {
            struct world world = {};
            for (int device = 0; device < 2; device++)
                world.slowness[device] = random_between(&state, 60, 140) / 100.0;
            run_once(s, world);
        }
        changes += s->changes;
    }
    ck_assert_int_le(changes, 5L * SEEDS);
}
END_TEST

START_TEST(alternating_costs_settle)
{
    struct subject *const s = subject_new();
    const int period = 1 << 2 * _i;
    for (int i = 0; i < 10 * RUNS; i++)
        run_once(s, i / period % 2 ? (struct world){{1, 2}, 0} : (struct world){{2, 1}, 0});
    ck_assert_int_le(s->changes, 24);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("tuning");
    TCase *const tests = tcase_create("tuning");
    tcase_add_test(tests, a_plan_that_holds_is_kept_and_seldom_timed);
    tcase_add_test(tests, drifting_costs_bring_a_new_plan);
    tcase_add_test(tests, costs_that_change_late_are_followed);
    tcase_add_test(tests, one_device_wins_if_it_is_measured_quicker);
    tcase_add_test(tests, a_trial_that_is_lost_ends);
    tcase_add_test(tests, a_split_that_lost_to_passing_load_comes_back);
    tcase_add_loop_test(tests, noise_settles, 0, 4);
    tcase_add_test(tests, strong_noise_brings_few_plans_in_a_row);
    tcase_add_loop_test(tests, alternating_costs_settle, 0, 4);
    suite_add_tcase(suite, tests);
    return suite;
}
