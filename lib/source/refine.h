/* Adds what the text tells about kernels to what the driver has told. */
#ifndef CLDAG_SOURCE_REFINE_H
#define CLDAG_SOURCE_REFINE_H

#include "source/kernel.h"
#include "source/source.h"

/* Names the type behind each value whose typedef is beyond doubt, and clears can_be_wrapped where a
 * wrapper would not compile or would differ from its kernel. The traits must be set. */
cldag_status refine_kernels(const struct source *source, kernel_list *kernels);

#endif
