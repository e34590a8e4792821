/* Compiles the random graphs for imagined machines, and verifies the plans without running them. */
#include "api/handles.h"
#include "compile/compile.h"
#include "random/draw.h"
#include "random/generate.h"
#include "random/judge.h"
#include "random/player.h"
#include "random/seeds.h"
#include "random/shrink.h"
#include "support/device.h"
#include "support/suite.h"

#include <math.h>

enum { DEFAULT_SEEDS = 240, MERGING_SEEDS = 240, LARGE_BYTES = 1 << 30, SQUEEZES = 6 };

enum { MOST_ARENAS = 1024 }; /* that would fill a device; a plan that pages has a store for each */

enum { MOST_SQUEEZED = 4 }; /* devices */

/* An imagined machine, and what has been measured on it. */
struct world {
    uint64_t state;
    struct machine machine;
    struct book book;
};

static void imagine_device(uint64_t *state, struct device *device, double rate)
{
    device->kind = one_in(state, 4) ? CLDAG_DEVICE_CPU : CLDAG_DEVICE_GPU;
    device->compute_units = (uint32_t)DRAW_FROM(state, 1, 3, 16, 132);
    device->model = (uint64_t)draw(state, 0, 2);
    device->uses_host_memory = one_in(state, 3);
    device->exposes_slabs = device->uses_host_memory && !one_in(state, 4);
    device->lanes_share_allocations = !one_in(state, 3);
    device->overlaps_only_alike = one_in(state, 3);
    device->memory_bytes = device->largest_allocation = LARGE_BYTES;
    device->window_alignment = (uint32_t)DRAW_FROM(state, 128, 512);
    device_estimate(device, 0);
    device->bytes_per_second = rate;
    /* Only a device that is easily filled gains by splitting, and only one that is not, by lanes.
     */
    if (!one_in(state, 3)) {
        device->parallel_items = 0;
        device->compute_units = (uint32_t)draw(state, 1, 4);
    }
}

/* Neighbours may share a context, and within it, wait lists. */
static void imagine(struct world *world, const struct random_case *script)
{
    uint64_t *const state = &world->state;
    struct machine *const machine = &world->machine;
    machine->split = one_in(state, 2) ? SPLIT_AUTO : SPLIT_ALWAYS;
    /* Parts of many devices are too small to be cut into pieces. */
    const bool is_small = one_in(state, 2);
    const int most = is_small ? 3 : DRAW_FROM(state, 4, 8, 8, 16, OWN_DEVICE_LIMIT);
    const int count = draw(state, is_small ? 1 : 2, most);
    ASSERT_OK(
        machine_resize(machine, (uint32_t)(one_in(state, 40) ? SET_WORD_BITS - 1 + count : count)));
    const int domain_size = DRAW_FROM(state, 1, 2, OWN_DEVICE_LIMIT);
    const double rate = one_in(state, 4) ? 1e12 : DRAW_FROM(state, 1, 1, 1000, 30000) * 1e4;
    const bool is_uneven = one_in(state, 2);
    uint32_t island = 0;
    for (uint32_t i = 0; i < machine->device_count; i++) {
        const bool starts_domain = i == 0 || one_in(state, domain_size);
        machine->domain_count += starts_domain;
        if (starts_domain || one_in(state, 8))
            island = i;
        machine->devices[i] =
            (struct device){.domain = machine->domain_count - 1, .island = island};
        imagine_device(state, &machine->devices[i], rate * (is_uneven ? draw(state, 1, 12) : 1));
    }
    machine_size_host(machine, 16, UINT64_C(1) << 34);
    /* Small blocks on many devices make plans that take the verifier half a minute. */
    if ((is_small || one_in(state, 4)) && machine->device_count <= 16)
        shrink_blocks(machine, script);
    if (one_in(state, is_small ? 2 : 4))
        shrink_memory(machine, script);
}

/* Enters readings of some of the plan's costs, up to 32 times above or below what it assumed. */
static void measure(struct world *world, const struct costs *costs)
{
    const size_t slots = world->machine.device_count * costs_row_size(costs);
    struct measurement *run;
    ASSERT_OK(ALLOCATE(&run, slots));
    for (size_t slot = 0; slot < slots; slot++) {
        if (!one_in(&world->state, 3))
            continue;
        run[slot].seconds = one_in(&world->state, 4) ? 1e-6 : 1;
        run[slot].value = ldexp(costs->values[slot], draw(&world->state, -5, 5));
    }
    costs_record(costs, &world->machine, &world->book, run);
    free(run);
}

/* `user` is the first byte of the host memory that is. */
static bool is_pinned(const void *user, const void *host, size_t)
{
    return host >= user;
}

/* Leaves each device a little less than the plan uses, in all or in one allocation. */
static void tighten(struct machine *machine, const struct plan *plan, bool is_in_all)
{
    uint64_t used[MOST_SQUEEZED] = {};
    ARRAY_EACH (const struct store, store, &plan->stores) {
        if (store_is_on_host(store) || store->kind == STORE_WINDOW)
            continue;
        const uint64_t bytes = plan_store_bytes(plan, store);
        uint64_t *const own = &used[store->device];
        *own = is_in_all ? *own + bytes : (uint64_t)max_i64((int64_t)*own, (int64_t)bytes);
    }
    for (uint32_t i = 0; i < machine->device_count; i++) {
        struct device *const device = &machine->devices[i];
        if (used[i] > SPARE_BYTES)
            *(is_in_all ? &device->memory_bytes : &device->largest_allocation) =
                used[i] - used[i] / 6;
        device->memory_bytes =
            min_size(device->memory_bytes, MOST_ARENAS * device->largest_allocation);
    }
}

/* Plans again and again with less memory, until the graph is refused. */
static void squeeze(struct world *world, const cldag_graph *graph,
                    const struct compile_options *options, const struct plan *loose, int seed)
{
    struct device devices[MOST_SQUEEZED];
    struct machine machine = world->machine;
    machine.devices = memcpy(devices, machine.devices, machine.device_count * sizeof *devices);
    const bool is_in_all = !one_in(&world->state, 4);
    tighten(&machine, loose, is_in_all);
    for (int i = 0; i < SQUEEZES; i++) {
        struct plan plan;
        const cldag_status status = compile(&graph->graph, &machine, options, &plan);
        if (status == CLDAG_ERROR_MEMORY)
            return;
        ck_assert_msg(status == CLDAG_OK, "seed %d: %.2000s", seed, cldag_last_error());
        tighten(&machine, &plan, is_in_all);
        const bool is_lowered = plan.is_lowered;
        plan_free(&plan);
        if (!is_lowered)
            return;
    }
}

/* Leaves the buffers' data where the plan would, for the next one. */
static void check_plan(struct world *world, const struct player *player, const cldag_graph *graph)
{
    const struct machine *const machine = &world->machine;
    const uint32_t lone = (uint32_t)draw(&world->state, 0, (int)machine->device_count - 1);
    const struct compile_options options = {.book = &world->book,
                                            .lone_device = one_in(&world->state, 8) ? lone + 1 : 0,
                                            .is_repeated = one_in(&world->state, 2),
                                            .merges = player->script->is_mergeable,
                                            .is_pinned =
                                                one_in(&world->state, 4) ? is_pinned : nullptr,
                                            .user = player->host + player->script->host_bytes / 2};
    struct plan plan;
    const cldag_status status = compile(&graph->graph, machine, &options, &plan);
    if (status == CLDAG_ERROR_MEMORY && machine->devices[0].largest_allocation < LARGE_BYTES)
        return;
    ck_assert_msg(status == CLDAG_OK, "seed %d: %.2000s", player->script->seed, cldag_last_error());
    if (machine->device_count <= MOST_SQUEEZED && one_in(&world->state, 3))
        squeeze(world, graph, &options, &plan, player->script->seed);
    ARRAY_EACH (const struct plan_buffer, buffer, &plan.buffers)
        ASSERT_OK(region_map_paste(&((struct buffer *)buffer->handle)->layout,
                                   &buffer->layout_after, &buffer->touched));
    if (one_in(&world->state, 3))
        measure(world, &plan.costs);
    plan_free(&plan);
}

static void check_seed(cldag_context *context, cldag_program *program, int seed, bool merges)
{
    static struct random_case script;
    static struct world world;
    generate_case(seed, merges, &script);
    world = (struct world){.state = ~(uint64_t)seed};
    imagine(&world, &script);
    world.machine.merge = merges && seed % 4 > 0 ? MERGE_ALWAYS : MERGE_AUTO;
    struct player player = player_open(&script, context, program,
                                       min_size(world.machine.device_count, OWN_DEVICE_LIMIT));
    for (const struct step *step = script.steps; step < script.steps + script.step_count; step++) {
        player_step(&player, step);
        seeds_mark(seed);
        if (step->kind == STEP_START || step->kind == STEP_RUN)
            check_plan(&world, &player, player.graphs[step->graph]);
    }
    player_close(&player);
    book_free(&world.book);
    machine_free(&world.machine);
}

START_TEST(plans_pass_the_verifier)
{
    /* The real context only describes the kernels and accepts the pins. */
    cldag_context *const context = test_context(OWN_DEVICE_LIMIT, "auto", "auto");
    cldag_program *const program = player_program(context, false);
    const struct seeds seeds = seeds_chosen(DEFAULT_SEEDS);
    for (int seed = seeds.first; seed < seeds.end; seed++)
        check_seed(context, program, seed, false);
    judge_report(seeds.end - seeds.first, 0);
    if (seeds.is_full)
        judge_require(EVERY_PATH, EVERY_LOWERING, 10);
    cldag_context_free(context);
}
END_TEST

START_TEST(merged_plans_pass_the_verifier)
{
    cldag_context *const context = test_context(OWN_DEVICE_LIMIT, "auto", "auto");
    cldag_program *const program = player_program(context, true);
    const struct seeds seeds = seeds_chosen(MERGING_SEEDS);
    for (int seed = seeds.first; seed < seeds.end; seed++)
        check_seed(context, program, seed, true);
    judge_report(seeds.end - seeds.first, 0);
    if (seeds.is_full)
        judge_require_mergings(EVERY_MERGING, 5);
    cldag_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("imagined machines");
    TCase *const tests = tcase_create("imagined machines");
    tcase_add_test(tests, plans_pass_the_verifier);
    suite_add_tcase(suite, tests);
    TCase *const merged = tcase_create("merged");
    tcase_add_test(merged, merged_plans_pass_the_verifier);
    suite_add_tcase(suite, merged);
    return suite;
}
