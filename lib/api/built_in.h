/* cldag's own kernels, built for each context and type when first needed. They last as long as the
 * context. The caller holds its lock. */
#ifndef CLDAG_API_BUILT_IN_H
#define CLDAG_API_BUILT_IN_H

#include "api/handles.h"

/* The elements that a work-item of kernels/elements.cl can move at once. */
static inline size_t elements_packed(size_t element_size)
{
    return 16 % element_size == 0 ? 16 / element_size : 1;
}

/* A kernel of kernels/elements.cl. */
cldag_status built_in_for_elements(cldag_context *context, size_t element_size, const char *name,
                                   struct kernel **kernel);

struct reduction_form {
    cldag_type input, value;
    cldag_operator operation; /* not CLDAG_SUM_OF_SQUARES, which is a sum of two factors */
    int factors;
};

/* A kernel of kernels/reduce.cl. */
cldag_status built_in_for_reduction(cldag_context *context, const struct reduction_form *form,
                                    const char *name, struct kernel **kernel);

void built_ins_free(cldag_context *context);

#endif
