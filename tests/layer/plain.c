#include "layer/plain.h"

#include <stdlib.h>

cl_device_id device;
cl_context context;
cl_command_queue queue;
cl_mem buffer;

void open_device(void)
{
    ck_assert_int_eq(setenv("POCL_DEVICES", "pthread", 1), 0);
    layer_request();
    cl_platform_id platforms[16] = {};
    ck_assert_int_eq(clGetPlatformIDs(16, platforms, nullptr), CL_SUCCESS);
    ck_assert(layer_is_loaded());
    for (size_t i = 0; i < 16 && platforms[i] && !device; i++)
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, nullptr);
    context = clCreateContext(nullptr, 1, &device, nullptr, nullptr, nullptr);
    queue = clCreateCommandQueue(context, device, 0, nullptr);
    buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, nullptr, nullptr);
    ck_assert(queue && buffer);
}

cl_int launch(cl_command_queue on, size_t first, size_t items, const cl_event *wait)
{
    static cl_kernel kernel;
    const char *source = "kernel void cldag_part_mark(global char *a, ulong first) { a[first + "
                         "get_global_id(0)]++; }";
    if (!kernel) {
        cl_program program = clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
        ASSERT_CL(clBuildProgram(program, 0, nullptr, nullptr, nullptr, nullptr));
        kernel = clCreateKernel(program, "cldag_part_mark", nullptr);
    }
    ASSERT_CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    ASSERT_CL(clSetKernelArg(kernel, 1, sizeof(cl_ulong), &(cl_ulong){first}));
    return clEnqueueNDRangeKernel(on, kernel, 1, nullptr, &items, nullptr, wait != nullptr, wait,
                                  nullptr);
}
