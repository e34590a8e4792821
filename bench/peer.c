#include "peer.h"

#include "../examples/common/complain.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

static struct starpu_opencl_program program;
static bool uses_models;
static atomic_int failure;

static void note(int error)
{
    if (error != 0)
        failure = error;
}

bool peer_open(const char *policy, int most_devices, const char *source)
{
    cl_device_type type = 0;
    if (!plain_choose_type(nullptr, &type))
        return false;
    if (type == CL_DEVICE_TYPE_CPU)
        setenv("STARPU_OPENCL_ONLY_ON_CPUS", "1", 1);
    else
        setenv("STARPU_OPENCL_PIPELINE", "4", 0); /* its best depth on an H100 */
    setenv("STARPU_SILENT", "1", 0);

    struct starpu_conf settings;
    starpu_conf_init(&settings);
    settings.sched_policy_name = policy;
    settings.ncpus = settings.ncuda = 0;
    settings.nopencl = most_devices;
    settings.calibrate = uses_models = strncmp(policy, "dm", 2) == 0;
    if (starpu_init(&settings) != 0)
        return complain("StarPU finds no device");
    printf("workers: %u\n", starpu_opencl_worker_get_count());
    if (starpu_opencl_load_opencl_from_string(source, &program, nullptr) == 0)
        return true;
    starpu_shutdown();
    return complain("StarPU cannot build the program");
}

void peer_close(void)
{
    starpu_opencl_unload_opencl(&program);
    starpu_shutdown();
}

static void launch(void *buffers[], void *scalars)
{
    const struct peer_kernel *peer = (const struct peer_kernel *)starpu_task_get_current()->cl;
    cl_kernel kernel = peer->kernels[starpu_worker_get_devid(starpu_worker_get_id())];
    cl_uint index = 0;
    for (int i = 0; i < peer->codelet.nbuffers; i++) {
        const struct starpu_vector_interface *vector = buffers[i];
        note(clSetKernelArg(kernel, index++, sizeof(cl_mem), &vector->dev_handle));
    }
    for (cl_uint i = 0; i < peer->scalar_count; i++)
        note(clSetKernelArg(kernel, index++, sizeof(uint32_t), (const uint32_t *)scalars + i));
    cl_command_queue queue = nullptr;
    starpu_opencl_get_current_queue(&queue);
    note(clEnqueueNDRangeKernel(queue, kernel, 1, nullptr, &peer->group, &peer->group, 0, nullptr,
                                nullptr));
}

void peer_kernel_init(struct peer_kernel *kernel, const char *name, int buffers, cl_uint scalars,
                      size_t group)
{
    *kernel = (struct peer_kernel){
        .codelet = {.opencl_funcs = {launch},
                    .opencl_flags = {STARPU_OPENCL_ASYNC},
                    .nbuffers = buffers,
                    /* A policy that needs no model should not pay for one. */
                    .model = uses_models ? &kernel->model : nullptr},
        .model = {.type = STARPU_HISTORY_BASED, .symbol = name},
        .group = group,
        .scalar_count = scalars,
    };
    for (int i = 0; i < buffers; i++)
        kernel->codelet.modes[i] = i == buffers - 1 ? STARPU_RW : STARPU_R;
    for (int worker = 0; worker < (int)starpu_worker_get_count(); worker++) {
        const int device = starpu_worker_get_devid(worker);
        cl_command_queue queue = nullptr;
        note(starpu_opencl_load_kernel(&kernel->kernels[device], &queue, &program, name, device));
    }
}

void peer_submit(struct peer_kernel *kernel, const starpu_data_handle_t *buffers,
                 const uint32_t *scalars, int priority)
{
    struct starpu_task *task = starpu_task_create();
    task->cl = &kernel->codelet;
    task->cl_arg = (void *)scalars;
    task->priority = priority;
    for (int i = 0; i < kernel->codelet.nbuffers; i++)
        task->handles[i] = buffers[i];
    note(starpu_task_submit(task));
}

bool peer_finish(void)
{
    note(starpu_task_wait_for_all());
    return failure == 0 || complain("error %d under StarPU", failure);
}
