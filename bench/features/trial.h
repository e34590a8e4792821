/* One feature, done by cldag and by plain OpenCL on a cube's worth of elements. Every run of a
 * feature gives the same result, and that of the two sides must agree bit for bit. */
#ifndef BENCH_FEATURES_TRIAL_H
#define BENCH_FEATURES_TRIAL_H

#include "../plain.h"

#include <cldag.h>

enum { GROUP = 256, MOST_STEPS = 8 };

/* INPUT starts with the host's input, and the others as zeros. SCALAR has one element. */
enum role { INPUT, OUTPUT, SPARE, FACTORS, SCALAR, ROLES };

/* The buffers' dimensions: side^3; side^2 rows of side; or side each way. */
enum layout { LINE, TABLE, CUBE };

struct trial {
    const struct feature *feature;
    size_t side, count;
    const float *input; /* on the host, like the result */
    float *result;

    cldag_context *context;
    cldag_program *program;
    cldag_buffer *buffers[ROLES];
    cldag_graph *setup, *timed;

    struct plain *plain;
    cl_mem memory[ROLES];
    cl_kernel kernels[MOST_STEPS];
};

struct feature {
    const char *name; /* NULL ends a list */

    /* cldag's side has one of these: it adds nodes to the trial's graphs, or is timed itself. */
    void (*build)(struct trial *trial);
    bool (*run)(void *trial);

    /* Plain OpenCL's side. The first may be NULL, and the second is timed with a wait after it. */
    void (*prepare)(struct trial *trial);
    void (*enqueue)(struct trial *trial);

    const void *details; /* for those functions */
    enum layout layout;
    bool reads_bytes;  /* INPUT holds uchars, and SCALAR a ulong; otherwise all hold floats */
    bool ends_on_host; /* it leaves its result there, and not in OUTPUT */
    bool can_merge;
};

extern const struct feature kernel_features[], transfer_features[], reduction_features[],
    control_features[], fused_feature;

/* Takes a trial with its feature, sizes, input, context, program and plain set. Prints the times of
 * both sides if their results agree. */
bool trial_report(struct trial trial);

void print_times(const char *name, double seconds, double plain_seconds);

/* An element-wise kernel of features.cl. It reads its operands, and writes the last. */
struct step {
    const char *kernel;
    size_t count;
    enum role operands[3];
    bool updates; /* it reads the last too */
};

extern const struct step halving; /* of INPUT, into OUTPUT */

void step_add(const struct trial *trial, cldag_graph *graph, const struct step *step);
cl_kernel step_kernel(const struct trial *trial, const struct step *step);
void step_launch(const struct trial *trial, const struct step *step, cl_kernel kernel);

/* A kernel whose parameters are two buffers and a uint. */
cl_kernel trial_kernel(const struct trial *trial, const char *name, cl_mem in, cl_mem out,
                       size_t size);

void trial_fill(const struct trial *trial, enum role role, float value);

static inline size_t trial_bytes(const struct trial *trial)
{
    return trial->count * sizeof(float);
}

#endif
