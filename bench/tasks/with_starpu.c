/* The tasks in StarPU with its lws policy, on one GPU or on every CPU device. */
#include "../../examples/common/complain.h"
#include "../peer.h"
#include "runtime.h"

const char program_name[] = "tasks_starpu";

static struct peer_kernel kernels[TASK_KERNELS];
static starpu_data_handle_t handles[MOST_TASK_BUFFERS];

bool runtime_open(void)
{
    cl_device_type type = 0;
    if (!plain_choose_type(nullptr, &type) ||
        !peer_open("lws", type == CL_DEVICE_TYPE_GPU ? 1 : -1, task_source))
        return false;
    for (int inputs = 0; inputs < TASK_KERNELS; inputs++) {
        peer_kernel_init(&kernels[inputs], task_kernel_names[inputs], inputs + 1, TASK_SCALARS,
                         TASK_ITEMS);
        if (inputs > 0)
            kernels[inputs].codelet.modes[inputs] = STARPU_W;
    }
    return true;
}

void runtime_close(void)
{
    peer_close();
}

/* It has no plan to settle on. */
struct warm_up runtime_warm_up(void)
{
    return (struct warm_up){};
}

bool runtime_load(struct workload *workload)
{
    for (size_t i = 0; i < workload->buffers; i++)
        starpu_vector_data_register(&handles[i], STARPU_MAIN_RAM, (uintptr_t)workload->values[i],
                                    TASK_ITEMS, sizeof(uint32_t));
    return true;
}

bool runtime_unload(struct workload *workload)
{
    for (size_t i = 0; i < workload->buffers; i++)
        starpu_data_unregister(handles[i]);
    return true;
}

bool runtime_run(void *workload)
{
    const struct workload *loaded = workload;
    for (const struct task *task = loaded->tasks; task < loaded->tasks + loaded->count; task++) {
        starpu_data_handle_t operands[MOST_INPUTS + 1];
        for (size_t i = 0; i <= task->inputs; i++)
            operands[i] = handles[task->buffers[i]];
        peer_submit(&kernels[task->inputs], operands, task->scalars, 0);
    }
    return peer_finish();
}
