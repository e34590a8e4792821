/* Turns OpenCL's result codes into errors. */
#ifndef CLDAG_OPENCL_CALL_H
#define CLDAG_OPENCL_CALL_H

#include "base/array.h"

#include <CL/cl.h>

/* Sets the last error for a code other than CL_SUCCESS. */
void opencl_describe_failure(cl_int code, const char *what);

static inline cldag_status opencl_failure_status(cl_int code)
{
    return code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_INVALID_BUFFER_SIZE ||
                   code == CL_OUT_OF_HOST_MEMORY
               ? CLDAG_ERROR_MEMORY
               : CLDAG_ERROR_DEVICE;
}

static inline cldag_status opencl_status(cl_int code, const char *what)
{
    if (code == CL_SUCCESS)
        return CLDAG_OK;
    opencl_describe_failure(code, what);
    return opencl_failure_status(code);
}

/* Calls a function that returns a code. */
#define OPENCL(function, ...) opencl_status(function(__VA_ARGS__), #function)

/* Calls a function that returns an object, and takes the code's address last. */
#define OPENCL_NEW(result, code, function, ...)                                                    \
    (*(result) = function(__VA_ARGS__, code), opencl_status(*(code), #function))

/* Sets *string from a clGet...Info function, or returns from the caller, who frees it either way.
 */
#define TRY_OPENCL_STRING(string, function, ...)                                                   \
    do {                                                                                           \
        size_t size_ = 0;                                                                          \
        TRY(OPENCL(function, __VA_ARGS__, 0, nullptr, &size_));                                    \
        TRY(ALLOCATE(string, size_ + 1));                                                          \
        TRY(OPENCL(function, __VA_ARGS__, size_, *(string), nullptr));                             \
    } while (0)

/* Fills `variable` from a clGet...Info function. */
#define OPENCL_INFO(variable, function, ...)                                                       \
    OPENCL(function, __VA_ARGS__, sizeof(variable), &(variable), nullptr)

#endif
