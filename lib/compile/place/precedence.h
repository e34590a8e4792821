/* Carries a number, such as a time, from each task to those that conflict with it, without listing
 * the edges. It serves forwards and backwards alike. Tasks that conflict must be marked in order,
 * each with more than precedence_find gave. */
#ifndef CLDAG_COMPILE_PLACE_PRECEDENCE_H
#define CLDAG_COMPILE_PLACE_PRECEDENCE_H

#include "compile/compiler.h"

struct precedence {
    struct compiler *compiler;
    /* Those of reads and of writes, for each buffer, each store, host functions and barriers. */
    struct region_map (*marks)[2];
    access_list uses; /* of the chosen task, with those numbers for `buffer` */
    region_list regions;
};

/* On failure too, the caller calls precedence_free. */
cldag_status precedence_init(struct precedence *precedence, struct compiler *compiler);
void precedence_free(struct precedence *precedence);

/* Makes a task, with all that is inside it, the subject of the other two. */
cldag_status precedence_choose(struct precedence *precedence, uint32_t task);

/* At least the largest mark of any task that conflicts with it. Explicit edges are left out. */
cldag_status precedence_find(struct precedence *precedence, uint64_t *largest);
cldag_status precedence_mark(struct precedence *precedence, uint64_t mark);

#endif
