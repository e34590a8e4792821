/* Runs random graphs under the strict layer, against the serial model, and verifies each plan. A
 * seed picks its set-up too, so CLDAG_TEST_SEED=n CLDAG_TEST_SEEDS=1 repeats a failure. */
#include "api/handles.h"
#include "random/judge.h"
#include "random/match.h"
#include "random/seeds.h"
#include "support/suite.h"
#include "support/vendors.h"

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
     EVERY_MERGING & ~(MERGED_FUSED_PART | MERGED_BATCHED_PART | MERGED_WITH_BARRIERS)},
    {{"relay", "always", 2, MERGING | EXPOSED_SLABS, 0, 0},
     MERGED_FUSED_PART | MERGED_BATCHED_PART},
};

enum { MERGING_SETUPS = COUNT_OF(merging_setups), MERGING_SEEDS = 15 * MERGING_SETUPS };
enum { SETUPS = COUNT_OF(setups), CRAMPED_SEEDS = 6 };

/* Oclgrind is an interpreter, so these get few seeds too. */
static const struct setup vendor_setups[] = {
    {"auto", "always", 0, VENDORS, PATH_SPLIT | PATH_RELAY, 0},
    {"auto", "auto", 0, VENDORS | SLOW | SMALL_BLOCKS, PATH_SPLIT | PATH_RELAY, 0},
    /* Oclgrind is then taken for a GPU, so it gets steps with barriers between. */
    {"auto", "always", 0, VENDORS | MERGING, PATH_SPLIT, 0}};

enum { VENDOR_SETUPS = COUNT_OF(vendor_setups), VENDOR_SEEDS = 2 * VENDOR_SETUPS };

static cldag_context *open_setup(const struct setup *setup)
{
    return guise_open(setup->devices, setup->link, setup->split, setup->guise);
}

/* Checks every `stride`th seed from `first` on, and frees the context. */
static void check_seeds(cldag_context *context, unsigned guise, int first, int end, int stride)
{
    const int cases = match_seeds(context, guise, first, end, stride);
    guise_close(context);
    judge_report(cases, match_tally()->runs);
}

START_TEST(runs_match_the_serial_model)
{
    const struct seeds seeds = seeds_chosen(USUAL_SEEDS);
    const struct setup *const setup = &setups[(seeds.first + _i) % SETUPS];
    cldag_context *const context = open_setup(setup);
    const bool is_direct = context_machine(context)->devices[0].exposes_slabs;
    check_seeds(context, setup->guise, seeds.first + _i, seeds.end, SETUPS);
    if (seeds.is_full) {
        judge_require(setup->paths | (is_direct ? PATH_DIRECT_RELAY : 0), setup->lowerings, 2);
        ck_assert_int_ge(match_tally()->evictions, setup->guise & SMALL_MEMORY ? 15 : 0);
        ck_assert(!(setup->guise & AGAIN) || judge_tally()->repeated_plans >= 10);
    }
}
END_TEST

START_TEST(merged_runs_match_the_serial_model)
{
    const struct seeds seeds = seeds_chosen(MERGING_SEEDS);
    const struct merging_setup *const chosen = &merging_setups[(seeds.first + _i) % MERGING_SETUPS];
    check_seeds(open_setup(&chosen->setup), chosen->setup.guise, seeds.first + _i, seeds.end,
                MERGING_SETUPS);
    if (seeds.is_full)
        judge_require_mergings(chosen->mergings, 1);
}
END_TEST

START_TEST(merged_runs_in_little_memory_match_the_serial_model)
{
    const struct seeds seeds = seeds_chosen(CRAMPED_SEEDS);
    const unsigned guise = MERGING | SMALL_MEMORY;
    check_seeds(guise_open(1, "auto", "auto", guise), guise, seeds.first, seeds.end, 1);
    if (seeds.is_full) {
        judge_require(0, LOWERED_PAGED, 1);
        judge_require_mergings(MERGED_FUSED, 1);
    }
}
END_TEST

START_TEST(runs_across_vendors_match_the_serial_model)
{
    const struct seeds seeds = seeds_chosen(VENDOR_SEEDS);
    const struct setup *const setup = &vendor_setups[(seeds.first + _i) % VENDOR_SETUPS];
    vendors_choose();
    cldag_context *const context = open_setup(setup);
    vendors_assert_mixed(context);
    check_seeds(context, setup->guise, seeds.first + _i, seeds.end, VENDOR_SETUPS);
    vendors_assert_no_reports();
    if (seeds.is_full) {
        judge_require(setup->paths, setup->lowerings, 1);
        judge_require_mergings(setup->guise & MERGING ? MERGED_WITH_BARRIERS : 0, 1);
    }
}
END_TEST

Suite *test_suite(void)
{
    const struct seeds seeds = seeds_chosen(USUAL_SEEDS);
    Suite *const suite = suite_create("random runs");
    TCase *const tests = tcase_create("random runs");
    tcase_add_loop_test(tests, runs_match_the_serial_model, 0,
                        (int)min_i64(seeds.end - seeds.first, SETUPS));
    suite_add_tcase(suite, tests);
    TCase *const merged = tcase_create("merged");
    tcase_add_loop_test(merged, merged_runs_match_the_serial_model, 0,
                        (int)min_i64(seeds.end - seeds.first, MERGING_SETUPS));
    tcase_add_test(merged, merged_runs_in_little_memory_match_the_serial_model);
    suite_add_tcase(suite, merged);
    TCase *const vendors = vendors_case();
    tcase_add_loop_test(vendors, runs_across_vendors_match_the_serial_model, 0,
                        (int)min_i64(seeds.end - seeds.first, VENDOR_SETUPS));
    suite_add_tcase(suite, vendors);
    return suite;
}
