/* The example's textbook kernel, with the same text and work-groups, launched by plain OpenCL on
 * the first GPU or CPU: a baseline for the red-black example. */
#include "../examples/solver/complain.h"
#include "../examples/solver/launch.h"
#include "../examples/solver/solver.h"

#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 16 };

struct solver {
    const struct grid *start;
    struct launch launch;
    cl_device_id device;
    cl_context context;
    cl_command_queue queue;
    cl_program program;
    cl_mem buffer;
    cl_kernel kernels[2]; /* one for each colour, so that the loop sets no argument */
};

static bool succeeded(cl_int error, const char *action)
{
    return error == CL_SUCCESS || complain("OpenCL error %d when trying to %s", error, action);
}

static bool open_device(struct solver *solver, cl_device_type type)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    if (!succeeded(clGetPlatformIDs(MOST_PLATFORMS, platforms, &count), "list the platforms"))
        return false;
    cl_int error = CL_DEVICE_NOT_FOUND;
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS && error != CL_SUCCESS; i++)
        error = clGetDeviceIDs(platforms[i], type, 1, &solver->device, NULL);
    if (error == CL_SUCCESS)
        solver->context = clCreateContext(NULL, 1, &solver->device, NULL, NULL, &error);
    if (error == CL_SUCCESS)
        solver->queue = clCreateCommandQueue(solver->context, solver->device, 0, &error);
    if (error == CL_SUCCESS)
        solver->buffer = clCreateBuffer(solver->context, CL_MEM_READ_WRITE,
                                        grid_bytes(solver->start), NULL, &error);
    return succeeded(error, "open the device");
}

static bool build_program(struct solver *solver, double omega)
{
    char *source = launch_source(&solver->launch, solver->start, omega);
    if (!source)
        return false;
    cl_int error = CL_SUCCESS;
    solver->program =
        clCreateProgramWithSource(solver->context, 1, &(const char *){source}, NULL, &error);
    free(source);
    if (error == CL_SUCCESS)
        error = clBuildProgram(solver->program, 0, NULL, solver->launch.defines, NULL, NULL);
    return succeeded(error, "build the program");
}

static bool make_kernel(struct solver *solver, double omega, cl_int colour)
{
    const struct grid *grid = solver->start;
    const cl_float float_omega = (cl_float)omega;
    const struct {
        size_t size;
        const void *value;
    } arguments[] = {
        {sizeof(cl_mem), &solver->buffer},
        {sizeof(cl_int), &(cl_int){(cl_int)grid->rows}},
        {sizeof(cl_int), &(cl_int){(cl_int)grid->columns}},
        {sizeof(cl_int), &(cl_int){(cl_int)grid->pitch}},
        {grid_cell_bytes(grid),
         grid->precision == PRECISION_FLOAT ? (const void *)&float_omega : &omega},
        {sizeof(cl_int), &colour},
    };
    cl_int error = CL_SUCCESS;
    solver->kernels[colour] = clCreateKernel(solver->program, "textbook", &error);
    for (cl_uint i = 0; i < sizeof arguments / sizeof arguments[0] && error == CL_SUCCESS; i++)
        error = clSetKernelArg(solver->kernels[colour], i, arguments[i].size, arguments[i].value);
    return succeeded(error, "set up the kernel");
}

struct solver *solver_new(const struct options *options, const struct grid *start)
{
    const char *devices = options->devices ? options->devices : "";
    const bool on_gpu = strcmp(devices, "gpu") == 0;
    if (options->kernel != KERNEL_TEXTBOOK || (!on_gpu && strcmp(devices, "cpu") != 0)) {
        complain("this baseline needs --kernel textbook, and --devices gpu or cpu");
        return NULL;
    }
    struct solver *solver = malloc(sizeof *solver);
    if (!solver) {
        complain("out of memory");
        return NULL;
    }
    *solver = (struct solver){.start = start, .launch = launch_textbook(start)};
    if (open_device(solver, on_gpu ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU) &&
        build_program(solver, options->omega) && make_kernel(solver, options->omega, 0) &&
        make_kernel(solver, options->omega, 1))
        return solver;
    solver_free(solver);
    return NULL;
}

/* Releasing NULL only returns an error. */
void solver_free(struct solver *solver)
{
    if (!solver)
        return;
    clReleaseKernel(solver->kernels[0]);
    clReleaseKernel(solver->kernels[1]);
    clReleaseProgram(solver->program);
    clReleaseMemObject(solver->buffer);
    clReleaseCommandQueue(solver->queue);
    clReleaseContext(solver->context);
    free(solver);
}

bool solver_load(struct solver *solver)
{
    const cl_int error =
        clEnqueueWriteBuffer(solver->queue, solver->buffer, CL_TRUE, 0, grid_bytes(solver->start),
                             solver->start->cells, 0, NULL, NULL);
    return succeeded(error, "upload") && succeeded(clFinish(solver->queue), "upload");
}

bool solver_iterate(struct solver *solver, size_t iterations)
{
    cl_int error = CL_SUCCESS;
    for (size_t sweep = 0; sweep < 2 * iterations && error == CL_SUCCESS; sweep++)
        error = clEnqueueNDRangeKernel(solver->queue, solver->kernels[sweep % 2], 2, NULL,
                                       solver->launch.range, solver->launch.local, 0, NULL, NULL);
    return succeeded(error, "launch") && succeeded(clFinish(solver->queue), "iterate");
}

bool solver_fetch(struct solver *solver, struct grid *result)
{
    return succeeded(clEnqueueReadBuffer(solver->queue, solver->buffer, CL_TRUE, 0,
                                         grid_bytes(result), result->cells, 0, NULL, NULL),
                     "download");
}

void solver_describe(const struct solver *solver)
{
    char name[256] = "";
    clGetDeviceInfo(solver->device, CL_DEVICE_NAME, sizeof name, name, NULL);
    printf("kernel: textbook, in plain OpenCL\ndevice 0: 100.0%%  %s\n", name);
}
