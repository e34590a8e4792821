#include "plain.h"

#include "../examples/common/complain.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 16 };

static void note(struct plain *plain, cl_int error, const char *action)
{
    if (plain->error == CL_SUCCESS) {
        plain->error = error;
        plain->failed_action = action;
    }
}

static cl_int open_device(struct plain *plain, cl_device_type type)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0, units = 0;
    cl_int error = clGetPlatformIDs(MOST_PLATFORMS, platforms, &count);
    if (error != CL_SUCCESS)
        return error;
    error = CL_DEVICE_NOT_FOUND;
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS && error != CL_SUCCESS; i++)
        error = clGetDeviceIDs(platforms[i], type, 1, &plain->device, NULL);
    if (error == CL_SUCCESS)
        error =
            clGetDeviceInfo(plain->device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    plain->compute_units = units;
    if (error == CL_SUCCESS)
        plain->context = clCreateContext(NULL, 1, &plain->device, NULL, NULL, &error);
    if (error == CL_SUCCESS)
        plain->queue = clCreateCommandQueue(plain->context, plain->device, 0, &error);
    return error;
}

static cl_int build(struct plain *plain, const char **texts, const char *options)
{
    cl_uint count = 0;
    while (texts[count])
        count++;
    cl_int error = CL_SUCCESS;
    plain->program = clCreateProgramWithSource(plain->context, count, texts, NULL, &error);
    return error == CL_SUCCESS ? clBuildProgram(plain->program, 0, NULL, options, NULL, NULL)
                               : error;
}

bool plain_open(struct plain *plain, const char *kind, const char **texts, const char *options)
{
    *plain = (struct plain){0};
    kind = kind ? kind : getenv("CLDAG_DEVICES");
    if (!kind || (strcmp(kind, "gpu") != 0 && strcmp(kind, "cpu") != 0))
        return complain("this baseline needs CLDAG_DEVICES=gpu or CLDAG_DEVICES=cpu");
    const cl_device_type type = strcmp(kind, "gpu") == 0 ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
    note(plain, open_device(plain, type), "open the device");
    if (plain->error == CL_SUCCESS)
        note(plain, build(plain, texts, options), "build the program");
    return plain_finish(plain);
}

/* Releasing NULL only returns an error. */
void plain_close(struct plain *plain)
{
    for (size_t i = 0; i < plain->kernel_count; i++)
        clReleaseKernel(plain->kernels[i]);
    for (size_t i = 0; i < plain->buffer_count; i++)
        clReleaseMemObject(plain->buffers[i]);
    clReleaseProgram(plain->program);
    clReleaseCommandQueue(plain->queue);
    clReleaseContext(plain->context);
}

cl_mem plain_buffer(struct plain *plain, size_t bytes)
{
    cl_int error = CL_OUT_OF_RESOURCES;
    cl_mem buffer = NULL;
    if (plain->buffer_count < PLAIN_MOST_OBJECTS)
        buffer = plain->buffers[plain->buffer_count++] =
            clCreateBuffer(plain->context, CL_MEM_READ_WRITE, bytes, NULL, &error);
    note(plain, error, "make a buffer");
    return buffer;
}

cl_kernel plain_kernel(struct plain *plain, const char *name, const struct plain_arg *arguments)
{
    cl_int error = CL_OUT_OF_RESOURCES;
    cl_kernel kernel = NULL;
    if (plain->kernel_count < PLAIN_MOST_OBJECTS)
        kernel = plain->kernels[plain->kernel_count++] =
            clCreateKernel(plain->program, name, &error);
    for (cl_uint i = 0; arguments[i].size > 0 && error == CL_SUCCESS; i++)
        error = clSetKernelArg(kernel, i, arguments[i].size, arguments[i].value);
    note(plain, error, "set up a kernel");
    return kernel;
}

void plain_write(struct plain *plain, cl_mem buffer, size_t bytes, const void *host)
{
    note(plain, clEnqueueWriteBuffer(plain->queue, buffer, CL_TRUE, 0, bytes, host, 0, NULL, NULL),
         "upload");
}

void plain_read(struct plain *plain, cl_mem buffer, size_t bytes, void *host)
{
    note(plain, clEnqueueReadBuffer(plain->queue, buffer, CL_TRUE, 0, bytes, host, 0, NULL, NULL),
         "download");
}

void plain_launch(struct plain *plain, cl_kernel kernel, cl_uint dimensions, const size_t *range,
                  const size_t *local)
{
    note(
        plain,
        clEnqueueNDRangeKernel(plain->queue, kernel, dimensions, NULL, range, local, 0, NULL, NULL),
        "launch");
}

bool plain_finish(struct plain *plain)
{
    note(plain, clFinish(plain->queue), "finish");
    return plain->error == CL_SUCCESS ||
           complain("OpenCL error %d when trying to %s", plain->error, plain->failed_action);
}

void plain_describe(const struct plain *plain)
{
    char name[256] = "";
    clGetDeviceInfo(plain->device, CL_DEVICE_NAME, sizeof name, name, NULL);
    printf("device 0: 100.0%%  %s, in plain OpenCL\n", name);
}
