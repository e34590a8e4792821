/* The calls that only ask. Some answers can be faked. */
#include "layer/internal.h"

#include <string.h>

#define ANSWER_PARAMETERS cl_uint name, size_t size, void *value, size_t *size_ret
#define ANSWER name, size, value, size_ret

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

static cl_int get_device_info(cl_device_id device, ANSWER_PARAMETERS)
{
    const char *const fake = name == CL_DRIVER_VERSION ? faults.driver_version
                             : name == CL_DEVICE_NAME  ? faults.device_name
                                                       : nullptr;
    return fake ? answer(fake, size, value, size_ret)
                : UNLESS_FAILING(clGetDeviceInfo, device, ANSWER);
}

static cl_int get_platform_info(cl_platform_id platform, ANSWER_PARAMETERS)
{
    const char *const fake = name == CL_PLATFORM_VERSION ? faults.platform_version
                             : name == CL_PLATFORM_NAME  ? faults.platform_name
                                                         : nullptr;
    return fake ? answer(fake, size, value, size_ret)
                : UNLESS_FAILING(clGetPlatformInfo, platform, ANSWER);
}

static cl_int get_argument_info(cl_kernel kernel, cl_uint index, ANSWER_PARAMETERS)
{
    return faults.lacks_argument_info ? CL_KERNEL_ARG_INFO_NOT_AVAILABLE
                                      : UNLESS_FAILING(clGetKernelArgInfo, kernel, index, ANSWER);
}

static cl_int get_platforms(cl_uint room, cl_platform_id *platforms, cl_uint *count)
{
    return UNLESS_FAILING(clGetPlatformIDs, room, platforms, count);
}

static cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint room,
                          cl_device_id *devices, cl_uint *count)
{
    return UNLESS_FAILING(clGetDeviceIDs, platform, type, room, devices, count);
}

/* Each defines pass_FUNCTION: for a question about an object, or about one on a device. */
#define PASS_QUESTION(function, type)                                                              \
    static cl_int pass_##function(type object, ANSWER_PARAMETERS)                                  \
    {                                                                                              \
        return UNLESS_FAILING(function, object, ANSWER);                                           \
    }
#define PASS_DEVICE_QUESTION(function, type)                                                       \
    static cl_int pass_##function(type object, cl_device_id device, ANSWER_PARAMETERS)             \
    {                                                                                              \
        return UNLESS_FAILING(function, object, device, ANSWER);                                   \
    }

PASS_QUESTION(clGetCommandQueueInfo, cl_command_queue)
PASS_QUESTION(clGetContextInfo, cl_context)
PASS_QUESTION(clGetEventProfilingInfo, cl_event)
PASS_QUESTION(clGetKernelInfo, cl_kernel)
PASS_QUESTION(clGetMemObjectInfo, cl_mem)
PASS_QUESTION(clGetProgramInfo, cl_program)
PASS_DEVICE_QUESTION(clGetKernelWorkGroupInfo, cl_kernel)
PASS_DEVICE_QUESTION(clGetProgramBuildInfo, cl_program)

void intercept_questions(cl_icd_dispatch *table)
{
    table->clGetPlatformIDs = get_platforms;
    table->clGetDeviceIDs = get_devices;
    table->clGetPlatformInfo = get_platform_info;
    table->clGetDeviceInfo = get_device_info;
    table->clGetKernelArgInfo = get_argument_info;
    table->clGetCommandQueueInfo = pass_clGetCommandQueueInfo;
    table->clGetContextInfo = pass_clGetContextInfo;
    table->clGetEventProfilingInfo = pass_clGetEventProfilingInfo;
    table->clGetKernelInfo = pass_clGetKernelInfo;
    table->clGetMemObjectInfo = pass_clGetMemObjectInfo;
    table->clGetProgramInfo = pass_clGetProgramInfo;
    table->clGetKernelWorkGroupInfo = pass_clGetKernelWorkGroupInfo;
    table->clGetProgramBuildInfo = pass_clGetProgramBuildInfo;
}
