/* Cuts the boundary strips off a part, so that halos travel while its interior computes. */
#ifndef CLDAG_COMPILE_EMIT_STRIPS_H
#define CLDAG_COMPILE_EMIT_STRIPS_H

#include "compile/emit/route.h"

/* The three boxes make up the part, and any of them may be empty. */
struct pieces {
    struct box interior; /* needs nothing that arrives, and changes nothing that leaves */
    struct box strips[2];
    bool are_side_by_side; /* each strip has a lane of its own, and fills what the others leave idle
                            */
};

/* `transfers` are those from or to its device. Where cutting does not pay, it stays in one piece.
 */
cldag_status cut_strips(struct compiler *compiler, const struct task *task, const struct part *part,
                        const transfer_list *transfers, struct pieces *pieces);

#endif
