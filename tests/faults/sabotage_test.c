/* The instruments bite: plans are spoilt on purpose, and the verifier, the layer and the serial
 * model must notice. The spoilt plans still run, since a verdict here stops nothing. */
#include "compile/compile.h"
#include "faults/works.h"
#include "plan/verify/verify.h"
#include "random/match.h"
#include "support/suite.h"

#include <string.h>

typedef cldag_status compile_function(const struct graph *graph, const struct machine *machine,
                                      const struct compile_options *options, struct plan *plan);
compile_function real_compile __asm__("__real_compile");
compile_function spoiling_compile __asm__("__wrap_compile");

static struct {
    bool (*spoil)(struct plan *plan); /* says whether it changed anything; or NULL */
    size_t victim;
    int spoilt, caught; /* plans */
    struct error verdict;
} saboteur;

cldag_status spoiling_compile(const struct graph *graph, const struct machine *machine,
                              const struct compile_options *options, struct plan *plan)
{
    struct compile_options plain = *options;
    plain.stays_plain = true;
    TRY(real_compile(graph, machine, &plain, plan));
    ASSERT_OK(plan_verify(plan, machine));
    if (saboteur.spoil && saboteur.spoil(plan)) {
        saboteur.spoilt++;
        saboteur.caught += plan_verify(plan, machine) == CLDAG_ERROR_INTERNAL;
        saboteur.verdict = *error_last();
    }
    return CLDAG_OK;
}

static bool drop_edge(struct plan *plan)
{
    size_t skipped = saboteur.victim;
    ARRAY_EACH (struct instruction, waiter, &plan->instructions) {
        struct wait *const waits = plan->waits.items + waiter->first_wait;
        if (skipped >= waiter->wait_count) {
            skipped -= waiter->wait_count;
            continue;
        }
        waits[skipped] = waits[--waiter->wait_count];
        return true;
    }
    return false;
}

/* Of each copy that brings a kernel rows from another device. */
static bool drop_halo_row(struct plan *plan)
{
    bool has_dropped = false;
    ARRAY_EACH (struct instruction, copy, &plan->instructions) {
        const struct task *const task = &plan->tasks.items[copy->task];
        if (copy->operation != OP_COPY || task->kind != TASK_KERNEL || task->is_helper ||
            plan->stores.items[copy->from].kind != STORE_SLAB ||
            plan->stores.items[copy->to].kind != STORE_SLAB || box_size(&copy->box, 0) < 2)
            continue;
        copy->box.end[0]--;
        has_dropped = true;
    }
    return has_dropped;
}

static struct work work = {.rows = FEW_ROWS};

static cldag_status run_new_stencil(void)
{
    guise_forget_costs(work.context);
    ASSERT_OK(work_build_graph(&work, work_stencil));
    return cldag_run(work.graph);
}

static void open_stencil(const char *link, unsigned guise)
{
    work_open(&work);
    work.context = guise_open(2, link, "always", guise);
    ASSERT_OK(work_build_program(&work));
    ASSERT_OK(work_upload_bias(&work));
    ASSERT_OK(run_new_stencil());
    ck_assert_mem_eq(work.output, work.cells.values, work_bytes(&work));
}

/* One thread submits all before it polls, so the host's waits order nothing by chance. Only where
 * lanes may not share an allocation can the layer tell what a kernel reads. */
START_TEST(the_verifier_and_the_layer_each_notice_any_dropped_edge)
{
    open_stencil("shared", NO_SHARING);
    layer_set_faults((struct layer_faults){
        .watches_kernels = true, .forbids_sharing = true, .tolerates_races = true});
    saboteur.spoil = drop_edge;
    for (;; saboteur.victim++) {
        const size_t races = layer_races();
        saboteur.spoilt = saboteur.caught = 0;
        ASSERT_OK(run_new_stencil());
        ck_assert_msg((layer_races() > races) == (saboteur.spoilt > 0),
                      "the layer is wrong about edge %zu", saboteur.victim);
        if (saboteur.spoilt == 0)
            break;
        ck_assert_int_eq(saboteur.caught, saboteur.spoilt);
        ck_assert_msg(strstr(saboteur.verdict.message, "race"), "%s", saboteur.verdict.message);
    }
    ck_assert_uint_ge(saboteur.victim, 6);
    guise_forget_costs(work.context);
    guise_close(work.context);
}
END_TEST

START_TEST(the_layer_notices_a_dropped_flush)
{
    open_stencil(_i ? "relay" : "shared", AS_IT_IS);
    layer_set_faults((struct layer_faults){.swallows_flushes = true});
    ck_assert_int_eq(run_new_stencil(), CLDAG_ERROR_DEVICE);
    ASSERT_ERROR_SAYS("CL_INVALID_EVENT");
    ck_assert_uint_gt(layer_rejections(), 0);
    guise_forget_costs(work.context);
    cldag_context_free(work.context);
}
END_TEST

static bool differs_from_model(struct match *match)
{
    bool differs = false;
    for (int i = 0; i < match->script.step_count; i++) {
        const struct step *const step = &match->script.steps[i];
        model_step(&match->model, step);
        player_step(&match->player, step);
        if (step->kind == STEP_RUN || step->kind == STEP_START)
            ASSERT_OK(cldag_run(match->player.graphs[step->graph]));
        differs |=
            memcmp(match->player.host, match->model.host, (size_t)match->script.host_bytes) != 0;
    }
    return differs;
}

/* A kernel need not read all that it declares, so the model cannot notice every lost row. */
START_TEST(the_verifier_and_the_model_notice_a_dropped_halo_row)
{
    enum { SEEDS = 12 };
    cldag_context *const context = guise_open(2, "auto", "always", AS_IT_IS);
    cldag_program *const program = player_program(context, false);
    int wrong_cases = 0;
    saboteur.spoil = drop_halo_row;
    for (int seed = 0; seed < SEEDS; seed++) {
        const int caught = saboteur.caught;
        struct match *const match = match_open(context, program, seed, AS_IT_IS);
        const bool differs = differs_from_model(match);
        ck_assert_msg(!differs || saboteur.caught > caught, "only the model objects to seed %d",
                      seed);
        wrong_cases += differs;
        match_close(match);
    }
    ck_assert_int_eq(saboteur.caught, saboteur.spoilt);
    ck_assert_int_ge(wrong_cases, 2);
    guise_close(context);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("sabotage");
    TCase *const tcase = tcase_create("sabotage");
    tcase_add_test(tcase, the_verifier_and_the_layer_each_notice_any_dropped_edge);
    tcase_add_loop_test(tcase, the_layer_notices_a_dropped_flush, 0, 2);
    tcase_add_test(tcase, the_verifier_and_the_model_notice_a_dropped_halo_row);
    suite_add_tcase(suite, tcase);
    return suite;
}
