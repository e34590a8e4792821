/* The tasks in plain OpenCL on one in-order queue, with no events. */
#include "../../examples/common/complain.h"
#include "runtime.h"

const char program_name[] = "tasks_opencl";

static struct plain plain;
static cl_mem buffers[MOST_TASK_BUFFERS];
static cl_kernel kernels[TASK_KERNELS];

bool runtime_open(void)
{
    if (plain_open(&plain, nullptr, (const char *[]){task_source, nullptr}, nullptr))
        return true;
    runtime_close();
    return false;
}

void runtime_close(void)
{
    plain_close(&plain);
}

struct warm_up runtime_warm_up(void)
{
    return (struct warm_up){.runs = 1};
}

static void set_argument(cl_uint inputs, cl_uint index, size_t size, const void *value)
{
    plain_note(&plain, clSetKernelArg(kernels[inputs], index, size, value), "set an argument");
}

static void set_scalar(cl_uint inputs, const struct task *task, cl_uint scalar)
{
    set_argument(inputs, inputs + 1 + scalar, sizeof(uint32_t), &task->scalars[scalar]);
}

bool runtime_load(struct workload *workload)
{
    for (size_t i = 0; i < workload->buffers; i++) {
        buffers[i] = plain_buffer(&plain, TASK_BYTES);
        plain_write(&plain, buffers[i], TASK_BYTES, workload->values[i]);
    }
    /* All tasks have the same work, so it is set once. */
    for (cl_uint inputs = 0; inputs < TASK_KERNELS; inputs++) {
        kernels[inputs] = plain_kernel(&plain, task_kernel_names[inputs], &(struct plain_arg){});
        set_scalar(inputs, workload->tasks, SCALAR_WORK);
    }
    return plain_finish(&plain);
}

bool runtime_unload(struct workload *workload)
{
    for (size_t i = 0; i < workload->buffers; i++)
        plain_read(&plain, buffers[i], TASK_BYTES, workload->values[i]);
    plain_clear(&plain);
    return plain_finish(&plain);
}

bool runtime_run(void *workload)
{
    const struct workload *loaded = workload;
    const size_t items = TASK_ITEMS;
    for (const struct task *task = loaded->tasks; task < loaded->tasks + loaded->count; task++) {
        for (cl_uint i = 0; i <= task->inputs; i++)
            set_argument(task->inputs, i, sizeof(cl_mem), &buffers[task->buffers[i]]);
        set_scalar(task->inputs, task, SCALAR_ID);
        plain_launch(&plain, kernels[task->inputs], 1, &items, &items);
    }
    return plain_finish(&plain);
}
