/* Remembers what each lane has read and written of each store. Lanes run in order, so a later
 * access has to wait only for the last conflict on each. */
#ifndef CLDAG_COMPILE_WAIT_HISTORY_H
#define CLDAG_COMPILE_WAIT_HISTORY_H

#include "compile/compiler.h"

/* Instructions are counted from 1 as they are executed, and that count is their moment. */
typedef uint32_t moment;

/* Lanes are numbered as the caller likes. */

/* For each lane, the last moment that an instruction must come after. */
struct needs {
    moment *after;
    enum wait_cause *cause;
    uint32_t *lanes, lane_count; /* those that have one */
};

static inline void needs_add(struct needs *needs, uint32_t lane, moment after,
                             enum wait_cause cause)
{
    if (after > needs->after[lane]) {
        if (needs->after[lane] == 0)
            needs->lanes[needs->lane_count++] = lane;
        needs->after[lane] = after;
        needs->cause[lane] = cause;
    }
}

static inline void needs_clear(struct needs *needs)
{
    while (needs->lane_count > 0)
        needs->after[needs->lanes[--needs->lane_count]] = 0;
}

struct history {
    const struct plan *plan;
    const struct machine *machine;
    struct store_history *stores;
};

/* On failure too, the caller calls history_free. */
cldag_status history_init(struct history *history, const struct plan *plan,
                          const struct machine *machine);
void history_free(struct history *history);

/* Adds to `needs` the accesses of other lanes that conflict with this one, and remembers it. */
cldag_status history_access(struct history *history, const struct access *access, uint32_t lane,
                            moment now, struct needs *needs);

#endif
