#include "random/match.h"

#include "api/handles.h"
#include "random/generate.h"
#include "random/seeds.h"
#include "random/shrink.h"
#include "support/suite.h"

enum { RUNS_AGAIN = 6 };

static struct match_tally tally;

const struct match_tally *match_tally(void)
{
    return &tally;
}

static void check_bytes(int seed, int step, const char *name, const unsigned char *found,
                        const unsigned char *expected, int count)
{
    for (int i = 0; i < count; i++)
        if (found[i] != expected[i])
            ck_abort_msg("seed %d, step %d: %s byte %d is %d, not %d", seed, step, name, i,
                         found[i], expected[i]);
}

static void check_wrapped(const struct player *player, const struct model *model, int step,
                          int buffer)
{
    const int bytes = case_buffer_bytes(&player->script->buffers[buffer]);
    unsigned char *const found = malloc((size_t)bytes);
    ck_assert_int_eq(clEnqueueReadBuffer(player->queue, player->memory[buffer], CL_TRUE, 0,
                                         (size_t)bytes, found, 0, nullptr, nullptr),
                     CL_SUCCESS);
    check_bytes(player->script->seed, step, "wrapped", found, model->buffers[buffer], bytes);
    free(found);
}

static void check_graph(const struct player *player, const struct model *model, int step, int graph)
{
    const int seed = player->script->seed;
    ck_assert_msg(cldag_wait(player->graphs[graph]) == CLDAG_OK, "seed %d, step %d: %.2000s", seed,
                  step, cldag_last_error());
    for (int i = 0; i < model->node_counts[graph]; i++) {
        if (player->script->nodes[graph][i].kind < CASE_WHILE)
            continue;
        const int found = (int)cldag_node_iterations(player->nodes[graph][i]);
        ck_assert_msg(found == model->iterations[graph][i],
                      "seed %d, step %d: node %d of graph %d made %d iterations, not %d", seed,
                      step, i, graph, found, model->iterations[graph][i]);
    }
}

/* Runs that were started before have ended too. */
static void check_results(const struct player *player, const struct model *model, int step)
{
    const struct random_case *const script = player->script;
    for (int i = 0; i < CASE_GRAPHS; i++)
        if (player->graphs[i])
            check_graph(player, model, step, i);
    check_bytes(script->seed, step, "host", player->host, model->host, script->host_bytes);
    for (int i = 0; i < script->buffer_count; i++)
        if (player->memory[i])
            check_wrapped(player, model, step, i);
    ck_assert_msg(player->calls == model->calls,
                  "seed %d, step %d: host functions had the wrong order or values", script->seed,
                  step);
}

/* A bit for each slab that has memory on its device. */
static uint64_t residents_of(const struct player *player)
{
    uint64_t residents = 0;
    for (size_t device = 0; device < player->devices; device++)
        for (int i = 0; i < CASE_BUFFERS; i++) {
            const cldag_buffer *const buffer = player->buffers[i];
            residents = residents << 1 | (buffer && buffer->tenants[device].slab.resident.memory);
        }
    return residents;
}

/* A graph that takes up most of each device's memory. The caller frees it. */
static cldag_graph *make_squatter(cldag_context *context)
{
    static const char host[1 << 18];
    cldag_graph *const graph = cldag_graph_new(context);
    for (size_t i = 0; i < cldag_device_count(context); i++) {
        const struct device *const device = &context_machine(context)->devices[i];
        const int64_t bytes = min_i64((int64_t)device->memory_bytes * 3 / 4,
                                      min_i64((int64_t)device->largest_allocation, sizeof host));
        cldag_buffer *const buffer =
            cldag_buffer_new(context, CLDAG_UINT, CLDAG_SHAPE((size_t)bytes / 4));
        cldag_node_pin(cldag_add_upload(graph, buffer, host), i);
        cldag_buffer_free(buffer);
    }
    return graph;
}

static void squat(const struct player *player, cldag_graph *squatter)
{
    const uint64_t residents = residents_of(player);
    ASSERT_OK(cldag_run(squatter));
    tally.evictions += __builtin_popcountll(residents & ~residents_of(player));
}

/* A graph that does not fit is refused, and changes nothing. The last only downloads, so it fits.
 */
static void check_run(const struct player *player, struct model *model, int step, unsigned guise)
{
    const struct random_case *const script = player->script;
    const cldag_status status = cldag_run(player->graphs[script->steps[step].graph]);
    const bool may_be_refused = (guise & SMALL_MEMORY) && step + 1 < script->step_count;
    ck_assert_msg(status == CLDAG_OK || (status == CLDAG_ERROR_MEMORY && may_be_refused),
                  "seed %d, step %d: %.2000s", script->seed, step, cldag_last_error());
    tally.runs += status == CLDAG_OK;
    if (status == CLDAG_OK)
        model_step(model, &script->steps[step]);
    /* More or fewer runs than the script's may make a NaN, whose bits differ between devices. */
    if (!(script->is_tame && (model->events & EVENT_NAN)))
        check_results(player, model, step);
}

static void play_step(struct player *player, struct model *model, int number, unsigned guise)
{
    const struct step *const step = &player->script->steps[number];
    /* The model must know at once whether a run is refused. */
    if (step->kind == STEP_RUN || (step->kind == STEP_START && (guise & SMALL_MEMORY))) {
        for (int runs = guise & AGAIN ? RUNS_AGAIN : 1; runs > 0; runs--)
            check_run(player, model, number, guise);
        return;
    }
    model_step(model, step);
    player_step(player, step);
    tally.runs += step->kind == STEP_START;
    if (step->kind == STEP_START)
        ASSERT_OK(cldag_start(player->graphs[step->graph]));
}

/* Ranks cannot wrap memory. A pin would keep a download or a host node, or one in a body, to one
 * rank. */
static void keep_ranks_alike(struct random_case *script)
{
    for (int i = 0; i < script->buffer_count; i++)
        script->buffers[i].is_wrapped = false;
    int kept = 0;
    for (int i = 0; i < script->step_count; i++) {
        const struct step step = script->steps[i];
        const enum case_node_kind kind =
            step.kind == STEP_PIN ? script->nodes[step.graph][step.node].kind : CASE_KERNEL;
        if (kind != CASE_DOWNLOAD && kind != CASE_HOST && kind < CASE_REPEAT)
            script->steps[kept++] = step;
    }
    script->step_count = kept;
}

struct match *match_open(cldag_context *context, cldag_program *program, int seed, unsigned guise)
{
    struct match *const match = malloc(sizeof *match);
    ck_assert_ptr_nonnull(match);
    struct random_case *const script = &match->script;
    match->context = context;
    match->guise = guise;
    generate_case(seed, guise & MERGING, script);
    if (guise & RANKS)
        keep_ranks_alike(script);
    if (guise & SMALL_BLOCKS)
        shrink_blocks(&context->runner.driver.machine, script);
    if (guise & SMALL_MEMORY)
        shrink_memory(&context->runner.driver.machine, script);
    match->model = model_open(script);
    match->player = player_open(script, context, program, cldag_device_count(context));
    if (script->is_mergeable) {
        cldag_graph *const tables = player_upload_tables(&match->player, context);
        ASSERT_OK(cldag_run(tables));
        cldag_graph_free(tables);
    }
    match->squatter = guise & SMALL_MEMORY ? make_squatter(context) : nullptr;
    return match;
}

void match_step(struct match *match, int number)
{
    seeds_mark(match->script.seed);
    if (match->squatter && match->script.steps[number].kind == STEP_RUN && number % 3 == 0)
        squat(&match->player, match->squatter);
    play_step(&match->player, &match->model, number, match->guise);
}

void match_close(struct match *match)
{
    cldag_graph_free(match->squatter);
    player_close(&match->player);
    model_close(&match->model);
    guise_forget_costs(match->context);
    free(match);
}

int match_seeds(cldag_context *context, unsigned guise, int first, int end, int stride)
{
    cldag_program *const program = player_program(context, guise & MERGING);
    int cases = 0;
    for (int seed = first; seed < end; seed += stride, cases++) {
        layer_set_faults(guise_faults(guise, seed, seed / stride));
        struct match *const match = match_open(context, program, seed, guise);
        for (int step = 0; step < match->script.step_count; step++)
            match_step(match, step);
        match_close(match);
    }
    return cases;
}
