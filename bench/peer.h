/* StarPU with OpenCL workers alone, on the kind of device that CLDAG_DEVICES says, for the
 * baselines. Its data are vectors, and each task launches one work-group. */
#ifndef BENCH_PEER_H
#define BENCH_PEER_H

#include "plain.h"

#include <starpu.h>

/* Starts a worker for each device, up to `most_devices`, and builds the source for them. Close it
 * only if it succeeds. */
bool peer_open(const char *policy, int most_devices, const char *source);
void peer_close(void);

/* A kernel whose parameters are the task's buffers and then some uints. */
struct peer_kernel {
    struct starpu_codelet codelet; /* first, since a task knows only this */
    struct starpu_perfmodel model;
    cl_kernel kernels[STARPU_MAXOPENCLDEVS];
    size_t group;
    cl_uint scalar_count;
};

/* It reads its buffers, and also writes the last. It must stay in place until the close. */
void peer_kernel_init(struct peer_kernel *kernel, const char *name, int buffers, cl_uint scalars,
                      size_t group);

/* The scalars must last until the task is done. Higher priorities go first. */
void peer_submit(struct peer_kernel *kernel, const starpu_data_handle_t *buffers,
                 const uint32_t *scalars, int priority);

/* Waits for every task, and complains if anything has failed. */
bool peer_finish(void);

#endif
