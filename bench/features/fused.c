/* Eight element-wise kernels that multiply and add in turn, each with three arrays' traffic. */
#include "trial.h"

static const struct step roughening = {"roughen", 2, {INPUT, FACTORS}, false};

static const struct step steps[MOST_STEPS] = {
    {"product", 3, {INPUT, FACTORS, SPARE}, false}, {"add", 2, {INPUT, SPARE}, true},
    {"multiply", 2, {FACTORS, SPARE}, true},        {"add", 2, {FACTORS, SPARE}, true},
    {"multiply", 2, {INPUT, SPARE}, true},          {"add", 2, {INPUT, SPARE}, true},
    {"multiply", 2, {FACTORS, SPARE}, true},        {"sum", 3, {SPARE, FACTORS, OUTPUT}, false},
};

static void build(struct trial *trial)
{
    step_add(trial, trial->setup, &roughening);
    for (size_t i = 0; i < MOST_STEPS; i++)
        step_add(trial, trial->timed, &steps[i]);
}

static void prepare(struct trial *trial)
{
    step_launch(trial, &roughening, step_kernel(trial, &roughening));
    for (size_t i = 0; i < MOST_STEPS; i++)
        trial->kernels[i] = step_kernel(trial, &steps[i]);
}

static void enqueue(struct trial *trial)
{
    for (size_t i = 0; i < MOST_STEPS; i++)
        step_launch(trial, &steps[i], trial->kernels[i]);
}

const struct feature fused_feature = {"fused", build, .prepare = prepare, .enqueue = enqueue,
                                      .can_merge = true};
