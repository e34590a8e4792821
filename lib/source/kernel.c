#include "source/kernel.h"

#include <string.h>

struct kernel *kernel_list_find(const kernel_list *kernels, const char *name)
{
    ARRAY_EACH (struct kernel, kernel, kernels)
        if (strcmp(kernel->name, name) == 0)
            return kernel;
    return nullptr;
}

void kernel_blame_argument(const struct kernel *kernel, size_t index)
{
    if (!kernel) {
        error_prefix("argument %zu", index);
        return;
    }
    const struct parameter *const parameter = &kernel->parameters.items[index];
    error_prefix("argument %zu (%s %s)", index, parameter->type_name, parameter->name);
}

void kernel_free(struct kernel *kernel)
{
    ARRAY_EACH (struct parameter, parameter, &kernel->parameters) {
        free(parameter->name);
        free(parameter->type_name);
    }
    ARRAY_FREE(&kernel->parameters);
    free(kernel->name);
}

void kernel_list_free(kernel_list *kernels)
{
    ARRAY_EACH (struct kernel, kernel, kernels)
        kernel_free(kernel);
    ARRAY_FREE(kernels);
}
