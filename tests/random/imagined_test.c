/* Compiles the random graphs for imagined machines, and verifies the plans without running them. */
#include "api/handles.h"
#include "compile/compile.h"
#include "plan/verify.h"
#include "random/draw.h"
#include "random/generate.h"
#include "random/paths.h"
#include "random/player.h"
#include "random/seeds.h"
#include "support/device.h"
#include "support/suite.h"

enum { DEFAULT_SEEDS = 240 };

/* Neighbours may share a context, and within it, wait lists. */
static void imagine(int seed, struct machine *machine)
{
    uint64_t state = ~(uint64_t)seed;
    *machine = (struct machine){.split = one_in(&state, 3) ? SPLIT_AUTO : SPLIT_ALWAYS};
    machine->device_count = (uint32_t)draw(&state, 2, DRAW_FROM(&state, 4, 8, 8, 16, DEVICE_LIMIT));
    if (one_in(&state, 40))
        machine->device_count = DEVICE_LIMIT;
    const int domain_size = DRAW_FROM(&state, 1, 2, DEVICE_LIMIT);
    const double rate = one_in(&state, 4) ? 1e12 : 1e4;
    const bool is_uneven = one_in(&state, 2);
    uint32_t island = 0;
    for (uint32_t i = 0; i < machine->device_count; i++) {
        const bool starts_domain = i == 0 || one_in(&state, domain_size);
        machine->domain_count += starts_domain;
        if (starts_domain || one_in(&state, 8))
            island = i;
        struct device *const device = &machine->devices[i];
        *device = (struct device){.kind = CLDAG_DEVICE_GPU,
                                  .compute_units = 16,
                                  .domain = machine->domain_count - 1,
                                  .island = island,
                                  .memory_bytes = UINT64_C(1) << 32,
                                  .largest_allocation = UINT64_C(1) << 30,
                                  .link_bytes_per_second = 1e10,
                                  .launch_seconds = 4e-6};
        device->uses_host_memory = one_in(&state, 4);
        device->lanes_share_allocations = !one_in(&state, 3);
        device->bytes_per_second = rate * (is_uneven ? draw(&state, 1, 12) : 1);
    }
}

/* Leaves the buffers' data where the plan would, for the next one. Returns the paths taken. */
static unsigned check_plan(const cldag_graph *graph, const struct machine *machine, int seed)
{
    struct plan plan;
    const bool is_sound = compile(&graph->graph, machine, &plan) == CLDAG_OK &&
                          plan_verify(&plan, machine) == CLDAG_OK;
    ck_assert_msg(is_sound, "seed %d: %.2000s", seed, cldag_last_error());
    ARRAY_EACH (const struct plan_buffer, buffer, &plan.buffers)
        ASSERT_OK(region_map_paste(&((struct buffer *)buffer->handle)->layout,
                                   &buffer->layout_after, &buffer->touched));
    const unsigned paths = paths_of(&plan, machine);
    plan_free(&plan);
    return paths;
}

static unsigned check_seed(cldag_context *context, cldag_program *program, int seed)
{
    static struct random_case script;
    static struct machine machine;
    generate_case(seed, &script);
    imagine(seed, &machine);
    struct player player = player_open(&script, context, program, machine.device_count);
    unsigned paths = 0;
    for (const struct step *step = script.steps; step < script.steps + script.step_count; step++) {
        player_step(&player, step);
        seeds_mark(seed);
        if (step->kind == STEP_START || step->kind == STEP_RUN)
            paths |= check_plan(player.graphs[step->graph], &machine, seed);
    }
    player_close(&player);
    return paths;
}

START_TEST(plans_pass_the_verifier)
{
    /* The real context only describes the kernels and accepts the pins. */
    cldag_context *const context = test_context(DEVICE_LIMIT, "auto", "auto");
    cldag_program *const program = player_program(context);
    const struct seeds seeds = seeds_chosen(DEFAULT_SEEDS);
    unsigned paths = 0;
    for (int seed = seeds.first; seed < seeds.end; seed++)
        paths |= check_seed(context, program, seed);
    ck_assert_msg(!seeds.is_full || paths == EVERY_PATH, "no seed took the paths %#x",
                  EVERY_PATH & ~paths);
    cldag_context_free(context);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("imagined machines");
    TCase *const tests = tcase_create("imagined machines");
    tcase_add_test(tests, plans_pass_the_verifier);
    suite_add_tcase(suite, tests);
    return suite;
}
