/* Graphs of tiny tasks as plain data, for every runtime, and the check of their results. A task is
 * a kernel of TASK_ITEMS work-items on buffers of as many uints. */
#ifndef BENCH_TASKS_WORKLOAD_H
#define BENCH_TASKS_WORKLOAD_H

#include "../churn.h"

enum {
    TASK_ITEMS = 64,
    TASK_BYTES = TASK_ITEMS * sizeof(uint32_t),
    MOST_INPUTS = 3,
    TASK_KERNELS = MOST_INPUTS + 1,
    MOST_TASK_BUFFERS = 512,
    PATTERNS = 8
};
enum { SCALAR_ID, SCALAR_WORK, TASK_SCALARS };

extern const char task_source[];

/* By the number of inputs. Their parameters are a task's buffers and then its scalars. */
extern const char *const task_kernel_names[TASK_KERNELS];

struct task {
    uint32_t inputs;
    uint32_t buffers[MOST_INPUTS + 1]; /* then the output, which is read too if there is no input */
    uint32_t scalars[TASK_SCALARS];
    struct map work; /* what its loop does */
};

struct pattern {
    const char *name;
    struct task (*task_at)(uint32_t id, uint32_t width); /* gives the inputs and buffers */
    uint32_t width, buffers;
    bool has_metg;
};

/* The first is a chain. */
extern const struct pattern patterns[PATTERNS];

struct workload {
    size_t buffers, count;
    struct task *tasks;
    uint32_t (*values)[TASK_ITEMS]; /* of each buffer */
};

/* Sets the starting values too. Whether or not it succeeds, clear it. */
bool workload_init(struct workload *workload, const struct pattern *pattern, size_t count,
                   uint32_t work);
void workload_clear(struct workload *workload);

/* Complains unless the values are those after so many runs of the tasks in order. */
bool workload_check(const struct workload *workload, size_t runs);

#endif
