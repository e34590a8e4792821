#include "report/report.h"

#include <errno.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool has_extension(const char *path, const char *extension)
{
    const char *const own = path ? strrchr(path, '.') : nullptr;
    return own && strcasecmp(own, extension) == 0;
}

/* Text under a picture's name would only puzzle the viewer that opens it. */
static cldag_status check_extension(const struct report *report, const char *path)
{
    static const char *const pictures[] = {".svg", ".png", ".jpg", ".jpeg", ".pdf"};
    static const char *const remedies[] = {
        [FORM_TABLE] = "the table is plain text",
        [FORM_TRACE] = "name a .json file for a trace, or an .svg file for a picture",
        [FORM_DOT] = "name a .dot file, and draw that with Graphviz's dot"};
    for (size_t i = 0; report->form != FORM_PICTURE && i < COUNT_OF(pictures); i++)
        if (has_extension(path, pictures[i]))
            return FAIL(CLDAG_ERROR_ARGUMENT, "the report \"%s\" cannot be a %s file; %s",
                        report->path.text, pictures[i], remedies[report->form]);
    return CLDAG_OK;
}

static cldag_status refuse_file(const struct report *report, int code)
{
    return FAIL(CLDAG_ERROR_FILE, "cannot write the report \"%s\": %s", report->path.text,
                strerror(code));
}

cldag_status report_open(struct report *report, cldag_report_kind kind, const char *path,
                         const struct machine *machine)
{
    *report = (struct report){.machine = machine,
                              .path = plain_of(path ? path : "stderr"),
                              .locale = newlocale(LC_ALL_MASK, "C", (locale_t)0),
                              .is_empty = true};
    if (kind == CLDAG_REPORT_TRACE)
        report->form = has_extension(path, ".svg") ? FORM_PICTURE : FORM_TRACE;
    else
        report->form = kind == CLDAG_REPORT_DOT ? FORM_DOT : FORM_TABLE;
    if (!report->locale)
        return FAIL_NO_MEMORY();
    TRY(check_extension(report, path));
    report->file = path ? fopen(path, "we") : stderr;
    return report->file ? CLDAG_OK : refuse_file(report, errno);
}

bool report_has_file(const struct report *report, const char *path)
{
    struct stat own;
    struct stat other;
    return fstat(fileno(report->file), &own) == 0 && S_ISREG(own.st_mode) &&
           stat(path, &other) == 0 && own.st_dev == other.st_dev && own.st_ino == other.st_ino;
}

cldag_status report_add_plan(struct report *report, const struct planned_graph *graph)
{
    if (report->form != FORM_DOT)
        return CLDAG_OK;
    report->is_empty = false;
    const locale_t users = uselocale(report->locale);
    const cldag_status status = dot_add(&report->dot, report->machine, graph);
    uselocale(users);
    return status;
}

cldag_status report_add_run(struct report *report, struct recording *recording)
{
    if (report->form == FORM_DOT)
        return CLDAG_OK;
    report->is_empty = false;
    if (report->form == FORM_TABLE)
        return statistics_add(&report->statistics, report->machine, recording);
    return report->form == FORM_TRACE ? trace_add(&report->trace, recording)
                                      : picture_add(&report->picture, recording);
}

static void write_form(struct report *report, FILE *file)
{
    const locale_t users = uselocale(report->locale);
    flockfile(file);
    if (report->form == FORM_TABLE)
        statistics_write(&report->statistics, report->machine, file);
    else if (report->form == FORM_TRACE)
        trace_write(&report->trace, report->machine, file);
    else if (report->form == FORM_PICTURE)
        picture_write(&report->picture, report->machine, file);
    else
        dot_write(&report->dot, report->machine, file);
    funlockfile(file);
    uselocale(users);
}

/* stderr has no buffer, and other processes may be writing their tables to it too. */
static void write_at_once(struct report *report, FILE *file)
{
    char *bytes = nullptr;
    size_t size = 0;
    FILE *const memory = open_memstream(&bytes, &size);
    if (memory)
        write_form(report, memory);
    const bool is_whole = memory && !ferror(memory);
    if (memory && fclose(memory) == 0 && is_whole && bytes)
        (void)fwrite(bytes, 1, size, file);
    else
        write_form(report, file);
    free(bytes);
}

cldag_status report_write(struct report *report)
{
    FILE *const file = report->file;
    report->file = nullptr;
    const bool had_failed = ferror(file);
    if (report->form == FORM_TABLE)
        write_at_once(report, file);
    else
        write_form(report, file);
    int code = fflush(file) != 0 || (ferror(file) && !had_failed) ? errno : 0;
    if (file != stderr && fclose(file) != 0 && code == 0)
        code = errno;
    return code == 0 ? CLDAG_OK : refuse_file(report, code);
}

void report_free(struct report *report)
{
    if (report->file && report->file != stderr)
        (void)fclose(report->file);
    if (report->locale)
        freelocale(report->locale);
    statistics_free(&report->statistics);
    slices_free(&report->trace.list);
    picture_free(&report->picture);
    dot_free(&report->dot);
}
