#include "workload.h"

#include "../../examples/common/complain.h"
#include "../../examples/common/noise.h"

#include <stdlib.h>

const char task_source[] = {
#embed "bench/tasks/tasks.cl" suffix(, 0)
};

const char *const task_kernel_names[TASK_KERNELS] = {"update", "mix1", "mix2", "mix3"};

/* A buffer's starting values repeat with this period, so the host follows only as many items, and
 * can keep up with every run. */
enum { PERIOD = 3 };

static struct task chain_at(uint32_t id, uint32_t width)
{
    return (struct task){.buffers = {id % width}};
}

/* Each level of `width` tasks reads some columns of one set of buffers, and writes the other. */
static struct task level_task(uint32_t id, uint32_t width, uint32_t inputs, const uint32_t *columns)
{
    const uint32_t from = id / width % 2 * width;
    struct task task = {.inputs = inputs};
    for (uint32_t i = 0; i < inputs; i++)
        task.buffers[i] = from + columns[i] % width;
    task.buffers[inputs] = width - from + id % width;
    return task;
}

static struct task stencil_at(uint32_t id, uint32_t width)
{
    return level_task(id, width, 3, (const uint32_t[]){id + width - 1, id, id + 1});
}

static struct task butterfly_at(uint32_t id, uint32_t width)
{
    uint32_t stages = 1;
    while (1U << stages < width)
        stages++;
    return level_task(id, width, 2, (const uint32_t[]){id, id ^ 1U << id / width % stages});
}

/* A task reads its own column too, so that no result goes unused. */
static struct task random_at(uint32_t id, uint32_t width)
{
    const uint64_t key = (uint64_t)2 * id;
    const uint32_t columns[] = {id, (uint32_t)(width * noise(key)),
                                (uint32_t)(width * noise(key + 1))};
    return level_task(id, width, 3, columns);
}

/* Goes up a binary tree of `width` leaves and down again. Buffer n has children 2n and 2n + 1. */
static struct task tree_at(uint32_t id, uint32_t width)
{
    const uint32_t inner = width - 1, step = id % (3 * inner);
    if (step < inner) {
        const uint32_t parent = inner - step;
        return (struct task){.inputs = 2, .buffers = {2 * parent, 2 * parent + 1, parent}};
    }
    const uint32_t child = step - inner + 2;
    return (struct task){.inputs = 1, .buffers = {child / 2, child}};
}

const struct pattern patterns[PATTERNS] = {
    {"chain", chain_at, 1, 1, true},
    {"chains", chain_at, 16, 16, false},
    {"stencil16", stencil_at, 16, 32, true},
    {"stencil64", stencil_at, 64, 128, false},
    {"stencil256", stencil_at, 256, MOST_TASK_BUFFERS, false},
    {"tree", tree_at, 16, 32, true},
    {"butterfly", butterfly_at, 16, 32, true},
    {"random", random_at, 16, 32, true},
};

static uint32_t starting_value(size_t buffer, size_t item)
{
    return (uint32_t)(UINT32_MAX * noise(buffer * PERIOD + item % PERIOD));
}

bool workload_init(struct workload *workload, const struct pattern *pattern, size_t count,
                   uint32_t work)
{
    *workload = (struct workload){pattern->buffers, count, calloc(count, sizeof(struct task)),
                                  calloc(pattern->buffers, TASK_BYTES)};
    if (!workload->tasks || !workload->values)
        return complain("out of memory");
    for (uint32_t id = 0; id < count; id++) {
        struct task *task = &workload->tasks[id];
        *task = pattern->task_at(id, pattern->width);
        task->scalars[SCALAR_ID] = id;
        task->scalars[SCALAR_WORK] = work;
        task->work = map_repeated((struct map){2 * id + 3, 1}, work);
    }
    for (size_t buffer = 0; buffer < pattern->buffers; buffer++)
        for (size_t item = 0; item < TASK_ITEMS; item++)
            workload->values[buffer][item] = starting_value(buffer, item);
    return true;
}

void workload_clear(struct workload *workload)
{
    free(workload->tasks);
    free(workload->values);
}

static void apply(const struct task *task, uint32_t (*values)[PERIOD])
{
    for (size_t item = 0; item < PERIOD; item++) {
        uint32_t *result = &values[task->buffers[task->inputs]][item];
        uint32_t value = task->inputs == 0 ? *result : 0;
        for (uint32_t i = 0; i < task->inputs; i++)
            value += (2 * i + 3) * values[task->buffers[i]][item];
        value = (value ^ value >> 15) * 2246822519U + task->scalars[SCALAR_ID];
        *result = value * task->work.scale + task->work.offset;
    }
}

bool workload_check(const struct workload *workload, size_t runs)
{
    uint32_t expected[MOST_TASK_BUFFERS][PERIOD];
    for (size_t buffer = 0; buffer < MOST_TASK_BUFFERS; buffer++)
        for (size_t item = 0; item < PERIOD; item++)
            expected[buffer][item] = starting_value(buffer, item);
    for (size_t run = 0; run < runs; run++)
        for (size_t i = 0; i < workload->count; i++)
            apply(&workload->tasks[i], expected);
    for (size_t buffer = 0; buffer < workload->buffers; buffer++)
        for (size_t item = 0; item < TASK_ITEMS; item++)
            if (workload->values[buffer][item] != expected[buffer][item % PERIOD])
                return complain("element %zu of buffer %zu is wrong", item, buffer);
    return true;
}
