/* How cldag-info names a context's devices. */
#ifndef INFO_LABEL_H
#define INFO_LABEL_H

#include <cldag.h>

struct label {
    char text[64];
};

/* How many of the context's devices are parts of the same physical one as `device`, itself
 * included.
 */
size_t part_count(const cldag_context *context, size_t device);

/* "gpu:1", or for a logical device, "gpu:1/4 part 2". */
struct label label_of(const cldag_context *context, size_t device);

#endif
