/* Launches of cldag's own kernels that depend on where data lies, made up as they are emitted. */
#ifndef CLDAG_COMPILE_EMIT_HELPER_H
#define CLDAG_COMPILE_EMIT_HELPER_H

#include "compile/emit/move.h"

enum helper_use { HELPER_IGNORES, HELPER_READS, HELPER_UPDATES, HELPER_OVERWRITES, HELPER_TAKES };

/* Some rows of a buffer, or with HELPER_TAKES, a value or (if that is NULL) local memory. */
struct helper_argument {
    enum helper_use use;
    uint32_t buffer;
    int64_t first_row, end_row;
    const void *value;
    size_t size;
};

struct helper {
    uint32_t owner; /* a task */
    uint32_t device;
    struct kernel *kernel;
    int64_t items, local; /* a local size of 0 leaves it to the driver */
    struct helper_argument arguments[6];
};

static inline struct helper_argument helper_whole(const struct plan *plan, enum helper_use use,
                                                  uint32_t buffer)
{
    return (struct helper_argument){
        .use = use, .buffer = buffer, .end_row = plan->buffers.items[buffer].extent.end[0]};
}

/* Adds the task and writes its instructions. */
cldag_status emit_helper(struct mover *mover, const struct helper *helper);

#endif
