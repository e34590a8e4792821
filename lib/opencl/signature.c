/* Asks the drivers about a built program's kernels. */
#include "base/integer.h"
#include "opencl/build.h"
#include "opencl/program.h"
#include "source/refine.h"
#include "source/traits.h"

#include <string.h>

enum { ITEM_DIMENSION_LIMIT = 16 };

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

static cldag_status read_parameters(cl_kernel handle, cl_uint count, struct kernel *kernel)
{
    for (cl_uint i = 0; i < count; i++) {
        TRY(ARRAY_PUSH(&kernel->parameters, (struct parameter){0}));
        TRY(read_parameter(handle, i, &kernel->parameters.items[i]));
        kernel->can_be_wrapped &= kernel->parameters.items[i].kind != PARAMETER_OPAQUE;
    }
    return CLDAG_OK;
}

static cldag_status tighten_limits(cl_kernel handle, const struct logical_device *device,
                                   struct kernel *kernel)
{
    size_t group;
    size_t required[3];
    size_t items[ITEM_DIMENSION_LIMIT];
    cl_ulong used;
    cl_ulong available;
    TRY(OPENCL_INFO(group, clGetKernelWorkGroupInfo, handle, device->id,
                    CL_KERNEL_WORK_GROUP_SIZE));
    TRY(OPENCL_INFO(required, clGetKernelWorkGroupInfo, handle, device->id,
                    CL_KERNEL_COMPILE_WORK_GROUP_SIZE));
    TRY(OPENCL_INFO(used, clGetKernelWorkGroupInfo, handle, device->id, CL_KERNEL_LOCAL_MEM_SIZE));
    TRY(OPENCL_INFO(items, clGetDeviceInfo, device->id, CL_DEVICE_MAX_WORK_ITEM_SIZES));
    TRY(OPENCL_INFO(available, clGetDeviceInfo, device->id, CL_DEVICE_LOCAL_MEM_SIZE));
    kernel->safe_group = min_i64(kernel->safe_group, (int64_t)group);
    if (device->physical.quirks.understates_group_limit)
        TRY(OPENCL_INFO(group, clGetDeviceInfo, device->id, CL_DEVICE_MAX_WORK_GROUP_SIZE));
    kernel->group_limit = min_i64(kernel->group_limit, (int64_t)group);
    for (int d = 0; d < 3; d++) {
        kernel->required_local[d] = (int64_t)required[d];
        kernel->local_limit[d] = min_i64(kernel->local_limit[d], (int64_t)items[d]);
    }
    kernel->free_local_bytes = (uint64_t)max_i64(
        min_i64((int64_t)kernel->free_local_bytes, (int64_t)available - (int64_t)used), 0);
    return CLDAG_OK;
}

static cldag_status inspect(const struct driver *driver, uint32_t domain, cl_kernel handle,
                            struct kernel *kernel, bool *is_common)
{
    cl_uint count;
    TRY(build_count_parameters(handle, &count));
    if (domain == 0)
        TRY(read_parameters(handle, count, kernel));
    *is_common = count == kernel->parameters.count;
    DEVICE_SET_EACH (device, driver->domains[domain].members)
        TRY(tighten_limits(handle, &driver->devices[device], kernel));
    return CLDAG_OK;
}

static cldag_status describe_kernel(const struct driver *driver, const struct program *program,
                                    struct kernel *kernel, bool *is_common)
{
    *is_common = true;
    for (uint32_t domain = 0; domain < driver->machine.domain_count && *is_common; domain++) {
        cl_kernel handle;
        TRY(build_find_kernel(program->builds[domain].items[0].program, "", kernel->name, &handle));
        *is_common = handle;
        if (!handle)
            break;
        const cldag_status status = inspect(driver, domain, handle, kernel, is_common);
        clReleaseKernel(handle);
        TRY(status);
    }
    return CLDAG_OK;
}

static cldag_status add_kernel(const struct driver *driver, struct program *program,
                               const char *name)
{
    TRY(ARRAY_RESERVE(&program->kernels, program->kernels.count + 1));
    const size_t skipped = strstr(name, RENAMED_PREFIX) == name ? strlen(RENAMED_PREFIX) : 0;
    struct kernel kernel = {.name = strdup(name + skipped),
                            .is_renamed = skipped > 0,
                            .index = program->kernels.count,
                            .program = program,
                            .group_limit = INT64_MAX,
                            .safe_group = INT64_MAX,
                            .local_limit = {INT64_MAX, INT64_MAX, INT64_MAX},
                            .free_local_bytes = INT64_MAX,
                            .can_be_wrapped = true};
    if (!kernel.name)
        return FAIL_NO_MEMORY();
    bool is_common;
    const cldag_status status = describe_kernel(driver, program, &kernel, &is_common);
    if (status == CLDAG_OK && is_common)
        program->kernels.items[program->kernels.count++] = kernel;
    else
        kernel_free(&kernel);
    return status;
}

static cldag_status add_kernels(const struct driver *driver, struct program *program, char **names)
{
    TRY_OPENCL_STRING(names, clGetProgramInfo, program->builds[0].items[0].program,
                      CL_PROGRAM_KERNEL_NAMES);
    char *rest;
    for (char *name = strtok_r(*names, ";", &rest); name; name = strtok_r(NULL, ";", &rest))
        TRY(add_kernel(driver, program, name));
    return CLDAG_OK;
}

/* Elsewhere a call from a wrapper may silently share local variables between work-groups. Only the
 * text can tell which kernels have some: PoCL 5 reports no local memory for any. */
static bool can_wrap_local_variables(const struct driver *driver)
{
    for (uint32_t device = 0; device < driver->machine.device_count; device++)
        if (!driver->devices[device].physical.quirks.inlines_local_variables)
            return false;
    return true;
}

static cldag_status add_traits(const struct driver *driver, struct program *program,
                               const char ***names, unsigned **traits)
{
    const size_t count = program->kernels.count;
    TRY(ALLOCATE(names, count));
    TRY(ALLOCATE(traits, count));
    for (size_t i = 0; i < count; i++)
        (*names)[i] = program->kernels.items[i].name;
    TRY(source_traits(&program->source, *names, count, *traits));
    ARRAY_EACH (struct kernel, kernel, &program->kernels) {
        kernel->traits = (*traits)[kernel->index];
        kernel->can_be_wrapped &=
            !(kernel->traits & TRAIT_LOCAL_VARIABLES) || can_wrap_local_variables(driver);
    }
    return refine_kernels(&program->source, &program->kernels);
}

cldag_status program_describe(const struct driver *driver, struct program *program)
{
    char *list = NULL;
    const char **names = NULL;
    unsigned *traits = NULL;
    cldag_status status = add_kernels(driver, program, &list);
    if (status == CLDAG_OK)
        status = add_traits(driver, program, &names, &traits);
    free(list);
    free(names);
    free(traits);
    return status;
}
