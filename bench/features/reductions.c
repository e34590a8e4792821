/* Reductions whose result goes to the host. Plain OpenCL takes the textbook's two launches. */
#include "../../examples/common/rounding.h"
#include "trial.h"

enum { GROUPS_PER_UNIT = 8 }; /* as many threads as a GPU's unit holds */

struct reduction {
    cldag_operator operation;
    const char *by_groups, *total;
};

static void build(struct trial *trial)
{
    const struct reduction *reduction = trial->feature->details;
    cldag_add_reduce(trial->timed, trial->buffers[SCALAR], reduction->operation,
                     trial->buffers[INPUT]);
    cldag_add_download(trial->timed, trial->buffers[SCALAR], trial->result);
}

static size_t groups_of(const struct trial *trial)
{
    const size_t wanted = divide_up(trial->count, GROUP);
    const size_t resident = GROUPS_PER_UNIT * trial->plain->compute_units;
    return wanted < resident ? wanted : resident;
}

static void prepare(struct trial *trial)
{
    const struct reduction *reduction = trial->feature->details;
    const cl_mem *memory = trial->memory;
    trial->kernels[0] =
        trial_kernel(trial, reduction->by_groups, memory[INPUT], memory[SPARE], trial->count);
    trial->kernels[1] =
        trial_kernel(trial, reduction->total, memory[SPARE], memory[SCALAR], groups_of(trial));
}

static void enqueue(struct trial *trial)
{
    const size_t group = GROUP;
    plain_launch(trial->plain, trial->kernels[0], 1, &(size_t){groups_of(trial) * group}, &group);
    plain_launch(trial->plain, trial->kernels[1], 1, &group, &group);
    plain_read(trial->plain, trial->memory[SCALAR],
               trial->feature->reads_bytes ? sizeof(cl_ulong) : sizeof(float), trial->result);
}

#define REDUCTION(...)                                                                             \
    .build = build, .prepare = prepare, .enqueue = enqueue, .ends_on_host = true,                  \
    .details = &(const struct reduction)                                                           \
    {                                                                                              \
        __VA_ARGS__                                                                                \
    }

const struct feature reduction_features[] = {
    {"sum", REDUCTION(CLDAG_SUM, "sum_floats", "sum_floats")},
    {"byte_sum", REDUCTION(CLDAG_SUM, "sum_bytes", "sum_longs"), .reads_bytes = true},
    {"minimum", REDUCTION(CLDAG_MIN, "least_float", "least_float")},
    {},
};
