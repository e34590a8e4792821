/* The ways to run kernels. */
#include "../../examples/common/rounding.h"
#include "../run_once.h"
#include "trial.h"

/* `first` and `call` go from host array to host array, with nothing made ahead but the program. */
static bool run_first(void *user)
{
    struct trial fresh = *(const struct trial *)user;
    cldag_buffer **buffers = fresh.buffers;
    buffers[INPUT] = cldag_buffer_new(fresh.context, CLDAG_FLOAT, CLDAG_SHAPE(fresh.count));
    buffers[OUTPUT] = cldag_buffer_new(fresh.context, CLDAG_FLOAT, CLDAG_SHAPE(fresh.count));
    cldag_graph *graph = cldag_graph_new(fresh.context);
    cldag_add_upload(graph, buffers[INPUT], fresh.input);
    step_add(&fresh, graph, &halving);
    cldag_add_download(graph, buffers[OUTPUT], fresh.result);
    cldag_buffer_free(buffers[INPUT]);
    cldag_buffer_free(buffers[OUTPUT]);
    return run_once(graph);
}

static bool run_call(void *user)
{
    const struct trial *trial = user;
    const cldag_shape shape = CLDAG_SHAPE(trial->count);
    return cldag_call(trial->program, halving.kernel, CLDAG_RANGE(trial->count),
                      cldag_array(trial->input, CLDAG_FLOAT, shape, "[x]"),
                      cldag_array(trial->result, CLDAG_FLOAT, shape, "[x]"),
                      cldag_uint((uint32_t)trial->count)) == CLDAG_OK ||
           complain("%s", cldag_last_error());
}

static void enqueue_afresh(struct trial *trial)
{
    const size_t bytes = trial_bytes(trial);
    trial->memory[INPUT] = plain_buffer(trial->plain, bytes);
    trial->memory[OUTPUT] = plain_buffer(trial->plain, bytes);
    plain_write(trial->plain, trial->memory[INPUT], bytes, trial->input);
    step_launch(trial, &halving, step_kernel(trial, &halving));
    plain_read(trial->plain, trial->memory[OUTPUT], bytes, trial->result);
    plain_clear(trial->plain);
}

static void build_replay(struct trial *trial)
{
    step_add(trial, trial->timed, &halving);
}

static void prepare_replay(struct trial *trial)
{
    trial->kernels[0] = step_kernel(trial, &halving);
}

static void enqueue_replay(struct trial *trial)
{
    step_launch(trial, &halving, trial->kernels[0]);
}

static void build_stencil(struct trial *trial)
{
    const size_t side = trial->side;
    cldag_add_kernel(trial->timed, trial->program, "seven_points", CLDAG_RANGE(side, side, side),
                     cldag_in(trial->buffers[INPUT], "[z-1..z+1][y-1..y+1][x-1..x+1]"),
                     cldag_out(trial->buffers[OUTPUT], "[z][y][x]"), cldag_uint((uint32_t)side));
}

static void prepare_stencil(struct trial *trial)
{
    trial->kernels[0] = trial_kernel(trial, "seven_points", trial->memory[INPUT],
                                     trial->memory[OUTPUT], trial->side);
}

static void enqueue_stencil(struct trial *trial)
{
    const size_t local[] = {32, 4, 2};
    size_t range[3];
    for (size_t i = 0; i < 3; i++)
        range[i] = round_up(trial->side, local[i]);
    plain_launch(trial->plain, trial->kernels[0], 3, range, local);
}

const struct feature kernel_features[] = {
    {"first", .run = run_first, .enqueue = enqueue_afresh, .ends_on_host = true},
    {"call", .run = run_call, .enqueue = enqueue_afresh, .ends_on_host = true},
    {"replay", build_replay, .prepare = prepare_replay, .enqueue = enqueue_replay},
    {"stencil", build_stencil, .prepare = prepare_stencil, .enqueue = enqueue_stencil,
     .layout = CUBE},
    {},
};
