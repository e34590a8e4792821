/* The text that lets a part of a launch run on a slab of a buffer as if both were whole.
 *
 * Macros over the work-item built-ins describe the whole launch, and wrappers move the pointers. */
#ifndef CLDAG_SOURCE_PART_H
#define CLDAG_SOURCE_PART_H

#include "source/source.h"
#include "source/wrapper.h"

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

/* The view that a kernel with these traits needs for the work-items from `begin` to `end` out of
 * `whole_size`. */
struct part_view part_view_of(unsigned traits, int dimensions, const int64_t whole_size[3],
                              const int64_t begin[3], const int64_t end[3]);

bool part_view_equal(const struct part_view *a, const struct part_view *b);

/* The program with its macros, and its wrappers or else the one `merged` kernel. The caller frees
 * `text`. */
cldag_status part_text(const struct source *source, const kernel_list *kernels,
                       const struct part_view *view, const struct merged_form *merged, char **text);

#endif
