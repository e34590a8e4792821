#include "opencl/build.h"

#include "base/text.h"
#include "opencl/binary.h"
#include "opencl/parameters.h"
#include "source/log.h"
#include "source/spare.h"

#include <inttypes.h>
#include <stdio.h>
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
                                  nullptr) == CL_SUCCESS &&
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
    char *log = nullptr;
    char *translated = nullptr;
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

static cldag_status compile_once(const struct recipe *recipe, const struct source *source,
                                 cl_program *program, kernel_list *signatures)
{
    cl_device_id ids[OWN_DEVICE_LIMIT];
    const cl_uint count = driver_domain_ids(recipe->driver, recipe->domain, ids);
    const char *text = recipe->text;
    cl_int code;
    TRY(OPENCL_NEW(program, &code, clCreateProgramWithSource,
                   recipe->driver->domains[recipe->domain].context, 1, &text, nullptr));
    code = clBuildProgram(*program, count, ids, recipe->options, nullptr, nullptr);
    const cldag_status status =
        code == CL_SUCCESS ? parameters_read(*program, signatures)
                           : explain(*program, failed_device(*program, ids, count), source, code);
    if (status != CLDAG_OK) {
        kernel_list_free(signatures);
        clReleaseProgram(*program);
        *program = nullptr;
    }
    return status;
}

/* Some versions of PoCL fail without a diagnostic when another process builds the same text at the
 * same moment, as the ranks of a job do. */
static cldag_status compile(const struct recipe *recipe, const struct source *source,
                            cl_program *program, kernel_list *signatures)
{
    enum { ATTEMPTS = 4 };
    for (int attempt = 1;; attempt++) {
        const cldag_status status = compile_once(recipe, source, program, signatures);
        if (status != CLDAG_ERROR_BUILD || attempt == ATTEMPTS ||
            strstr(error_last()->message, "error"))
            return status;
    }
}

static cldag_status load_or_compile(const struct recipe *recipe, const struct source *source,
                                    cl_program *program, kernel_list *signatures)
{
    struct binary_slot slot;
    if (source->incomplete || !binary_find_slot(recipe, &slot))
        return compile(recipe, source, program, signatures);
    if (binary_load(recipe, &slot, program, signatures))
        return CLDAG_OK;
    TRY(compile(recipe, source, program, signatures));
    binary_save(recipe, &slot, *program, signatures);
    return CLDAG_OK;
}

static cldag_status build_as_is(const struct driver *driver, uint32_t domain,
                                const struct source *source, const char *text, cl_program *program,
                                kernel_list *signatures)
{
    /* Some drivers count warnings on stderr, and nobody would see the warnings themselves. */
    struct text words = {};
    text_format(&words, "-cl-kernel-arg-info %s%s", strstr(source->options, "-Werror") ? "" : "-w ",
                source->options);
    char *options;
    TRY(text_finish(&words, &options));
    const struct recipe recipe = {driver, domain, text, options};
    const cldag_status status = load_or_compile(&recipe, source, program, signatures);
    free(options);
    return driver_blame(driver, driver_first_device(driver, domain), status);
}

cldag_status build_with_signatures(const struct driver *driver, uint32_t domain,
                                   const struct source *source, const char *text,
                                   cl_program *program, kernel_list *signatures)
{
    if (!driver->devices[driver_first_device(driver, domain)].physical.quirks.needs_parameters)
        return build_as_is(driver, domain, source, text, program, signatures);
    char *changed;
    TRY(add_spare_parameters(text, &changed));
    const cldag_status status = build_as_is(driver, domain, source, changed, program, signatures);
    free(changed);
    return status;
}

cldag_status build_find_kernel(cl_program program, const char *prefix, const char *name,
                               cl_kernel *kernel)
{
    struct text text = {};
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

cldag_status build_own_kernel(const struct driver *driver, uint32_t device, const char *text,
                              const char *name, cl_kernel *kernel)
{
    struct source source;
    char salt[32];
    (void)snprintf(salt, sizeof salt, "-Dcldag_salt=%" PRIu32, driver->devices[device].salt);
    TRY(source_from_string(text, salt, &source));
    cl_program program;
    kernel_list signatures = {};
    cldag_status status = build_with_signatures(driver, driver->machine.devices[device].domain,
                                                &source, source.text, &program, &signatures);
    kernel_list_free(&signatures);
    source_free(&source);
    TRY(status);
    cl_int code;
    status = OPENCL_NEW(kernel, &code, clCreateKernel, program, name);
    clReleaseProgram(program);
    return status;
}
