#include "trial.h"

#include "../../examples/common/rounding.h"
#include "../run_once.h"
#include "../settle.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct step halving = {"halve", 2, {INPUT, OUTPUT}, false};

static size_t items_of(const struct trial *trial, const struct step *step)
{
    return step->operands[0] == SCALAR ? 1 : trial->count;
}

void step_add(const struct trial *trial, cldag_graph *graph, const struct step *step)
{
    cldag_arg arguments[4];
    for (size_t i = 0; i < step->count; i++) {
        cldag_buffer *buffer = trial->buffers[step->operands[i]];
        arguments[i] = i + 1 < step->count ? cldag_in(buffer, "[x]")
                       : step->updates     ? cldag_inout(buffer, "[x]", "[x]")
                                           : cldag_out(buffer, "[x]");
    }
    const size_t items = items_of(trial, step);
    arguments[step->count] = cldag_uint((uint32_t)items);
    cldag_add_kernel_array(graph, trial->program, step->kernel, CLDAG_RANGE(items), arguments,
                           step->count + 1);
}

cl_kernel step_kernel(const struct trial *trial, const struct step *step)
{
    struct plain_arg arguments[5] = {};
    for (size_t i = 0; i < step->count; i++)
        arguments[i] = (struct plain_arg){sizeof(cl_mem), &trial->memory[step->operands[i]]};
    const cl_uint items = (cl_uint)items_of(trial, step);
    arguments[step->count] = (struct plain_arg){sizeof items, &items};
    return plain_kernel(trial->plain, step->kernel, arguments);
}

void step_launch(const struct trial *trial, const struct step *step, cl_kernel kernel)
{
    plain_launch(trial->plain, kernel, 1, &(size_t){round_up(items_of(trial, step), GROUP)},
                 &(size_t){GROUP});
}

cl_kernel trial_kernel(const struct trial *trial, const char *name, cl_mem in, cl_mem out,
                       size_t size)
{
    const struct plain_arg arguments[] = {{sizeof(cl_mem), &in},
                                          {sizeof(cl_mem), &out},
                                          {sizeof(cl_uint), &(cl_uint){(cl_uint)size}},
                                          {}};
    return plain_kernel(trial->plain, name, arguments);
}

static size_t memory_bytes(const struct trial *trial, enum role role)
{
    return role == SCALAR ? sizeof(cl_ulong) : trial_bytes(trial);
}

void trial_fill(const struct trial *trial, enum role role, float value)
{
    plain_note(trial->plain,
               clEnqueueFillBuffer(trial->plain->queue, trial->memory[role], &value, sizeof value,
                                   0, memory_bytes(trial, role), 0, nullptr, nullptr),
               "fill");
}

static cldag_buffer *buffer_new(const struct trial *trial, enum role role)
{
    const bool reads_bytes = trial->feature->reads_bytes;
    if (role == SCALAR)
        return cldag_buffer_new(trial->context, reads_bytes ? CLDAG_ULONG : CLDAG_FLOAT,
                                CLDAG_SHAPE(1));
    const size_t side = trial->side;
    const cldag_shape shapes[] = {[LINE] = CLDAG_SHAPE(trial->count),
                                  [TABLE] = CLDAG_SHAPE(side * side, side),
                                  [CUBE] = CLDAG_SHAPE(side, side, side)};
    return cldag_buffer_new(trial->context, reads_bytes ? CLDAG_UCHAR : CLDAG_FLOAT,
                            shapes[trial->feature->layout]);
}

static bool time_cldag(struct trial *trial, struct timing *timing)
{
    const struct feature *feature = trial->feature;
    for (enum role role = 0; role < ROLES; role++)
        trial->buffers[role] = buffer_new(trial, role);
    trial->setup = cldag_graph_new(trial->context);
    trial->timed = cldag_graph_new(trial->context);
    cldag_add_upload(trial->setup, trial->buffers[INPUT], trial->input);
    struct job job = {.run = feature->run, .user = trial};
    if (feature->build) {
        feature->build(trial);
        job = (struct job){.run = run_graph, .user = trial->timed};
    }
    const struct warm_up warm_up =
        feature->can_merge ? MERGING_WARM_UP : (struct warm_up){.runs = SETTLING_RUNS};
    bool done = run_once(trial->setup) && time_briefly(job, warm_up, timing);
    if (done && !feature->ends_on_host) {
        cldag_graph *fetch = cldag_graph_new(trial->context);
        cldag_add_download(fetch, trial->buffers[OUTPUT], trial->result);
        done = run_once(fetch);
    }
    cldag_graph_free(trial->timed);
    for (enum role role = 0; role < ROLES; role++)
        cldag_buffer_free(trial->buffers[role]);
    return done;
}

static bool run_plain(void *user)
{
    struct trial *trial = user;
    trial->feature->enqueue(trial);
    return plain_finish(trial->plain);
}

static bool time_plain(struct trial *trial, struct timing *timing)
{
    struct plain *plain = trial->plain;
    for (enum role role = 0; role < ROLES; role++) {
        trial->memory[role] = plain_buffer(plain, memory_bytes(trial, role));
        trial_fill(trial, role, 0);
    }
    plain_write(plain, trial->memory[INPUT], trial_bytes(trial), trial->input);
    if (trial->feature->prepare)
        trial->feature->prepare(trial);
    const bool done = time_briefly((struct job){.run = run_plain, .user = trial},
                                   (struct warm_up){.runs = 1}, timing);
    if (!trial->feature->ends_on_host)
        plain_read(plain, trial->memory[OUTPUT], trial_bytes(trial), trial->result);
    plain_clear(plain);
    return done && plain_finish(plain);
}

void print_times(const char *name, double seconds, double plain_seconds)
{
    char plain_name[64];
    snprintf(plain_name, sizeof plain_name, "%s_opencl", name);
    print_figure(name, seconds * 1e6, "us");
    print_figure(plain_name, plain_seconds * 1e6, "us");
}

bool trial_report(struct trial trial)
{
    const char *name = trial.feature->name;
    struct trial peer = trial;
    struct timing ours = {}, theirs = {};
    trial.result = calloc(trial.count, sizeof(float));
    peer.result = calloc(trial.count, sizeof(float));
    bool right = false;
    if (!trial.result || !peer.result)
        complain("out of memory");
    else if (time_cldag(&trial, &ours) && time_plain(&peer, &theirs))
        right = memcmp((void *)trial.result, (void *)peer.result, trial_bytes(&trial)) == 0 ||
                complain("the results differ");
    if (right)
        print_times(name, ours.seconds, theirs.seconds);
    free(trial.result);
    free(peer.result);
    return right || complain("%s failed", name);
}
