#include "plain.h"

#include "../examples/common/complain.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PLATFORMS = 16 };

void plain_note(struct plain *plain, cl_int error, const char *action)
{
    if (plain->error == CL_SUCCESS) {
        plain->error = error;
        plain->failed_action = action;
    }
}

static bool names(const char *selector, const char *kind)
{
    const size_t length = strlen(kind);
    return selector && strncmp(selector, kind, length) == 0 &&
           (selector[length] == '\0' || strcmp(selector + length, ":0") == 0);
}

bool plain_choose_type(const char *kind, cl_device_type *type)
{
    kind = kind ? kind : getenv("CLDAG_DEVICES");
    *type = names(kind, "gpu") ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
    return names(kind, "gpu") || names(kind, "cpu") ||
           complain("this baseline needs CLDAG_DEVICES=gpu or CLDAG_DEVICES=cpu");
}

bool plain_find(const char *kind, cl_device_id *device)
{
    cl_device_type type = 0;
    if (!plain_choose_type(kind, &type))
        return false;
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    clGetPlatformIDs(MOST_PLATFORMS, platforms, &count);
    for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++)
        if (clGetDeviceIDs(platforms[i], type, 1, device, nullptr) == CL_SUCCESS)
            return true;
    return complain("OpenCL has no such device");
}

static cl_int open_device(struct plain *plain)
{
    cl_uint units = 0;
    cl_int error =
        clGetDeviceInfo(plain->device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, nullptr);
    plain->compute_units = units;
    if (error == CL_SUCCESS)
        plain->context = clCreateContext(nullptr, 1, &plain->device, nullptr, nullptr, &error);
    return error;
}

static cl_int build(struct plain *plain, const char **texts, const char *options)
{
    cl_uint count = 0;
    while (texts[count])
        count++;
    cl_int error = CL_SUCCESS;
    plain->program = clCreateProgramWithSource(plain->context, count, texts, nullptr, &error);
    return error == CL_SUCCESS
               ? clBuildProgram(plain->program, 0, nullptr, options, nullptr, nullptr)
               : error;
}

bool plain_open_device(struct plain *plain, cl_device_id device, const char **texts,
                       const char *options)
{
    *plain = (struct plain){.device = device};
    plain_note(plain, open_device(plain), "open the device");
    plain->queue = plain_queue(plain);
    if (plain->error == CL_SUCCESS && texts)
        plain_note(plain, build(plain, texts, options), "build the program");
    return plain_finish(plain);
}

bool plain_open(struct plain *plain, const char *kind, const char **texts, const char *options)
{
    *plain = (struct plain){};
    cl_device_id device = nullptr;
    return plain_find(kind, &device) && plain_open_device(plain, device, texts, options);
}

/* Releasing NULL only returns an error. */
void plain_clear(struct plain *plain)
{
    for (size_t i = 0; i < plain->kernel_count; i++)
        clReleaseKernel(plain->kernels[i]);
    for (size_t i = 0; i < plain->buffer_count; i++)
        clReleaseMemObject(plain->buffers[i]);
    plain->kernel_count = plain->buffer_count = 0;
}

void plain_close(struct plain *plain)
{
    plain_clear(plain);
    clReleaseProgram(plain->program);
    for (size_t i = 0; i < plain->queue_count; i++)
        clReleaseCommandQueue(plain->queues[i]);
    clReleaseContext(plain->context);
}

cl_command_queue plain_queue(struct plain *plain)
{
    cl_int error = CL_OUT_OF_RESOURCES;
    cl_command_queue queue = nullptr;
    if (plain->queue_count < PLAIN_MOST_OBJECTS)
        queue = plain->queues[plain->queue_count++] =
            clCreateCommandQueue(plain->context, plain->device, 0, &error);
    plain_note(plain, error, "make a queue");
    return queue;
}

static cl_mem new_buffer(struct plain *plain, cl_mem_flags flags, size_t bytes)
{
    cl_int error = CL_OUT_OF_RESOURCES;
    cl_mem buffer = nullptr;
    if (plain->buffer_count < PLAIN_MOST_OBJECTS)
        buffer = plain->buffers[plain->buffer_count++] =
            clCreateBuffer(plain->context, flags, bytes, nullptr, &error);
    plain_note(plain, error, "make a buffer");
    return buffer;
}

cl_mem plain_buffer(struct plain *plain, size_t bytes)
{
    return new_buffer(plain, CL_MEM_READ_WRITE, bytes);
}

void *plain_pinned(struct plain *plain, size_t bytes)
{
    cl_int error = CL_SUCCESS;
    void *memory =
        clEnqueueMapBuffer(plain->queue, new_buffer(plain, CL_MEM_ALLOC_HOST_PTR, bytes), CL_TRUE,
                           CL_MAP_READ | CL_MAP_WRITE, 0, bytes, 0, nullptr, nullptr, &error);
    plain_note(plain, error, "pin memory");
    return memory;
}

cl_kernel plain_kernel(struct plain *plain, const char *name, const struct plain_arg *arguments)
{
    cl_int error = CL_OUT_OF_RESOURCES;
    cl_kernel kernel = nullptr;
    if (plain->kernel_count < PLAIN_MOST_OBJECTS)
        kernel = plain->kernels[plain->kernel_count++] =
            clCreateKernel(plain->program, name, &error);
    for (cl_uint i = 0; arguments[i].size > 0 && error == CL_SUCCESS; i++)
        error = clSetKernelArg(kernel, i, arguments[i].size, arguments[i].value);
    plain_note(plain, error, "set up a kernel");
    return kernel;
}

void plain_write(struct plain *plain, cl_mem buffer, size_t bytes, const void *host)
{
    plain_note(
        plain,
        clEnqueueWriteBuffer(plain->queue, buffer, CL_TRUE, 0, bytes, host, 0, nullptr, nullptr),
        "upload");
}

void plain_read(struct plain *plain, cl_mem buffer, size_t bytes, void *host)
{
    plain_note(
        plain,
        clEnqueueReadBuffer(plain->queue, buffer, CL_TRUE, 0, bytes, host, 0, nullptr, nullptr),
        "download");
}

void plain_launch(struct plain *plain, cl_kernel kernel, cl_uint dimensions, const size_t *range,
                  const size_t *local)
{
    plain_note(plain,
               clEnqueueNDRangeKernel(plain->queue, kernel, dimensions, nullptr, range, local, 0,
                                      nullptr, nullptr),
               "launch");
}

bool plain_finish(struct plain *plain)
{
    for (size_t i = 0; i < plain->queue_count; i++)
        plain_note(plain, clFinish(plain->queues[i]), "finish");
    return plain->error == CL_SUCCESS ||
           complain("OpenCL error %d when trying to %s", plain->error, plain->failed_action);
}

void plain_describe(const struct plain *plain)
{
    char name[256] = "";
    clGetDeviceInfo(plain->device, CL_DEVICE_NAME, sizeof name, name, nullptr);
    printf("device 0: 100.0%%  %s, in plain OpenCL\n", name);
}
