/* Runs random graphs on real devices, against the serial model, and verifies each plan. A seed
 * picks its set-up too, so CLDAG_TEST_SEED=n CLDAG_TEST_SEEDS=1 repeats a failure. */
#include "api/plans.h"
#include "plan/verify.h"
#include "random/generate.h"
#include "random/model.h"
#include "random/paths.h"
#include "random/player.h"
#include "random/seeds.h"
#include "support/device.h"
#include "support/suite.h"

/* Changes to a real machine's description that send small cases down the paths of large ones. */
enum guise {
    AS_IT_IS = 0,
    SLOW = 1 << 0,
    UNEVEN = 1 << 1,
    NO_SHARING = 1 << 2, /* lanes may not share an allocation */
    OWN_MEMORY = 1 << 3
};

enum {
    ON_ANY = PATH_PITCH | PATH_CALL | PATH_NATIVE | PATH_REORDERED | PATH_MIRROR_VALUE |
             PATH_INDEX | PATH_NESTED_TEST | PATH_MARK,
    ON_MANY = ON_ANY | PATH_LOOP_COPY | PATH_RETURN | PATH_OVERWRITE | PATH_PRIVATES | PATH_SUBTREES
};

static const struct setup {
    const char *link, *split;
    int devices;
    unsigned guise;
    unsigned paths; /* that its seeds must take between them */
} setups[] = {
    {"auto", "auto", 1, AS_IT_IS, PATH_LOOP | PATH_NESTED_LOOP | PATH_HOST_ZEROS | ON_ANY},
    {"auto", "always", 1, OWN_MEMORY, PATH_HELD},
    {"auto", "always", 2, AS_IT_IS, PATH_SPLIT | PATH_OFFSET_SLAB | ON_MANY},
    {"relay", "always", 2, SLOW | OWN_MEMORY, PATH_STRIPS | PATH_RELAY | PATH_PACKING | PATH_HELD},
    {"shared", "auto", 2, SLOW | NO_SHARING, PATH_STRIPS | PATH_SCRATCH},
    {"relay", "auto", 2, AS_IT_IS, PATH_RELAY},
    {"auto", "always", 3, SLOW | UNEVEN, PATH_STRIPS | PATH_NESTED_LOOP},
    {"relay", "always", 3, SLOW | NO_SHARING, PATH_STRIPS | PATH_RELAY | PATH_SCRATCH | ON_MANY},
    {"auto", "auto", 4, SLOW | OWN_MEMORY | NO_SHARING, PATH_SPLIT | PATH_PACKING | PATH_HELD},
    {"shared", "always", 4, UNEVEN | OWN_MEMORY, PATH_SPLIT | PATH_HELD | ON_MANY},
    {"auto", "always", 5, SLOW, PATH_STRIPS | PATH_GRID},
    {"relay", "always", 5, AS_IT_IS, PATH_RELAY | ON_MANY},
};

enum { SETUPS = COUNT_OF(setups), DEFAULT_SEEDS = 20 * SETUPS };

static void disguise(struct machine *machine, unsigned guise)
{
    for (uint32_t i = 0; i < machine->device_count; i++) {
        struct device *const device = &machine->devices[i];
        if (guise & SLOW) {
            device->bytes_per_second = 1e4;
            device->parallel_items = 0;
        }
        if (guise & UNEVEN)
            device->bytes_per_second *= 1 + i * 2 % 3;
        if (guise & NO_SHARING)
            device->lanes_share_allocations = false;
        if (guise & OWN_MEMORY)
            device->uses_host_memory = false;
    }
}

static void check_bytes(int seed, int step, const char *name, const unsigned char *found,
                        const unsigned char *expected, int count)
{
    for (int i = 0; i < count; i++)
        if (found[i] != expected[i])
            ck_abort_msg("seed %d, step %d: %s byte %d is %d, not %d", seed, step, name, i,
                         found[i], expected[i]);
}

static void check_wrapped(const struct player *player, const struct model *model, int step,
                          int buffer)
{
    const int bytes = case_buffer_bytes(&player->script->buffers[buffer]);
    unsigned char *const found = malloc((size_t)bytes);
    ck_assert_int_eq(clEnqueueReadBuffer(player->queue, player->memory[buffer], CL_TRUE, 0,
                                         (size_t)bytes, found, 0, NULL, NULL),
                     CL_SUCCESS);
    check_bytes(player->script->seed, step, "wrapped", found, model->buffers[buffer], bytes);
    free(found);
}

static void check_graph(const struct player *player, const struct model *model, int step, int graph)
{
    const int seed = player->script->seed;
    ck_assert_msg(cldag_wait(player->graphs[graph]) == CLDAG_OK, "seed %d, step %d: %.2000s", seed,
                  step, cldag_last_error());
    for (int i = 0; i < model->node_counts[graph]; i++) {
        if (player->script->nodes[graph][i].kind < CASE_WHILE)
            continue;
        const int found = (int)cldag_node_iterations(player->nodes[graph][i]);
        ck_assert_msg(found == model->iterations[graph][i],
                      "seed %d, step %d: node %d of graph %d made %d iterations, not %d", seed,
                      step, i, graph, found, model->iterations[graph][i]);
    }
}

/* Runs that were started before have ended too. Returns the paths taken. */
static unsigned check_run(const struct player *player, const struct model *model, int step)
{
    const struct random_case *const script = player->script;
    cldag_graph *const graph = player->graphs[script->steps[step].graph];
    const struct machine *const machine = context_machine(graph->handle.context);
    const bool ran =
        cldag_run(graph) == CLDAG_OK && plan_verify(&graph->plans[0]->plan, machine) == CLDAG_OK;
    ck_assert_msg(ran, "seed %d, step %d: %.2000s", script->seed, step, cldag_last_error());
    for (int i = 0; i < CASE_GRAPHS; i++)
        if (player->graphs[i])
            check_graph(player, model, step, i);
    check_bytes(script->seed, step, "host", player->host, model->host, script->host_bytes);
    for (int i = 0; i < script->buffer_count; i++)
        if (player->memory[i])
            check_wrapped(player, model, step, i);
    ck_assert_msg(player->calls == model->calls,
                  "seed %d, step %d: host functions had the wrong order or values", script->seed,
                  step);
    return paths_of(&graph->plans[0]->plan, machine);
}

static unsigned check_seed(cldag_context *context, cldag_program *program, int seed)
{
    static struct random_case script;
    generate_case(seed, &script);
    struct model model = model_open(&script);
    struct player player = player_open(&script, context, program, cldag_device_count(context));
    unsigned paths = 0;
    for (int step = 0; step < script.step_count; step++) {
        model_step(&model, &script.steps[step]);
        player_step(&player, &script.steps[step]);
        seeds_mark(seed);
        if (script.steps[step].kind == STEP_START)
            ASSERT_OK(cldag_start(player.graphs[script.steps[step].graph]));
        if (script.steps[step].kind == STEP_RUN)
            paths |= check_run(&player, &model, step);
    }
    player_close(&player);
    model_close(&model);
    return paths;
}

START_TEST(runs_match_the_serial_model)
{
    /* PoCL would otherwise compile a kernel again for each local size. */
    ck_assert_int_eq(setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0), 0);
    const struct seeds seeds = seeds_chosen(DEFAULT_SEEDS);
    const struct setup *const setup = &setups[(seeds.first + _i) % SETUPS];
    cldag_context *const context = test_context(setup->devices, setup->link, setup->split);
    disguise(&context->runner.driver.machine, setup->guise);
    cldag_program *const program = player_program(context);
    unsigned paths = 0;
    for (int seed = seeds.first + _i; seed < seeds.end; seed += SETUPS)
        paths |= check_seed(context, program, seed);
    ck_assert_msg(!seeds.is_full || !(setup->paths & ~paths), "no seed took the paths %#x",
                  setup->paths & ~paths);
    cldag_context_free(context);
}
END_TEST

START_TEST(the_seeds_meet_every_event_but_a_nan)
{
    static struct random_case script;
    unsigned events = 0;
    for (int seed = 0; seed < DEFAULT_SEEDS; seed++) {
        generate_case(seed, &script);
        events |= model_events(&script);
    }
    ck_assert_uint_eq(events, EVENT_NAN - 1);
}
END_TEST

Suite *test_suite(void)
{
    const struct seeds seeds = seeds_chosen(DEFAULT_SEEDS);
    Suite *const suite = suite_create("random runs");
    TCase *const tests = tcase_create("random runs");
    tcase_add_loop_test(tests, runs_match_the_serial_model, 0,
                        (int)min_i64(seeds.end - seeds.first, SETUPS));
    tcase_add_test(tests, the_seeds_meet_every_event_but_a_nan);
    suite_add_tcase(suite, tests);
    return suite;
}
