#include "opencl/inspect.h"

#include "opencl/build.h"
#include "opencl/call.h"

enum { CHUNK = 64, GROUP = 64, MOST_GROUPS = 1 << 18 };

cldag_status queue_inspect(struct driver *driver, uint32_t device, cl_command_queue queue,
                           struct inspected memory, const struct inspection *inspection)
{
    static const char text[] = {
#embed "kernels/inspect.cl" suffix(, 0)
    };
    cl_kernel *const kernel = &driver->devices[device].inspect;
    if (!*kernel)
        TRY(build_own_kernel(driver, device, text, "cldag_inspect", kernel));
    TRY(kernel_set_argument(*kernel, 0, sizeof(cl_mem), &memory.copy));
    TRY(kernel_set_argument(*kernel, 1, sizeof(cl_mem), &memory.slab));
    TRY(kernel_set_argument(*kernel, 2, sizeof(cl_mem), &memory.findings));
    TRY(kernel_set_argument(*kernel, 3, sizeof *inspection, inspection));
    size_t group;
    TRY(OPENCL_INFO(group, clGetKernelWorkGroupInfo, *kernel, driver->devices[device].id,
                    CL_KERNEL_WORK_GROUP_SIZE));
    group = min_size(group, GROUP);
    const size_t chunks =
        (inspection->run_bytes + CHUNK - 1) / CHUNK * inspection->runs * inspection->planes;
    const struct launch_range range = {.dimensions = 1,
                                       .size = {min_size(chunks / group + 1, MOST_GROUPS) * group},
                                       .local = {group}};
    return queue_launch(&(struct submission){.queue = queue}, *kernel, &range);
}
