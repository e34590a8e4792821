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
    cl_platform_id platforms[16] = {0};
    ck_assert_int_eq(clGetPlatformIDs(16, platforms, NULL), CL_SUCCESS);
    ck_assert(layer_is_loaded());
    for (size_t i = 0; i < 16 && platforms[i] && !device; i++)
        clGetDeviceIDs(platforms[i], CL_DEVICE_TYPE_CPU, 1, &device, NULL);
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    buffer = clCreateBuffer(context, CL_MEM_READ_WRITE, BYTES, NULL, NULL);
    ck_assert(queue && buffer);
}

cl_int launch(cl_command_queue on, size_t first, size_t items, const cl_event *wait)
{
    static cl_kernel kernel;
    const char *source = "kernel void cldag_part_mark(global char *a, ulong first) { a[first + "
                         "get_global_id(0)]++; }";
    if (!kernel) {
        cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
        ASSERT_CL(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
        kernel = clCreateKernel(program, "cldag_part_mark", NULL);
    }
    ASSERT_CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    ASSERT_CL(clSetKernelArg(kernel, 1, sizeof(cl_ulong), &(cl_ulong){first}));
    return clEnqueueNDRangeKernel(on, kernel, 1, NULL, &items, NULL, wait != NULL, wait, NULL);
}
