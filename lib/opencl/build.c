#include "opencl/build.h"

#include "base/text.h"
#include "source/log.h"
#include "source/spare.h"

#include <string.h>

static cldag_status read_log(cl_program program, cl_device_id id, char **log)
{
    TRY_OPENCL_STRING(log, clGetProgramBuildInfo, program, id, CL_PROGRAM_BUILD_LOG);
    return CLDAG_OK;
}

static cl_device_id failed_device(cl_program program, const cl_device_id *ids, cl_uint count)
{
    for (cl_uint i = 0; i < count; i++) {
        cl_build_status status;
        if (clGetProgramBuildInfo(program, ids[i], CL_PROGRAM_BUILD_STATUS, sizeof status, &status,
                                  NULL) == CL_SUCCESS &&
            status == CL_BUILD_ERROR)
            return ids[i];
    }
    return ids[0];
}

static cldag_status explain(cl_program program, cl_device_id id, const struct source *source,
                            cl_int code)
{
    if (code != CL_BUILD_PROGRAM_FAILURE && code != CL_INVALID_BUILD_OPTIONS)
        return opencl_status(code, "clBuildProgram");
    char *log = NULL;
    char *translated = NULL;
    cldag_status status = read_log(program, id, &log);
    if (status == CLDAG_OK)
        status = source_translate_log(source, log, &translated);
    if (status == CLDAG_OK && code == CL_INVALID_BUILD_OPTIONS)
        status = FAIL(CLDAG_ERROR_BUILD, "the driver refuses the build options \"%s\":\n%s",
                      source->options, translated);
    else if (status == CLDAG_OK)
        status = FAIL(CLDAG_ERROR_BUILD, "%s does not build:\n%s", source->name, translated);
    free(log);
    free(translated);
    return status;
}

static cldag_status build_as_is(const struct driver *driver, uint32_t domain,
                                const struct source *source, const char *text, cl_program *program)
{
    /* Some drivers count warnings on stderr, and nobody would see the warnings themselves. */
    struct text words = {0};
    text_format(&words, "-cl-kernel-arg-info %s%s", strstr(source->options, "-Werror") ? "" : "-w ",
                source->options);
    char *options;
    TRY(text_finish(&words, &options));

    cl_device_id ids[DEVICE_LIMIT];
    const cl_uint count = driver_domain_ids(driver, domain, ids);
    cl_int code;
    cldag_status status = OPENCL_NEW(program, &code, clCreateProgramWithSource,
                                     driver->domains[domain].context, 1, &text, NULL);
    if (status == CLDAG_OK)
        code = clBuildProgram(*program, 0, NULL, options, NULL, NULL);
    if (status == CLDAG_OK && code != CL_SUCCESS) {
        status = explain(*program, failed_device(*program, ids, count), source, code);
        clReleaseProgram(*program);
        *program = NULL;
    }
    free(options);
    return driver_blame(driver, driver_first_device(driver, domain), status);
}

cldag_status build_text(const struct driver *driver, uint32_t domain, const struct source *source,
                        const char *text, cl_program *program)
{
    if (!driver->devices[driver_first_device(driver, domain)].physical.quirks.needs_parameters)
        return build_as_is(driver, domain, source, text, program);
    char *changed;
    TRY(add_spare_parameters(text, &changed));
    const cldag_status status = build_as_is(driver, domain, source, changed, program);
    free(changed);
    return status;
}

cldag_status build_count_parameters(cl_kernel kernel, cl_uint *count)
{
    TRY(OPENCL_INFO(*count, clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
    char name[sizeof SPARE_PARAMETER];
    /* Asking for a longer name fails. */
    if (*count != 1 ||
        clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, sizeof name, name, NULL) != CL_SUCCESS ||
        strcmp(name, SPARE_PARAMETER) != 0)
        return CLDAG_OK;
    *count = 0;
    return OPENCL(clSetKernelArg, kernel, 0, sizeof *count, count);
}

cldag_status build_find_kernel(cl_program program, const char *prefix, const char *name,
                               cl_kernel *kernel)
{
    struct text text = {0};
    text_format(&text, RENAMED_PREFIX "%s%s", prefix, name);
    char *renamed;
    TRY(text_finish(&text, &renamed));
    cl_int code;
    *kernel = clCreateKernel(program, renamed + strlen(RENAMED_PREFIX), &code);
    if (code == CL_INVALID_KERNEL_NAME)
        *kernel = clCreateKernel(program, renamed, &code);
    free(renamed);
    return code == CL_INVALID_KERNEL_NAME ? CLDAG_OK : opencl_status(code, "clCreateKernel");
}
