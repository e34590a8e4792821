#include "opencl/parameters.h"

#include "source/spare.h"

#include <string.h>

static enum parameter_kind kind_of(cl_kernel_arg_address_qualifier space, const char *type_name)
{
    if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE)
        return strcmp(type_name, "sampler_t") == 0 || strcmp(type_name, "queue_t") == 0 ||
                       (strncmp(type_name, "image", 5) == 0 && strstr(type_name, "d_t"))
                   ? PARAMETER_OPAQUE
                   : PARAMETER_VALUE;
    if (!strchr(type_name, '*'))
        return PARAMETER_OPAQUE;
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        return PARAMETER_LOCAL;
    return space == CL_KERNEL_ARG_ADDRESS_CONSTANT ? PARAMETER_CONSTANT : PARAMETER_GLOBAL;
}

static cldag_status read_parameter(cl_kernel handle, cl_uint index, struct parameter *parameter)
{
    cl_kernel_arg_address_qualifier space;
    cl_kernel_arg_type_qualifier qualifiers;
    TRY(OPENCL_INFO(space, clGetKernelArgInfo, handle, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER));
    TRY(OPENCL_INFO(qualifiers, clGetKernelArgInfo, handle, index, CL_KERNEL_ARG_TYPE_QUALIFIER));
    TRY_OPENCL_STRING(&parameter->name, clGetKernelArgInfo, handle, index, CL_KERNEL_ARG_NAME);
    TRY_OPENCL_STRING(&parameter->type_name, clGetKernelArgInfo, handle, index,
                      CL_KERNEL_ARG_TYPE_NAME);
    parameter->kind = kind_of(space, parameter->type_name);
    parameter->is_const =
        (qualifiers & CL_KERNEL_ARG_TYPE_CONST) || parameter->kind == PARAMETER_CONSTANT;
    parameter->is_restrict = qualifiers & CL_KERNEL_ARG_TYPE_RESTRICT;
    return CLDAG_OK;
}

static bool has_only_spare(cl_kernel handle, cl_uint count)
{
    char name[sizeof SPARE_PARAMETER];
    /* Asking for a longer name fails. */
    return count == 1 &&
           clGetKernelArgInfo(handle, 0, CL_KERNEL_ARG_NAME, sizeof name, name, nullptr) ==
               CL_SUCCESS &&
           strcmp(name, SPARE_PARAMETER) == 0;
}

static cldag_status read_parameters(cl_kernel handle, struct kernel *kernel)
{
    cl_uint count;
    TRY(OPENCL_INFO(count, clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS));
    if (has_only_spare(handle, count))
        return CLDAG_OK;
    for (cl_uint i = 0; i < count; i++) {
        TRY(ARRAY_PUSH(&kernel->parameters, (struct parameter){}));
        TRY(read_parameter(handle, i, &kernel->parameters.items[i]));
    }
    return CLDAG_OK;
}

static cldag_status read_signature(cl_program program, const char *name, struct kernel *kernel)
{
    const size_t skipped = strstr(name, RENAMED_PREFIX) == name ? strlen(RENAMED_PREFIX) : 0;
    kernel->name = strdup(name + skipped);
    if (!kernel->name)
        return FAIL_NO_MEMORY();
    cl_kernel handle;
    cl_int code;
    TRY(OPENCL_NEW(&handle, &code, clCreateKernel, program, name));
    const cldag_status status = read_parameters(handle, kernel);
    clReleaseKernel(handle);
    return status;
}

static cldag_status read_signatures(cl_program program, char **names, kernel_list *signatures)
{
    /* NVIDIA's driver crashes when asked for the names of no kernels. */
    size_t count;
    TRY(OPENCL_INFO(count, clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS));
    if (count == 0)
        return CLDAG_OK;
    TRY_OPENCL_STRING(names, clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES);
    char *rest;
    for (char *name = strtok_r(*names, ";", &rest); name; name = strtok_r(nullptr, ";", &rest)) {
        TRY(ARRAY_PUSH(signatures, (struct kernel){}));
        TRY(read_signature(program, name, &signatures->items[signatures->count - 1]));
    }
    return CLDAG_OK;
}

cldag_status parameters_read(cl_program program, kernel_list *signatures)
{
    char *names = nullptr;
    const cldag_status status = read_signatures(program, &names, signatures);
    free(names);
    return status;
}

cldag_status parameters_set_spare(cl_kernel kernel)
{
    cl_uint count;
    TRY(OPENCL_INFO(count, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
    const cl_int unused = 0;
    return count == 0 ? CLDAG_OK : OPENCL(clSetKernelArg, kernel, 0, sizeof unused, &unused);
}
