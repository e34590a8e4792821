/* Runs random graphs on several ranks, under the strict layer. Every rank has the serial model. */
#include "api/handles.h"
#include "mpi/world.h"
#include "random/match.h"
#include "random/seeds.h"
#include "support/suite.h"

static const struct setup {
    const char *split;
    int devices_each;
    unsigned guise;
} setups[] = {{"always", 1, AS_IT_IS},
              {"always", 1, SLOW | OWN_MEMORY | NO_SHARING | SMALL_BLOCKS},
              {"auto", 1, SLOW | UNEVEN | AGAIN},
              {"always", 2, SLOW | UNEVEN},
              {"always", 1, SMALL_MEMORY | SMALL_BLOCKS},
              {"always", 1, MERGING}};

/* Each merged kernel is a build, so that set-up gets a quarter of its seeds. */
enum { SETUPS = COUNT_OF(setups), SEEDS = 4 * SETUPS, MERGING_STRIDE = 4 * SETUPS };

START_TEST(every_rank_matches_the_serial_model)
{
    const struct seeds seeds = seeds_chosen(SEEDS);
    const struct setup *const setup = &setups[(seeds.first + _i) % SETUPS];
    const unsigned guise = setup->guise | RANKS;
    const int stride = guise & MERGING ? MERGING_STRIDE : SETUPS;
    const int runs_before = match_tally()->runs;
    guise_prepare();
    cldag_context *const context = world_context(setup->devices_each, setup->split);
    ck_assert(layer_is_loaded());
    guise_apply(context, guise);
    guise_forget_costs(context);
    const int cases = match_seeds(context, guise, seeds.first + _i, seeds.end, stride);
    guise_close(context);
    ck_assert_int_ge(match_tally()->runs - runs_before, cases);
    if (own_rank() == 0)
        seeds_report(cases, 0, 0, match_tally()->runs - runs_before);
}
END_TEST

Suite *test_suite(void)
{
    const struct seeds seeds = seeds_chosen(SEEDS);
    Suite *const suite = suite_create("random runs among ranks");
    TCase *const tests = tcase_create("random runs");
    tcase_add_loop_test(tests, every_rank_matches_the_serial_model, 0,
                        (int)min_i64(seeds.end - seeds.first, SETUPS));
    suite_add_tcase(suite, tests);
    return suite;
}
