#ifndef CLDAG_OPENCL_BUILD_H
#define CLDAG_OPENCL_BUILD_H

#include "opencl/driver.h"
#include "source/kernel.h"
#include "source/source.h"

/* Builds `text`, which is source->text or made from it, for a domain's devices, or takes it from
 * the cache. A failure carries the compiler's log and leaves nothing to release.
 *
 * It fills an empty list with the kernels' names and parameters. Use these, because a program that
 * came from the cache may have no argument info. */
cldag_status build_with_signatures(const struct driver *driver, uint32_t domain,
                                   const struct source *source, const char *text,
                                   cl_program *program, kernel_list *signatures);

/* Makes the kernel named `prefix` then `name`, or sets NULL if the program has none. */
cldag_status build_find_kernel(cl_program program, const char *prefix, const char *name,
                               cl_kernel *kernel);

/* Builds one of cldag's own kernels for a device. */
cldag_status build_own_kernel(const struct driver *driver, uint32_t device, const char *text,
                              const char *name, cl_kernel *kernel);

#endif
