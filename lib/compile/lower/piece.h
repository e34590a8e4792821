/* Cuts one large copy or launch into pieces that run one after another. */
#ifndef CLDAG_COMPILE_LOWER_PIECE_H
#define CLDAG_COMPILE_LOWER_PIECE_H

#include "compile/cut.h"
#include "compile/lower/need.h"

/* Starts as zeros but for `compiler` and `window_room`. */
struct piecer {
    struct compiler *compiler;
    struct cutter cutter;
    need_list needs;
    size_t *window_room; /* for each device, if it pages */
};

struct piecing {
    int dimension;
    int64_t wanted; /* pieces, for its own sake; at least 1 */
    int64_t useful; /* the most that it is worth cutting into to keep in step with others */
    bool is_large;
};

/* Whether a copy moves enough between the host and a device's memory to be worth overlapping. */
bool is_large_transfer(const struct compiler *compiler, const struct instruction *instruction);

cldag_status find_piecing(struct piecer *piecer, const struct instruction *instruction,
                          struct piecing *piecing);

/* Takes the first of `count` pieces off `rest`, or more where there is no clean cut. */
cldag_status take_piece(struct piecer *piecer, int dimension, int64_t count,
                        struct instruction *rest, struct instruction *piece);

void piecer_free(struct piecer *piecer);

#endif
