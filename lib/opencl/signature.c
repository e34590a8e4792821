/* Asks the drivers about a built program's kernels. */
#include "base/hash.h"
#include "base/integer.h"
#include "opencl/build.h"
#include "opencl/program.h"
#include "source/refine.h"
#include "source/traits.h"

#include <string.h>

enum { ITEM_DIMENSION_LIMIT = 16 };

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
                            struct kernel *kernel)
{
    size_t name_size;
    TRY(OPENCL(clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME, 0, nullptr, &name_size));
    kernel->is_renamed |= name_size != strlen(kernel->name) + 1;
    DEVICE_SET_EACH (device, &driver->domains[domain].members)
        TRY(tighten_limits(handle, &driver->devices[device], kernel));
    return CLDAG_OK;
}

static cldag_status find_limits(const struct driver *driver, const struct program *program,
                                struct kernel *kernel)
{
    for (uint32_t domain = driver->first_domain; domain < driver->end_domain; domain++) {
        cl_kernel handle;
        cldag_status status =
            build_find_kernel(program->builds[domain].items[0].program, "", kernel->name, &handle);
        if (status == CLDAG_OK) {
            status = inspect(driver, domain, handle, kernel);
            kernel_release(handle);
        }
        TRY(driver_blame(driver, driver_first_device(driver, domain), status));
    }
    return CLDAG_OK;
}

static bool is_common(const struct driver *driver, const struct program *program,
                      const struct kernel *signature)
{
    for (uint32_t domain = driver->first_domain + 1; domain < driver->end_domain; domain++) {
        const struct kernel *const other =
            kernel_list_find(&program->builds[domain].items[0].signatures, signature->name);
        if (!other || other->parameters.count != signature->parameters.count)
            return false;
    }
    return true;
}

/* Moves the signature's name and parameters into the program's list. */
static cldag_status add_kernel(const struct driver *driver, struct program *program,
                               struct kernel *signature)
{
    TRY(ARRAY_RESERVE(&program->kernels, program->kernels.count + 1));
    const size_t index = program->kernels.count++;
    struct kernel *const kernel = &program->kernels.items[index];
    *kernel = (struct kernel){.name = signature->name,
                              .index = index,
                              .program = program,
                              .parameters = signature->parameters,
                              .group_limit = INT64_MAX,
                              .safe_group = INT64_MAX,
                              .local_limit = {INT64_MAX, INT64_MAX, INT64_MAX},
                              .free_local_bytes = INT64_MAX,
                              .can_be_wrapped = true};
    *signature = (struct kernel){};
    ARRAY_EACH (const struct parameter, parameter, &kernel->parameters)
        kernel->can_be_wrapped &= parameter->kind != PARAMETER_OPAQUE;
    return find_limits(driver, program, kernel);
}

static cldag_status add_kernels(const struct driver *driver, struct program *program)
{
    ARRAY_EACH (struct kernel, signature,
                &program->builds[driver->first_domain].items[0].signatures)
        if (is_common(driver, program, signature))
            TRY(add_kernel(driver, program, signature));
    return CLDAG_OK;
}

/* Elsewhere a call from a wrapper may silently share local variables between work-groups. Only the
 * text can tell which kernels have some: PoCL 5 reports no local memory for any. */
static bool can_wrap_local_variables(const struct driver *driver)
{
    for (uint32_t device = 0; device < driver->machine.device_count; device++)
        if (machine_owns(&driver->machine, device) &&
            !driver->devices[device].physical.quirks.inlines_local_variables)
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
    const size_t text_bytes = strlen(program->source.text);
    const uint64_t hash =
        hash_string(hash_string(0, program->source.text), program->source.options);
    ARRAY_EACH (struct kernel, kernel, &program->kernels) {
        kernel->text_bytes = text_bytes;
        kernel->hash = hash_string(hash, kernel->name);
        kernel->traits = (*traits)[kernel->index];
        kernel->can_be_wrapped &=
            !(kernel->traits & TRAIT_LOCAL_VARIABLES) || can_wrap_local_variables(driver);
    }
    return refine_kernels(&program->source, &program->kernels);
}

cldag_status program_describe(const struct driver *driver, struct program *program)
{
    const char **names = nullptr;
    unsigned *traits = nullptr;
    cldag_status status = add_kernels(driver, program);
    if (status == CLDAG_OK)
        status = add_traits(driver, program, &names, &traits);
    free(names);
    free(traits);
    return status;
}
