#include "source/log.h"

#include "source/directive.h"

#include <string.h>

/* From `text_line` on, the text comes from `line` of a file. */
struct origin {
    size_t text_line, line;
    size_t file;
};

struct origins {
    ARRAY(struct origin) in_order;
    struct names files;
    char *last_file;
    size_t line_count;
};

/* Every #line counts, also in a branch that the compiler skips, since the next branch has its own.
 */
static cldag_status find_origins(const char *text, struct origins *origins)
{
    struct directive line = directive_before(text);
    while (directive_next(&line)) {
        if (line.kind != DIRECTIVE_LINE)
            continue;
        struct origin origin = {.text_line = line.next_line};
        TRY(directive_read_line(&line, &origin.line, &origins->last_file));
        TRY(names_add(&origins->files, origins->last_file, strlen(origins->last_file),
                      &origin.file));
        TRY(ARRAY_PUSH(&origins->in_order, origin));
    }
    origins->line_count = line.next_line - 1;
    return CLDAG_OK;
}

/* NULL if the line is not the user's. */
static const struct origin *origin_of(const struct origins *origins, size_t text_line)
{
    size_t low = 0;
    size_t high = origins->in_order.count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (origins->in_order.items[middle].text_line <= text_line)
            low = middle + 1;
        else
            high = middle;
    }
    return low > 0 && text_line <= origins->line_count ? &origins->in_order.items[low - 1]
                                                       : nullptr;
}

/* The length of the compiler's name for the text, with its colon, if that stands at `at`; else 0.
 * Oclgrind's name could be a user's file too, as told by a compiler that honours #line. */
static size_t label_length(const struct origins *origins, const char *at, bool starts_line)
{
    static const char nvidia[] = "<kernel>:";
    static const char oclgrind[] = "input.cl:";
    if (strncmp(at, nvidia, strlen(nvidia)) == 0)
        return strlen(nvidia);
    size_t file;
    if (starts_line && strncmp(at, oclgrind, strlen(oclgrind)) == 0 &&
        !names_find(&origins->files, oclgrind, strlen(oclgrind) - 1, &file))
        return strlen(oclgrind);
    return 0;
}

static void translate(const struct origins *origins, const char *log, struct text *text)
{
    for (const char *at = log; *at;) {
        const size_t label = label_length(origins, at, at == log || at[-1] == '\n');
        const size_t digits = label > 0 ? strspn(at + label, "0123456789") : 0;
        const size_t text_line = digits > 0 ? strtoul(at + label, nullptr, 10) : 0;
        const struct origin *const origin = origin_of(origins, text_line);
        if (origin) {
            text_format(text, "%s:%zu", names_spelling(&origins->files, origin->file),
                        origin->line + (text_line - origin->text_line));
            at += label + digits;
        } else {
            text_append(text, at++, 1);
        }
    }
}

cldag_status source_translate_log(const struct source *source, const char *log, char **translated)
{
    *translated = nullptr;
    struct origins origins = {};
    cldag_status status = find_origins(source->text, &origins);
    if (status == CLDAG_OK) {
        struct text text = {};
        translate(&origins, log, &text);
        status = text_finish(&text, translated);
    }
    ARRAY_FREE(&origins.in_order);
    names_free(&origins.files);
    free(origins.last_file);
    return status;
}
