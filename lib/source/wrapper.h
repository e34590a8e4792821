/* Kernels that cldag writes to call the user's: one on slabs, or several in one launch.
 *
 * Each takes, for a buffer, the byte at which its slab starts, and moves the pointer back by that.
 */
#ifndef CLDAG_SOURCE_WRAPPER_H
#define CLDAG_SOURCE_WRAPPER_H

#include "base/text.h"
#include "source/kernel.h"

#define WRAPPER_PREFIX "cldag_part_"
#define MERGED_NAME "cldag_merged"

enum { FUSED_STEP_LIMIT = 32 };

/* A fused kernel takes each step's arguments and then, if it `has_origins`, that step's origins.
 *
 * A batched one takes a table and its first word there, then each buffer's memory with an origin
 * and each local argument. Each index of the first unused dimension is one call, with a word of the
 * table for each parameter: a value, or the bytes to add to a pointer. */
struct merged_form {
    const struct kernel *kernels[FUSED_STEP_LIMIT];
    size_t count; /* 1 for a batch */
    bool is_batch, has_barriers, has_origins;
};

/* It takes the kernel's arguments, and then the origins. */
void wrapper_write(struct text *text, const struct kernel *kernel);

/* A batch needs a function cldag_member, which gives that index. */
void wrapper_write_merged(struct text *text, const struct merged_form *form);

/* Whether the two kinds of merged kernel can call it. */
bool kernel_can_merge(const struct kernel *kernel);

#endif
