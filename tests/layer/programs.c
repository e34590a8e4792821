/* Counts how programs are made. */
#include "layer/internal.h"

#include <stdatomic.h>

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
    return counted(NEW_UNLESS_FAILING(clCreateProgramWithSource, context, count, strings, lengths),
                   &source_programs);
}

static cl_program create_from_binary(cl_context context, cl_uint count, const cl_device_id *devices,
                                     const size_t *sizes, const unsigned char **binaries,
                                     cl_int *statuses, cl_int *status)
{
    if (!faults.refuses_binaries)
        return counted(NEW_UNLESS_FAILING(clCreateProgramWithBinary, context, count, devices, sizes,
                                          binaries, statuses),
                       &binary_programs);
    if (status)
        *status = CL_INVALID_BINARY;
    return nullptr;
}

static cl_int build(cl_program program, cl_uint count, const cl_device_id *devices,
                    const char *options, void (*notify)(cl_program, void *), void *user)
{
    const cl_int status =
        UNLESS_FAILING(clBuildProgram, program, count, devices, options, notify, user);
    return faults.spoilt_builds > 0 && source_programs <= faults.spoilt_builds
               ? CL_BUILD_PROGRAM_FAILURE
               : status;
}

void intercept_programs(cl_icd_dispatch *table)
{
    table->clCreateProgramWithSource = create_from_source;
    table->clCreateProgramWithBinary = create_from_binary;
    table->clBuildProgram = build;
}
