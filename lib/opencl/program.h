/* A program's builds in each domain: as the user wrote it, and for parts of launches. */
#ifndef CLDAG_OPENCL_PROGRAM_H
#define CLDAG_OPENCL_PROGRAM_H

#include "opencl/driver.h"
#include "source/part.h"

struct build {
    struct part_view view;
    uint64_t merged;         /* a hash of its merged form, or 0 if it has wrappers */
    cl_program program;      /* NULL if a merged form does not build */
    cl_kernel merged_kernel; /* made when first needed */
    kernel_list signatures;  /* program_describe takes what it needs from these */
    cl_kernel (*kernels)[2]; /* for each kernel, itself and its wrapper; made when first needed */
};
typedef ARRAY(struct build) build_list; /* the first is of the user's own text */

struct program {
    struct source source;
    kernel_list kernels;
    build_list *builds; /* for each domain */
    uint32_t domain_count;
};

/* Makes room for the builds. `program` starts as zeros. */
cldag_status program_begin(const struct driver *driver, struct program *program);

/* Builds program->source in one domain. */
cldag_status program_build(const struct driver *driver, struct program *program, uint32_t domain);

/* Once every domain has built it, lists the kernels that they all have. */
cldag_status program_describe(const struct driver *driver, struct program *program);

/* How a launch runs its kernel. */
struct kernel_form {
    const struct kernel *kernel;
    struct part_view view;
    bool is_wrapped;
    const struct merged_form *merged; /* or NULL */
    size_t group_items;
};

/* An OpenCL kernel for a form on a device, which is built if need be. The shared one belongs to the
 * program. A private one keeps its arguments, and the caller releases it. For a
 * merged form that the driver cannot build, or run in groups of `group_items`, it is NULL. */
cldag_status program_shared_kernel(const struct driver *driver, uint32_t device,
                                   const struct kernel_form *form, cl_kernel *found);
cldag_status program_private_kernel(const struct driver *driver, uint32_t device,
                                    const struct kernel_form *form, cl_kernel *made);
void kernel_release(cl_kernel kernel);

void program_free(struct program *program);

#endif
