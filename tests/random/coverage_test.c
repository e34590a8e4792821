/* The usual seeds draw everything that the generator knows. */
#include "random/generate.h"
#include "random/model.h"
#include "random/seeds.h"
#include "support/suite.h"

#define UP_TO(last) ((2U << (last)) - 1)

enum form {
    BY_ID,
    BY_GROUP,
    CONSTANT,
    RANGED,
    SCALED,
    REVERSED,
    DIVIDED,
    NAMED,
    WRAPPED,
    CLAMPED,
    UNION,
    ANYWHERE,
    BARE,
    OVERWRITTEN,
    ACCUMULATED
};

/* A bit for each value of each enum. */
struct drawn {
    unsigned steps, nodes, kernels, values, forms, events;
};

static unsigned forms_of_subscript(const struct subscript *subscript)
{
    const bool has_id = subscript->id != ID_NONE;
    const enum form kind = !has_id ? CONSTANT : subscript->id < ID_GROUP_X ? BY_ID : BY_GROUP;
    return 1U << kind | (unsigned)(subscript->offset[0] < subscript->offset[1]) << RANGED |
           (unsigned)(has_id && subscript->scale[0] > 1) << SCALED |
           (unsigned)(has_id && subscript->scale[0] < 0) << REVERSED |
           (unsigned)(subscript->divisor > 1) << DIVIDED |
           (unsigned)(subscript->adds_k != 0) << NAMED |
           (unsigned)(subscript->edge == EDGE_WRAP) << WRAPPED |
           (unsigned)(subscript->edge == EDGE_CLAMP) << CLAMPED;
}

static unsigned forms_of_launch(const struct random_case *script, const struct case_launch *launch)
{
    unsigned forms = (unsigned)(launch->table.scatters != SCATTER_NOTHING) << ACCUMULATED;
    for (int i = 0; i < OPERANDS; i++) {
        const struct pattern *const reads = &launch->table.operands[i].reads;
        forms |=
            (unsigned)launch->hides_reads[i] << ANYWHERE | (unsigned)launch->is_bare[i] << BARE |
            (unsigned)launch->overwrites[i] << OVERWRITTEN | (unsigned)(reads->count > 1) << UNION;
        for (int term = 0; term < reads->count; term++)
            for (int d = 0; d < script->buffers[launch->buffers[i]].dimensions; d++)
                forms |= forms_of_subscript(&reads->terms[term][d]);
    }
    return forms;
}

static void note_step(struct drawn *drawn, const struct random_case *script,
                      const struct step *step)
{
    const struct case_node *const node = &script->nodes[step->graph][step->node];
    drawn->steps |= 1U << step->kind;
    if (step->kind != STEP_ADD)
        return;
    drawn->nodes |= 1U << node->kind;
    if (node->kind != CASE_KERNEL)
        return;
    drawn->kernels |= 1U << node->launch.kernel;
    drawn->values |= 1U << node->launch.value.kind;
    drawn->forms |= forms_of_launch(script, &node->launch);
}

START_TEST(the_seeds_have_every_step_node_footprint_and_event_but_a_nan)
{
    static struct random_case script;
    struct drawn drawn = {};
    for (int seed = 0; seed < USUAL_SEEDS; seed++) {
        generate_case(seed, false, &script);
        drawn.events |= model_events(&script);
        for (int i = 0; i < script.step_count; i++)
            note_step(&drawn, &script, &script.steps[i]);
    }
    ck_assert_uint_eq(drawn.steps, UP_TO(STEP_FREE_PROGRAM));
    ck_assert_uint_eq(drawn.nodes, UP_TO(CASE_IF));
    ck_assert_uint_eq(drawn.kernels, UP_TO(KERNEL_BY_EXCHANGE));
    ck_assert_uint_eq(drawn.values, UP_TO(VALUE_INDEX));
    ck_assert_uint_eq(drawn.forms, UP_TO(ACCUMULATED));
    ck_assert_uint_eq(drawn.events, EVENT_NAN - 1);
}
END_TEST

Suite *test_suite(void)
{
    Suite *const suite = suite_create("coverage");
    TCase *const tcase = tcase_create("coverage");
    tcase_add_test(tcase, the_seeds_have_every_step_node_footprint_and_event_but_a_nan);
    suite_add_tcase(suite, tcase);
    return suite;
}
