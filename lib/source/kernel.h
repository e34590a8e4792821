/* What is known about a program's kernels once it is built, as plain data. */
#ifndef CLDAG_SOURCE_KERNEL_H
#define CLDAG_SOURCE_KERNEL_H

#include "base/array.h"

enum parameter_kind {
    PARAMETER_VALUE,
    PARAMETER_GLOBAL,
    PARAMETER_CONSTANT,
    PARAMETER_LOCAL,
    PARAMETER_OPAQUE /* an image, a sampler, a pipe or a queue */
};

struct parameter {
    enum parameter_kind kind;
    bool is_const, is_restrict;
    char *name;
    char *type_name; /* as the driver spells it, with a `*` for a pointer; see refine_kernels */
};

struct kernel {
    char *name;
    bool is_renamed;   /* by a macro of the driver's, which `name` leaves out */
    bool is_built_in;  /* one of cldag's own */
    uint64_t hash;     /* of its name, and of its program's text and options */
    size_t text_bytes; /* of its program */
    size_t index;      /* within its program */
    void *program;     /* opaque */
    ARRAY(struct parameter) parameters;
    unsigned traits;           /* enum kernel_trait */
    int64_t required_local[3]; /* or zeros */

    /* These hold on every device. */
    int64_t group_limit; /* no larger work-group can run */
    int64_t safe_group;  /* one up to this size is sure to */
    int64_t local_limit[3];
    uint64_t free_local_bytes;
    /* Whether a wrapper may call it with shifted pointers. If not, its slabs start at row 0. */
    bool can_be_wrapped;
};
typedef ARRAY(struct kernel) kernel_list;

static inline bool parameter_is_buffer(const struct parameter *parameter)
{
    return parameter->kind == PARAMETER_GLOBAL || parameter->kind == PARAMETER_CONSTANT;
}

/* NULL if there is none. */
struct kernel *kernel_list_find(const kernel_list *kernels, const char *name);

/* Says in the last error which argument it is about. A function has a NULL `kernel`. */
void kernel_blame_argument(const struct kernel *kernel, size_t index);

void kernel_free(struct kernel *kernel);
void kernel_list_free(kernel_list *kernels);

#endif
