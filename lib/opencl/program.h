/* A program's builds in each domain: as the user wrote it, and for parts of launches. */
#ifndef CLDAG_OPENCL_PROGRAM_H
#define CLDAG_OPENCL_PROGRAM_H

#include "opencl/driver.h"
#include "source/part.h"

struct build {
    struct part_view view;
    cl_program program;
    cl_kernel (*kernels)[2]; /* for each kernel, itself and its wrapper; made when first needed */
};
typedef ARRAY(struct build) build_list; /* the first is of the user's own text */

struct program {
    struct source source;
    kernel_list kernels;
    build_list builds[DEVICE_LIMIT]; /* for each domain */
};

/* Builds program->source in one domain. */
cldag_status program_build(const struct driver *driver, struct program *program, uint32_t domain);

/* Once every domain has built it, lists the kernels that they all have. */
cldag_status program_describe(const struct driver *driver, struct program *program);

/* The OpenCL kernel that runs `kernel` with a view, through its wrapper or not. It is built if need
 * be, and belongs to the program. */
cldag_status program_kernel(const struct driver *driver, uint32_t domain,
                            const struct kernel *kernel, const struct part_view *view,
                            bool is_wrapped, cl_kernel *found);

void program_free(struct program *program);

#endif
