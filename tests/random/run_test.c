/* Runs random graphs on real devices, against the serial model, and verifies each plan. A seed
 * picks its set-up too, so CLDAG_TEST_SEED=n CLDAG_TEST_SEEDS=1 repeats a failure. */
#include "api/handles.h"
#include "random/generate.h"
#include "random/judge.h"
#include "random/model.h"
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
    OWN_MEMORY = 1 << 3,
    EXPOSED_SLABS = 1 << 4, /* where the driver allows */
    WIDE = 1 << 5,          /* each launch leaves room for others */
    SMALL_BLOCKS = 1 << 6,
    SMALL_MEMORY = 1 << 7,
    AGAIN = 1 << 8,  /* no change, but each run is made often enough to be planned anew */
    MERGING = 1 << 9 /* always, and on mergeable cases; else never */
};

enum {
    ON_ANY = PATH_PITCH | PATH_CALL | PATH_NATIVE | PATH_REORDERED | PATH_MIRROR_VALUE |
             PATH_INDEX | PATH_NESTED_TEST | PATH_MARK,
    ON_MANY =
        ON_ANY | PATH_LOOP_COPY | PATH_RETURN | PATH_OVERWRITE | PATH_PRIVATES | PATH_SUBTREES,
    STAGING = LOWERED_STAGED | LOWERED_PIPELINED,
    PAGING = LOWERED_PAGED | LOWERED_STREAMED | LOWERED_PAGED_LOOP | LOWERED_HOST_COPY
};

static const struct setup {
    const char *link, *split;
    int devices;
    unsigned guise;
    unsigned paths, lowerings; /* that its seeds must take between them */
} setups[] = {
    {"auto", "auto", 1, AS_IT_IS,
     PATH_LOOP | PATH_NESTED_LOOP | PATH_HOST_ZEROS | PATH_CALL | PATH_MARK, 0},
    {"auto", "always", 1, OWN_MEMORY | SMALL_BLOCKS, PATH_HELD, STAGING},
    {"auto", "always", 2, AS_IT_IS, PATH_SPLIT | PATH_OFFSET_SLAB | ON_MANY, 0},
    {"relay", "always", 2, SLOW | OWN_MEMORY, PATH_STRIPS | PATH_RELAY | PATH_PACKING | PATH_HELD,
     0},
    {"shared", "auto", 2, SLOW | NO_SHARING, PATH_STRIPS | PATH_SCRATCH, 0},
    {"relay", "auto", 2, AGAIN, PATH_RELAY, 0},
    {"auto", "always", 3, SLOW | UNEVEN, PATH_STRIPS | PATH_NESTED_LOOP, 0},
    {"relay", "always", 3, SLOW | NO_SHARING, PATH_STRIPS | PATH_RELAY | PATH_SCRATCH, 0},
    {"auto", "auto", 4, SLOW | OWN_MEMORY | NO_SHARING | SMALL_BLOCKS, PATH_SPLIT | PATH_PACKING,
     LOWERED_STAGED},
    {"shared", "always", 4, UNEVEN | OWN_MEMORY, PATH_SPLIT | PATH_HELD | ON_MANY, 0},
    {"auto", "always", 5, SLOW, PATH_STRIPS | PATH_GRID, 0},
    {"relay", "always", 5, EXPOSED_SLABS, ON_MANY, 0},
    {"auto", "auto", 2, SLOW | WIDE | UNEVEN | AGAIN, PATH_LANES, 0},
    {"auto", "auto", 1, SMALL_MEMORY, 0, PAGING},
    {"relay", "always", 2, EXPOSED_SLABS | SMALL_MEMORY | SMALL_BLOCKS, PATH_SPLIT, PAGING},
    {"relay", "auto", 3, SLOW | OWN_MEMORY | NO_SHARING | SMALL_MEMORY | SMALL_BLOCKS, PATH_RELAY,
     PAGING | LOWERED_STAGED},
};

/* Each merged kernel is a build, so these get few seeds. */
static const struct merging_setup {
    struct setup setup;
    unsigned mergings;
} merging_setups[] = {
    {{"auto", "auto", 1, MERGING, 0, 0},
     EVERY_MERGING & ~(MERGED_FUSED_PART | MERGED_BATCHED_PART)},
    {{"relay", "always", 2, MERGING | EXPOSED_SLABS, 0, 0},
     MERGED_FUSED_PART | MERGED_BATCHED_PART},
};

enum { MERGING_SETUPS = COUNT_OF(merging_setups), MERGING_SEEDS = 10 * MERGING_SETUPS };
enum { SETUPS = COUNT_OF(setups), DEFAULT_SEEDS = 15 * SETUPS, RUNS_AGAIN = 6 };

static void disguise(struct driver *driver, unsigned guise)
{
    struct machine *const machine = &driver->machine;
    machine->merge = guise & MERGING ? MERGE_ALWAYS : MERGE_NEVER;
    for (uint32_t i = 0; i < machine->device_count; i++) {
        struct device *const device = &machine->devices[i];
        if (guise & SLOW) {
            device->bytes_per_second = 1e4;
            device->parallel_items = 0;
            device->gauges[GAUGE_SMALL_COPY] = 0.05;
        }
        if (guise & WIDE) {
            device->compute_units = 4;
            device->parallel_items = 1e5;
        }
        if (guise & UNEVEN)
            device->bytes_per_second *= 1 + i * 2 % 3;
        if (guise & NO_SHARING)
            device->lanes_share_allocations = false;
        if (guise & OWN_MEMORY)
            device->uses_host_memory = false;
        device->exposes_slabs = (guise & EXPOSED_SLABS) && device->kind == CLDAG_DEVICE_CPU &&
                                driver->devices[i].physical.quirks.uses_given_memory;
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

/* Runs that were started before have ended too. */
static void check_results(const struct player *player, const struct model *model, int step)
{
    const struct random_case *const script = player->script;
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
}

static int evictions; /* of slabs, between runs */

/* A bit for each slab that has memory on its device. */
static uint64_t residents_of(const struct player *player)
{
    uint64_t residents = 0;
    for (size_t device = 0; device < player->devices; device++)
        for (int i = 0; i < CASE_BUFFERS; i++) {
            const cldag_buffer *const buffer = player->buffers[i];
            residents = residents << 1 | (buffer && buffer->tenants[device].slab.resident.memory);
        }
    return residents;
}

/* A graph that takes up most of each device's memory. The caller frees it. */
static cldag_graph *make_squatter(cldag_context *context)
{
    static const char host[1 << 18];
    cldag_graph *const graph = cldag_graph_new(context);
    for (size_t i = 0; i < cldag_device_count(context); i++) {
        const struct device *const device = &context_machine(context)->devices[i];
        const int64_t bytes = min_i64((int64_t)device->memory_bytes * 3 / 4,
                                      min_i64((int64_t)device->largest_allocation, sizeof host));
        cldag_buffer *const buffer =
            cldag_buffer_new(context, CLDAG_UINT, CLDAG_SHAPE((size_t)bytes / 4));
        cldag_node_pin(cldag_add_upload(graph, buffer, host), i);
        cldag_buffer_free(buffer);
    }
    return graph;
}

static void squat(const struct player *player, cldag_graph *squatter)
{
    const uint64_t residents = residents_of(player);
    ASSERT_OK(cldag_run(squatter));
    evictions += __builtin_popcountll(residents & ~residents_of(player));
}

/* A graph that does not fit is refused, and changes nothing. The last only downloads, so it fits.
 */
static void check_run(const struct player *player, struct model *model, int step, unsigned guise)
{
    const struct random_case *const script = player->script;
    const cldag_status status = cldag_run(player->graphs[script->steps[step].graph]);
    const bool may_be_refused = (guise & SMALL_MEMORY) && step + 1 < script->step_count;
    ck_assert_msg(status == CLDAG_OK || (status == CLDAG_ERROR_MEMORY && may_be_refused),
                  "seed %d, step %d: %.2000s", script->seed, step, cldag_last_error());
    if (status == CLDAG_OK)
        model_step(model, &script->steps[step]);
    /* More or fewer runs than the script's may make a NaN, whose bits differ between devices. */
    if (!(script->is_tame && (model->events & EVENT_NAN)))
        check_results(player, model, step);
}

static void play_step(struct player *player, struct model *model, int number, unsigned guise)
{
    const struct step *const step = &player->script->steps[number];
    /* The model must know at once whether a run is refused. */
    if (step->kind == STEP_RUN || (step->kind == STEP_START && (guise & SMALL_MEMORY))) {
        for (int runs = guise & AGAIN ? RUNS_AGAIN : 1; runs > 0; runs--)
            check_run(player, model, number, guise);
        return;
    }
    model_step(model, step);
    player_step(player, step);
    if (step->kind == STEP_START)
        ASSERT_OK(cldag_start(player->graphs[step->graph]));
}

/* Measurements would see through a guise, and mislead other programs that use the cache. */
static void forget_costs(struct ledger *ledger)
{
    book_free(&ledger->book);
    *ledger = (struct ledger){.is_read = true, .saved_at = INT64_MAX};
}

static void check_seed(cldag_context *context, cldag_program *program, int seed, unsigned guise)
{
    static struct random_case script;
    generate_case(seed, guise & MERGING, &script);
    if (guise & SMALL_BLOCKS)
        shrink_blocks(&context->runner.driver.machine, &script);
    if (guise & SMALL_MEMORY)
        shrink_memory(&context->runner.driver.machine, &script);
    struct model model = model_open(&script);
    struct player player = player_open(&script, context, program, cldag_device_count(context));
    if (script.is_mergeable) {
        cldag_graph *const tables = player_upload_tables(&player, context);
        ASSERT_OK(cldag_run(tables));
        cldag_graph_free(tables);
    }
    cldag_graph *const squatter = guise & SMALL_MEMORY ? make_squatter(context) : NULL;
    for (int step = 0; step < script.step_count; step++) {
        seeds_mark(seed);
        if (squatter && script.steps[step].kind == STEP_RUN && step % 3 == 0)
            squat(&player, squatter);
        play_step(&player, &model, step, guise);
    }
    cldag_graph_free(squatter);
    player_close(&player);
    model_close(&model);
    forget_costs(&context->ledger);
}

/* Checks every `stride`th seed from `first` on. The caller frees the context. */
static cldag_context *check_seeds(const struct setup *setup, int first, int end, int stride)
{
    /* PoCL would otherwise compile a kernel again for each local size. */
    ck_assert_int_eq(setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0), 0);
    cldag_context *const context = test_context(setup->devices, setup->link, setup->split);
    disguise(&context->runner.driver, setup->guise);
    forget_costs(&context->ledger);
    cldag_program *const program = player_program(context, setup->guise & MERGING);
    for (int seed = first; seed < end; seed += stride)
        check_seed(context, program, seed, setup->guise);
    return context;
}

START_TEST(runs_match_the_serial_model)
{
    const struct seeds seeds = seeds_chosen(DEFAULT_SEEDS);
    const struct setup *const setup = &setups[(seeds.first + _i) % SETUPS];
    cldag_context *const context = check_seeds(setup, seeds.first + _i, seeds.end, SETUPS);
    if (seeds.is_full) {
        const bool is_direct = context_machine(context)->devices[0].exposes_slabs;
        judge_require(setup->paths | (is_direct ? PATH_DIRECT_RELAY : 0), setup->lowerings, 2);
        ck_assert_int_ge(evictions, setup->guise & SMALL_MEMORY ? 15 : 0);
        ck_assert(!(setup->guise & AGAIN) || judge_tally()->repeated_plans >= 10);
    }
    cldag_context_free(context);
}
END_TEST

START_TEST(merged_runs_match_the_serial_model)
{
    const struct seeds seeds = seeds_chosen(MERGING_SEEDS);
    const struct merging_setup *const chosen = &merging_setups[(seeds.first + _i) % MERGING_SETUPS];
    cldag_context_free(check_seeds(&chosen->setup, seeds.first + _i, seeds.end, MERGING_SETUPS));
    if (seeds.is_full)
        judge_require_mergings(chosen->mergings, 1);
}
END_TEST

START_TEST(the_seeds_meet_every_event_but_a_nan)
{
    static struct random_case script;
    unsigned events = 0;
    for (int seed = 0; seed < DEFAULT_SEEDS; seed++) {
        generate_case(seed, false, &script);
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
    TCase *const merged = tcase_create("merged");
    tcase_add_loop_test(merged, merged_runs_match_the_serial_model, 0,
                        (int)min_i64(seeds.end - seeds.first, MERGING_SETUPS));
    suite_add_tcase(suite, merged);
    return suite;
}
