#include "api/reports.h"

#include "api/environment.h"
#include "api/report_file.h"
#include "base/clock.h"

#include <unistd.h>
#include <utlist.h>

struct open_report {
    struct report report;
    cldag_context *context;
    uint64_t number; /* within the context, from 1 */
    bool is_from_variable;
    struct numbered_file file;
    struct open_report *prev, *next;
};

/* The whole process has one list, so that the reports of contexts that are never freed can be
 * written at its exit. The lock is taken after a context's, and guards the reports' contents too.
 */
static pthread_mutex_t reports_lock = PTHREAD_MUTEX_INITIALIZER;
static struct open_report *open_reports;
static pid_t owner; /* a forked child leaves its parent's reports alone */

static cldag_status finish(struct open_report *open)
{
    /* Libraries and programs open contexts just to look at the devices. */
    const bool is_idle = open->is_from_variable && open->report.is_empty;
    if (is_idle)
        numbered_file_give_back(&open->file);
    return is_idle && open->file.number == 0 ? CLDAG_OK : report_write(&open->report);
}

static void open_report_free(struct open_report *open)
{
    report_free(&open->report);
    free(open->file.path);
    free(open);
}

static void finish_all(void)
{
    if (getpid() != owner)
        return;
    pthread_mutex_lock(&reports_lock);
    struct open_report *open;
    struct open_report *next;
    DL_FOREACH_SAFE(open_reports, open, next)
    {
        (void)finish(open);
        open_report_free(open);
    }
    open_reports = nullptr;
    pthread_mutex_unlock(&reports_lock);
}

static cldag_status enlist(struct open_report *open, cldag_report_kind kind, const char *path)
{
    if (owner == 0 && atexit(finish_all) != 0)
        return FAIL_NO_MEMORY();
    if (owner == 0)
        owner = getpid();
    if (path && open->is_from_variable) {
        TRY(numbered_file_take(&open->file, kind, path, context_machine(open->context)));
        path = open->file.path;
    }
    const bool is_own = open->is_from_variable ? open->file.number > 0 : path != nullptr;
    for (struct open_report *other = open_reports; other; other = other->next)
        if (is_own && report_has_file(&other->report, path))
            return FAIL(CLDAG_ERROR_FILE, "another report is being written to \"%s\"",
                        plain_of(path).text);
    TRY(report_open(&open->report, kind, path, context_machine(open->context)));
    DL_APPEND(open_reports, open);
    open->number = ++open->context->reports_made;
    open->context->open_reports++;
    return CLDAG_OK;
}

static cldag_status begin(cldag_context *context, cldag_report_kind kind, const char *path,
                          bool is_from_variable)
{
    struct open_report *open;
    TRY(ALLOCATE(&open, 1));
    open->context = context;
    open->is_from_variable = is_from_variable;
    pthread_mutex_lock(&reports_lock);
    const cldag_status status = enlist(open, kind, path);
    if (status != CLDAG_OK) {
        numbered_file_give_back(&open->file);
        open_report_free(open);
    }
    pthread_mutex_unlock(&reports_lock);
    return status;
}

/* Gives the last failure. */
static cldag_status end(cldag_context *context, bool ends_all)
{
    cldag_status status = CLDAG_OK;
    struct open_report *open;
    struct open_report *next;
    pthread_mutex_lock(&reports_lock);
    DL_FOREACH_SAFE(open_reports, open, next)
    {
        if (open->context != context || (open->is_from_variable && !ends_all))
            continue;
        const cldag_status own = finish(open);
        status = own != CLDAG_OK ? own : status;
        DL_DELETE(open_reports, open);
        open_report_free(open);
        context->open_reports--;
    }
    pthread_mutex_unlock(&reports_lock);
    return status;
}

cldag_status reports_open(cldag_context *context)
{
    for (cldag_report_kind kind = CLDAG_REPORT_STATS; kind <= CLDAG_REPORT_DOT; kind++) {
        struct report_request request;
        TRY(environment_report(kind, &request));
        const cldag_status status =
            request.is_wanted ? begin(context, kind, request.path, true) : CLDAG_OK;
        if (status != CLDAG_OK) {
            error_prefix("%s", request.variable);
            return status;
        }
    }
    return CLDAG_OK;
}

void reports_close(cldag_context *context)
{
    if (context->open_reports > 0)
        (void)end(context, true);
}

cldag_status cldag_report_begin(cldag_context *context, cldag_report_kind kind, const char *path)
{
    if (context && (kind < CLDAG_REPORT_STATS || kind > CLDAG_REPORT_DOT))
        return FAIL(CLDAG_ERROR_ARGUMENT,
                    "a report is CLDAG_REPORT_STATS, CLDAG_REPORT_TRACE or CLDAG_REPORT_DOT");
    TRY(context_enter(context));
    const cldag_status status = begin(context, kind, path, false);
    context_leave(context);
    return status;
}

cldag_status cldag_report_end(cldag_context *context)
{
    TRY(context_enter(context));
    const cldag_status status = end(context, false);
    context_leave(context);
    return status;
}

struct watch watch_begin(cldag_context *context)
{
    if (context->open_reports == 0)
        return (struct watch){};
    return (struct watch){context, context->reports_made, clock_nanoseconds(), nullptr};
}

static bool is_watching(const struct open_report *open, const struct watch *watch)
{
    return open->context == watch->context && open->number <= watch->reports_made;
}

cldag_status watch_plan(struct watch *watch, const struct planned_graph *graph,
                        struct run_control *control)
{
    if (!watch->context)
        return CLDAG_OK;
    cldag_status status = CLDAG_OK;
    unsigned forms = 0;
    pthread_mutex_lock(&reports_lock);
    for (struct open_report *open = open_reports; open; open = open->next) {
        if (status != CLDAG_OK || !is_watching(open, watch))
            continue;
        forms |= 1U << open->report.form;
        status = report_add_plan(&open->report, graph);
    }
    pthread_mutex_unlock(&reports_lock);
    if (status != CLDAG_OK || !control || (forms & ~(1U << FORM_DOT)) == 0)
        return status;
    TRY(ALLOCATE(&watch->recording, 1));
    TRY(recording_init(watch->recording, graph->plan,
                       forms & (1U << FORM_TRACE | 1U << FORM_PICTURE)));
    watch->recording->graph = graph->number;
    watch->recording->is_replay = graph->has_run;
    watch->recording->prepared_at = watch->began;
    control->observer = &watch->recording->observer;
    return CLDAG_OK;
}

static cldag_status add_run(const struct watch *watch)
{
    struct recording *const recording = watch->recording;
    const device_set own = own_devices(context_machine(watch->context));
    DEVICE_SET_EACH (device, &own) {
        struct residence *const residence = &watch->context->runner.residences[device];
        pthread_mutex_lock(&residence->lock);
        recording->memory[own_slot(device)] = residence->bytes;
        pthread_mutex_unlock(&residence->lock);
    }
    cldag_status status = recording_finish(recording);
    pthread_mutex_lock(&reports_lock);
    for (struct open_report *open = open_reports; open; open = open->next)
        if (status == CLDAG_OK && is_watching(open, watch))
            status = report_add_run(&open->report, recording);
    pthread_mutex_unlock(&reports_lock);
    if (status != CLDAG_OK)
        error_prefix("the run succeeded, but adding it to a report did not");
    return status;
}

cldag_status watch_end(struct watch *watch, cldag_status status)
{
    struct recording *const recording = watch->recording;
    if (!recording)
        return status;
    recording->outcome = status;
    /* A request that failed before its run may have lost its plan. */
    if (recording->observer.began != 0 && status == CLDAG_OK) {
        status = add_run(watch);
    } else if (recording->observer.began != 0) {
        const struct error failure = *error_last();
        (void)add_run(watch);
        error_set(failure.status, "%s", failure.message);
    }
    recording_free(recording);
    free(recording);
    return status;
}
