/* Pages a run of instructions that has no loop in it. */
#ifndef CLDAG_COMPILE_LOWER_STRETCH_H
#define CLDAG_COMPILE_LOWER_STRETCH_H

#include "compile/lower/window.h"

/* Appends the instructions from `first` to `end` with the copies that they need. If it `recurs`, it
 * is a loop's body whose windows are all to stay. */
cldag_status page_stretch(struct pager *pager, const instruction_list *old, uint32_t first,
                          uint32_t end, bool recurs);

#endif
