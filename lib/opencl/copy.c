/* Picks the OpenCL command for a copy. */
#include "opencl/build.h"
#include "opencl/queue.h"

static bool is_packed(const struct stride_pattern *pattern)
{
    return stride_pattern_span(pattern) == pattern->run_bytes * pattern->runs * pattern->planes;
}

static cldag_status copy_packed(const struct submission *submission, const struct endpoint *from,
                                const struct endpoint *to)
{
    const size_t bytes = stride_pattern_span(&from->pattern);
    const size_t source = from->pattern.offset;
    const size_t target = to->pattern.offset;
    if (!from->memory)
        return ENQUEUE(clEnqueueWriteBuffer, submission, to->memory, CL_FALSE, target, bytes,
                       from->host + source);
    if (!to->memory)
        return ENQUEUE(clEnqueueReadBuffer, submission, from->memory, CL_FALSE, source, bytes,
                       to->host + target);
    return ENQUEUE(clEnqueueCopyBuffer, submission, from->memory, to->memory, source, target,
                   bytes);
}

static cldag_status copy_rectangle(const struct submission *submission, const struct endpoint *from,
                                   const struct endpoint *to)
{
    const struct stride_pattern *const in = &from->pattern;
    const struct stride_pattern *const out = &to->pattern;
    const size_t region[3] = {in->run_bytes, in->runs, in->planes};
    const size_t source[3] = {in->offset, 0, 0};
    const size_t target[3] = {out->offset, 0, 0};
    const size_t start[3] = {0, 0, 0};
    if (!from->memory)
        return ENQUEUE(clEnqueueWriteBufferRect, submission, to->memory, CL_FALSE, target, start,
                       region, out->run_pitch, out->plane_pitch, in->run_pitch, in->plane_pitch,
                       from->host + in->offset);
    if (!to->memory)
        return ENQUEUE(clEnqueueReadBufferRect, submission, from->memory, CL_FALSE, source, start,
                       region, in->run_pitch, in->plane_pitch, out->run_pitch, out->plane_pitch,
                       to->host + out->offset);
    return ENQUEUE(clEnqueueCopyBufferRect, submission, from->memory, to->memory, source, target,
                   region, in->run_pitch, in->plane_pitch, out->run_pitch, out->plane_pitch);
}

static cldag_status set_endpoint(cl_kernel kernel, uint32_t index, const struct endpoint *endpoint)
{
    const struct stride_pattern *const pattern = &endpoint->pattern;
    const cl_ulong layout[4] = {pattern->offset, pattern->run_pitch, pattern->plane_pitch, 0};
    TRY(kernel_set_argument(kernel, index, sizeof(cl_mem), &endpoint->memory));
    return kernel_set_argument(kernel, index + 1, sizeof layout, layout);
}

static cldag_status copy_by_kernel(struct driver *driver, uint32_t device,
                                   const struct submission *submission, const struct endpoint *from,
                                   const struct endpoint *to)
{
    enum { GROUP = 64 };
    static const char text[] = {
#embed "kernels/copy_runs.cl" suffix(, 0)
    };
    if (!driver->devices[device].copy_runs)
        TRY(build_own_kernel(driver, device, text, "copy_runs",
                             &driver->devices[device].copy_runs));
    cl_kernel kernel = driver->devices[device].copy_runs;
    const cl_ulong run_bytes = from->pattern.run_bytes;
    const cl_ulong runs = from->pattern.runs;
    TRY(set_endpoint(kernel, 0, from));
    TRY(set_endpoint(kernel, 2, to));
    TRY(kernel_set_argument(kernel, 4, sizeof run_bytes, &run_bytes));
    TRY(kernel_set_argument(kernel, 5, sizeof runs, &runs));
    const struct launch_range range = {
        .dimensions = 2,
        .size = {(runs + GROUP - 1) / GROUP * GROUP, from->pattern.planes},
        .local = {GROUP, 1}};
    return queue_launch(submission, kernel, &range);
}

cldag_status queue_copy(struct driver *driver, uint32_t device, const struct submission *submission,
                        const struct endpoint *from, const struct endpoint *to)
{
    const struct device *const facts = &driver->machine.devices[device];
    if (is_packed(&from->pattern) && is_packed(&to->pattern))
        return copy_packed(submission, from, to);
    if (from->memory && to->memory && !facts->uses_host_memory &&
        stride_pattern_is_narrow(&from->pattern))
        return copy_by_kernel(driver, device, submission, from, to);
    return copy_rectangle(submission, from, to);
}
