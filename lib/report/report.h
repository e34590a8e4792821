/* A report gathers what runs did, and is written once at its end. It keeps nothing of theirs that
 * could be freed, and is used by one thread at a time. */
#ifndef CLDAG_REPORT_REPORT_H
#define CLDAG_REPORT_REPORT_H

#include "report/dot.h"
#include "report/picture.h"
#include "report/statistics.h"
#include "report/trace.h"

#include <locale.h>

enum report_form { FORM_TABLE, FORM_TRACE, FORM_PICTURE, FORM_DOT };

struct report {
    enum report_form form;
    const struct machine *machine;
    struct plain path; /* for errors */
    FILE *file;        /* NULL once it is written */
    locale_t locale;   /* C's, so that numbers never have a decimal comma */
    bool is_empty;

    /* Only the form's own is used. */
    struct statistics statistics;
    struct trace trace;
    struct picture picture;
    struct dot dot;
};

/* Makes or empties the file. A NULL `path` means stderr. On failure too, the caller calls
 * report_free. */
cldag_status report_open(struct report *report, cldag_report_kind kind, const char *path,
                         const struct machine *machine);

/* Whether `path` names the ordinary file that it will write. */
bool report_has_file(const struct report *report, const char *path);

cldag_status report_add_plan(struct report *report, const struct planned_graph *graph);
cldag_status report_add_run(struct report *report, struct recording *recording);

/* Only report_free may follow. */
cldag_status report_write(struct report *report);

void report_free(struct report *report);

#endif
