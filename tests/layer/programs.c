/* Counts how programs are made, and fakes what a cache of their binaries must notice. */
#include "layer/internal.h"

#include <stdatomic.h>
#include <string.h>

static atomic_size_t source_programs, binary_programs;

size_t layer_source_programs(void)
{
    return source_programs;
}

size_t layer_binary_programs(void)
{
    return binary_programs;
}

static cl_program counted(cl_program program, atomic_size_t *count)
{
    if (program) {
        record_objects(1);
        ++*count;
    }
    return program;
}

static cl_program create_from_source(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *status)
{
    return counted(driver->clCreateProgramWithSource(context, count, strings, lengths, status),
                   &source_programs);
}

static cl_program create_from_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *sizes, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *status)
{
    if (!faults.refuses_binaries)
        return counted(driver->clCreateProgramWithBinary(context, count, devices, sizes, binaries,
                                                         statuses, status),
                       &binary_programs);
    if (status)
        *status = CL_INVALID_BINARY;
    return NULL;
}

static cl_int get_argument_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name,
                                size_t size, void *value, size_t *size_ret)
{
    return faults.lacks_argument_info
               ? CL_KERNEL_ARG_INFO_NOT_AVAILABLE
               : driver->clGetKernelArgInfo(kernel, index, name, size, value, size_ret);
}

static cl_int answer(const char *string, size_t size, void *value, size_t *size_ret)
{
    const size_t needed = strlen(string) + 1;
    if (value && size < needed)
        return CL_INVALID_VALUE;
    if (value)
        memcpy(value, string, needed);
    if (size_ret)
        *size_ret = needed;
    return CL_SUCCESS;
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t size, void *value,
                              size_t *size_ret)
{
    const char *const fake = name == CL_DRIVER_VERSION ? faults.driver_version
                             : name == CL_DEVICE_NAME  ? faults.device_name
                                                       : NULL;
    return fake ? answer(fake, size, value, size_ret)
                : driver->clGetDeviceInfo(device, name, size, value, size_ret);
}

static cl_int get_platform_info(cl_platform_id platform, cl_platform_info name, size_t size,
                                void *value, size_t *size_ret)
{
    const char *const fake = name == CL_PLATFORM_VERSION ? faults.platform_version
                             : name == CL_PLATFORM_NAME  ? faults.platform_name
                                                         : NULL;
    return fake ? answer(fake, size, value, size_ret)
                : driver->clGetPlatformInfo(platform, name, size, value, size_ret);
}

void intercept_programs(cl_icd_dispatch *table)
{
    table->clCreateProgramWithSource = create_from_source;
    table->clCreateProgramWithBinary = create_from_binary;
    table->clGetKernelArgInfo = get_argument_info;
    table->clGetDeviceInfo = get_device_info;
    table->clGetPlatformInfo = get_platform_info;
}
