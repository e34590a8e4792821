/* The program of docs/porting.md at each of its steps, which all must give the right values. */
#include <cldag_opencl.h>
#include <math.h>
#include <stdio.h>

enum { COUNT = 1024, PEAK = 512, STEPS = 100 };
enum stage { STAGE_NATIVE, STAGE_BARE, STAGE_FOOTPRINTS, STAGES };

static const char *source =
    "kernel void smooth(global float *to, global const float *from, int n) {\n"
    "    int i = get_global_id(0);\n"
    "    to[i] = (from[max(i - 1, 0)] + 2 * from[i] + from[min(i + 1, n - 1)]) / 4;\n"
    "}\n";

static int enqueue_smooth(void *kernel, const cldag_native *native)
{
    const int n = *(const int *)native->values[2];
    const size_t size = (size_t)n;
    return clSetKernelArg(kernel, 0, sizeof(cl_mem), &native->memory[0]) ||
           clSetKernelArg(kernel, 1, sizeof(cl_mem), &native->memory[1]) ||
           clSetKernelArg(kernel, 2, sizeof n, &n) ||
           clEnqueueNDRangeKernel(native->queue, kernel, 1, nullptr, &size, nullptr, 0, nullptr,
                                  nullptr);
}

static bool run_stage(enum stage stage, cl_context context, cl_device_id device, cl_kernel kernel,
                      cl_mem pair[2])
{
    const int n = COUNT;
    cldag_context *wrapped = cldag_context_wrap(context, &device, 1);
    cldag_buffer *buffers[2];
    for (int i = 0; i < 2; i++)
        buffers[i] = cldag_buffer_wrap(wrapped, pair[i], CLDAG_FLOAT, CLDAG_SHAPE(n));

    cldag_program *program = cldag_program_from_source(wrapped, source, nullptr);
    cldag_graph *two_steps = cldag_graph_new(wrapped), *graph = cldag_graph_new(wrapped);
    for (int i = 0; i < 2; i++) {
        if (stage == STAGE_NATIVE)
            cldag_add_native(two_steps, enqueue_smooth, kernel, cldag_out(buffers[1 - i], nullptr),
                             cldag_in(buffers[i], nullptr), cldag_int(n));
        else if (stage == STAGE_BARE)
            cldag_add_kernel(two_steps, program, "smooth", CLDAG_RANGE(n), buffers[1 - i],
                             buffers[i], cldag_int(n));
        else
            cldag_add_kernel(two_steps, program, "smooth", CLDAG_RANGE(n),
                             cldag_out(buffers[1 - i], "[x]"), cldag_in(buffers[i], "[x-1..x+1]"),
                             cldag_int(n));
    }
    cldag_add_repeat(graph, two_steps, STEPS / 2);
    const cldag_status status = cldag_run(graph);
    cldag_context_free(wrapped);
    if (status != CLDAG_OK)
        puts(cldag_last_error());
    return status == CLDAG_OK;
}

/* Smoothing spreads a spike into a binomial distribution. */
static bool is_smooth(const float *values)
{
    double expected = ldexp(1000, -2 * STEPS);
    for (int k = 0; k <= 2 * STEPS; k++) {
        if (!(fabs(values[PEAK - STEPS + k] - expected) < 1e-3))
            return false;
        expected *= (2.0 * STEPS - k) / (k + 1);
    }
    return true;
}

int main(void)
{
    cl_platform_id platform = nullptr;
    cl_device_id device = nullptr;
    clGetPlatformIDs(1, &platform, nullptr);
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, nullptr);
    cl_context context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, nullptr);
    cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    clBuildProgram(program, 1, &device, nullptr, nullptr, nullptr);
    cl_kernel kernel = clCreateKernel(program, "smooth", nullptr);

    int right = 0;
    for (enum stage stage = 0; stage < STAGES; stage++) {
        float values[COUNT] = {[PEAK] = 1000};
        cl_mem pair[2];
        for (int i = 0; i < 2; i++)
            pair[i] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, nullptr);
        const bool ran = run_stage(stage, context, device, kernel, pair);
        clEnqueueReadBuffer(queue, pair[0], CL_TRUE, 0, sizeof values, values, 0, nullptr, nullptr);
        right += ran && is_smooth(values);
        clReleaseMemObject(pair[0]);
        clReleaseMemObject(pair[1]);
    }
    clReleaseKernel(kernel);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    printf("totals: %d passed, %d failed\n", right, STAGES - right);
    return right != STAGES;
}
