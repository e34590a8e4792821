/* The text that lets a part of a launch run on a slab of a buffer as if both were whole.
 *
 * Macros over the work-item built-ins describe the whole launch. A wrapper for each kernel takes
 * the byte at which each slab starts, after the kernel's own arguments, and calls the kernel with
 * its pointers moved back by that much. */
#ifndef CLDAG_SOURCE_PART_H
#define CLDAG_SOURCE_PART_H

#include "source/kernel.h"
#include "source/source.h"

#define WRAPPER_PREFIX "cldag_part_"

/* How the built-ins are corrected. All zeros leaves them alone. Each view costs a build. */
struct part_view {
    uint32_t salt; /* only makes the text differ */
    int dimensions;
    bool is_cut[3];
    /* The whole size of the one cut dimension rides in the global offset of the first unused
     * dimension, so that one build serves every size. */
    bool carries_size;
    int64_t size[3]; /* otherwise, the whole size of each cut dimension, if the kernel may ask */
    int64_t bias[3]; /* what the global offset leaves out */
};

/* The part of an offset that a driver cannot take: NVIDIA's keeps it in a signed 32-bit word. */
static inline int64_t offset_bias(int64_t offset)
{
    return offset & ~(int64_t)INT32_MAX;
}

/* The view that `kernel` needs for the work-items from `begin` to `end` out of `whole_size`. */
struct part_view part_view_of(const struct kernel *kernel, int dimensions,
                              const int64_t whole_size[3], const int64_t begin[3],
                              const int64_t end[3]);

bool part_view_equal(const struct part_view *a, const struct part_view *b);

/* The program with its macros and wrappers. The caller frees `text`. */
cldag_status part_text(const struct source *source, const kernel_list *kernels,
                       const struct part_view *view, char **text);

#endif
