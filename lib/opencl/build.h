#ifndef CLDAG_OPENCL_BUILD_H
#define CLDAG_OPENCL_BUILD_H

#include "opencl/driver.h"
#include "source/source.h"

/* Builds `text`, which is source->text or made from it, for a domain's devices. A failure carries
 * the compiler's log and leaves nothing to release. */
cldag_status build_text(const struct driver *driver, uint32_t domain, const struct source *source,
                        const char *text, cl_program *program);

/* PoCL puts this before the name of a kernel that is named like a built-in, such as `step`. */
#define RENAMED_PREFIX "_cl_"

/* Makes the kernel named `prefix` then `name`, or sets NULL if the program has none. */
cldag_status build_find_kernel(cl_program program, const char *prefix, const char *name,
                               cl_kernel *kernel);

/* The number of parameters that the user wrote. It also sets a spare one that the driver needed. */
cldag_status build_count_parameters(cl_kernel kernel, cl_uint *count);

#endif
