/* Times a few of a run's own commands: of each slot of the plan's costs, the first, the second, the
 * fourth and so on. A slot belongs to one device, and so to one thread. */
#ifndef CLDAG_RUN_METER_H
#define CLDAG_RUN_METER_H

#include "opencl/queue.h"
#include "plan/predict.h"
#include "run/network/network.h"

struct meter {
    const struct plan *plan;
    const struct machine *machine;
    bool is_warm;          /* native functions have had a run in which to build their kernels */
    struct tally *tallies; /* for each slot */
    struct measurement *results; /* likewise */
};

/* A timed command, whose events are counted references. */
struct probe {
    struct charge charge;
    cl_event event;
    cl_event
        stamp; /* from whose end to the event's start a native function's commands ran; or NULL */
    bool found_idle; /* its lane was, and it had nothing to wait for */
};

cldag_status meter_init(struct meter *meter, const struct plan *plan, const struct machine *machine,
                        bool is_warm);
void meter_free(struct meter *meter);

/* Counts a command, and says whether to time it. */
bool meter_wants(struct meter *meter, struct charge charge, bool is_native);

void meter_add(struct meter *meter, struct charge charge, double seconds);

/* The same for a probe whose command has ended. */
void meter_read(struct meter *meter, uint32_t device, const struct probe *probe);

/* Every rank calls this after a run, and then has the readings of all. */
cldag_status meter_share(struct meter *meter, struct network *network);

/* Enters each slot's median in the book, and gives the number of commands that were timed. */
uint32_t meter_record(const struct meter *meter, struct book *book);

#endif
