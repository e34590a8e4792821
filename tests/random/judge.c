#include "random/judge.h"

#include "compile/compile.h"
#include "plan/verify/verify.h"
#include "random/seeds.h"

#include <check.h>

typedef cldag_status compile_function(const struct graph *graph, const struct machine *machine,
                                      const struct compile_options *options, struct plan *plan);
compile_function real_compile __asm__("__real_compile");
compile_function judged_compile __asm__("__wrap_compile");

static struct tally tally;

static cldag_status judge_both(const struct plan *plain, const struct plan *lowered,
                               const struct machine *machine)
{
    TRY(plan_verify(plain, machine));
    TRY(plan_verify_lowered(plain, lowered, machine));
    tally.paths |= paths_of(plain, machine);
    const unsigned lowerings = lowerings_of(plain, lowered);
    for (int i = 0; i < LOWERINGS; i++)
        tally.lowerings[i] += (int)(lowerings >> i & 1);
    return CLDAG_OK;
}

static cldag_status compile_unmerged(const struct graph *graph, const struct machine *machine,
                                     const struct compile_options *options, struct plan *plan)
{
    cldag_status status = real_compile(graph, machine, options, plan);
    tally.plans++;
    tally.refusals += status == CLDAG_ERROR_MEMORY;
    tally.repeated_plans += options->is_repeated;
    TRY(status);
    struct compile_options plain_options = *options;
    plain_options.stays_plain = true;
    struct plan plain;
    status = real_compile(graph, machine, &plain_options, &plain);
    if (status == CLDAG_OK) {
        status = judge_both(&plain, plan, machine);
        plan_free(&plain);
    }
    if (status != CLDAG_OK)
        plan_free(plan);
    return status;
}

static cldag_status judge_merged(const struct plan *unmerged, const struct plan *merged,
                                 const struct machine *machine)
{
    const unsigned mergings = mergings_of(merged);
    for (int i = 0; i < MERGINGS; i++)
        tally.mergings[i] += (int)(mergings >> i & 1);
    return plan_verify_merged(unmerged, merged, machine);
}

cldag_status judged_compile(const struct graph *graph, const struct machine *machine,
                            const struct compile_options *options, struct plan *plan)
{
    if (!options->merges)
        return compile_unmerged(graph, machine, options, plan);
    struct compile_options unmerged_options = *options;
    unmerged_options.stays_unmerged = true;
    struct plan unmerged;
    TRY(compile_unmerged(graph, machine, &unmerged_options, &unmerged));
    cldag_status status = real_compile(graph, machine, options, plan);
    if (status == CLDAG_OK) {
        status = judge_merged(&unmerged, plan, machine);
        if (status != CLDAG_OK)
            plan_free(plan);
    }
    plan_free(&unmerged);
    return status;
}

const struct tally *judge_tally(void)
{
    return &tally;
}

void judge_report(int cases, int runs)
{
    seeds_report(cases, tally.plans - tally.refusals, tally.refusals, runs);
}

void judge_require(unsigned paths, unsigned lowerings, int least)
{
    ck_assert_msg(!(paths & ~tally.paths), "no seed took the paths %#x", paths & ~tally.paths);
    for (int i = 0; i < LOWERINGS; i++)
        ck_assert_msg(!(lowerings >> i & 1) || tally.lowerings[i] >= least,
                      "only %d plans took the lowering %#x", tally.lowerings[i], 1U << i);
    ck_assert_msg(tally.refusals <= tally.plans / 3, "%d of %d plans were refused", tally.refusals,
                  tally.plans);
}

void judge_require_mergings(unsigned mergings, int least)
{
    for (int i = 0; i < MERGINGS; i++)
        ck_assert_msg(!(mergings >> i & 1) || tally.mergings[i] >= least,
                      "only %d plans had the merging %#x", tally.mergings[i], 1U << i);
}
