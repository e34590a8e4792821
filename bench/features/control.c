/* Loops and a host node. Each starts with a kernel that sets OUTPUT anew. */
#include "trial.h"

enum { ITERATIONS = 25 };
enum { START, ADVANCE, COUNT }; /* the trial's kernels */

static const struct step advancing = {"increment", 1, {OUTPUT}, true};
static const struct step counting = {"increment", 1, {SCALAR}, true};

static void prepare(struct trial *trial)
{
    trial->kernels[START] = step_kernel(trial, &halving);
    trial->kernels[ADVANCE] = step_kernel(trial, &advancing);
    trial->kernels[COUNT] = step_kernel(trial, &counting);
}

/* Returns the body. */
static cldag_graph *begin_loop(struct trial *trial)
{
    cldag_graph *body = cldag_graph_new(trial->context);
    step_add(trial, trial->timed, &halving);
    step_add(trial, body, &advancing);
    return body;
}

static void build_repeat(struct trial *trial)
{
    cldag_graph *body = begin_loop(trial);
    cldag_add_repeat(trial->timed, body, ITERATIONS);
    cldag_graph_free(body);
}

static void enqueue_repeat(struct trial *trial)
{
    step_launch(trial, &halving, trial->kernels[START]);
    for (size_t i = 0; i < ITERATIONS; i++)
        step_launch(trial, &advancing, trial->kernels[ADVANCE]);
}

static void build_while(struct trial *trial)
{
    cldag_graph *body = begin_loop(trial);
    step_add(trial, body, &counting);
    cldag_add_fill(trial->timed, trial->buffers[SCALAR], cldag_float(0));
    cldag_add_while(trial->timed, cldag_below(trial->buffers[SCALAR], ITERATIONS), body,
                    (size_t)2 * ITERATIONS);
    cldag_graph_free(body);
}

static bool goes_on(const struct trial *trial)
{
    float count = 0;
    plain_read(trial->plain, trial->memory[SCALAR], sizeof count, &count);
    return count < ITERATIONS && trial->plain->error == CL_SUCCESS;
}

static void enqueue_while(struct trial *trial)
{
    step_launch(trial, &halving, trial->kernels[START]);
    trial_fill(trial, SCALAR, 0);
    while (goes_on(trial)) {
        step_launch(trial, &advancing, trial->kernels[ADVANCE]);
        step_launch(trial, &counting, trial->kernels[COUNT]);
    }
}

static int negate(void *user, void *const *arguments)
{
    const struct trial *trial = user;
    float *values = arguments[0];
    for (size_t i = 0; i < trial->count; i++)
        values[i] = -values[i];
    return 0;
}

static void build_host(struct trial *trial)
{
    step_add(trial, trial->timed, &halving);
    cldag_add_host(trial->timed, negate, trial,
                   cldag_inout(trial->buffers[OUTPUT], nullptr, nullptr));
    step_add(trial, trial->timed, &advancing);
}

static void enqueue_host(struct trial *trial)
{
    step_launch(trial, &halving, trial->kernels[START]);
    plain_read(trial->plain, trial->memory[OUTPUT], trial_bytes(trial), trial->result);
    negate(trial, (void *[]){trial->result});
    plain_write(trial->plain, trial->memory[OUTPUT], trial_bytes(trial), trial->result);
    step_launch(trial, &advancing, trial->kernels[ADVANCE]);
}

const struct feature control_features[] = {
    {"repeat", build_repeat, .prepare = prepare, .enqueue = enqueue_repeat, .can_merge = true},
    {"while", build_while, .prepare = prepare, .enqueue = enqueue_while, .can_merge = true},
    {"host", build_host, .prepare = prepare, .enqueue = enqueue_host},
    {},
};
