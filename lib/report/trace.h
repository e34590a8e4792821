/* Runs in Chrome's trace event format, which Perfetto reads. */
#ifndef CLDAG_REPORT_TRACE_H
#define CLDAG_REPORT_TRACE_H

#include "report/slices.h"

#include <stdio.h>

/* All zeros is that of no runs. */
struct trace {
    struct slice_list list;
    uint64_t runs, commands;
    int64_t origin;
};

cldag_status trace_add(struct trace *trace, struct recording *recording);
void trace_write(const struct trace *trace, const struct machine *machine, FILE *file);

#endif
