/* Reads kernels' parameters, which drivers promise only for a program built from source. */
#ifndef CLDAG_OPENCL_PARAMETERS_H
#define CLDAG_OPENCL_PARAMETERS_H

#include "opencl/call.h"
#include "source/kernel.h"

/* PoCL puts this before the name of a kernel that is named like a built-in, such as `step`. */
#define RENAMED_PREFIX "_cl_"

/* Lists the kernels with only their names and parameters, both as the user wrote them. On failure
 * too, the caller frees the list. */
cldag_status parameters_read(cl_program program, kernel_list *signatures);

/* Sets the spare parameter, if the driver needed one, of a kernel that was written with none. */
cldag_status parameters_set_spare(cl_kernel kernel);

#endif
