/* Kernel text is refused with a cause, or becomes a well-formed text that every later reader takes.
 * The input is the source, a.h, b.h and the options, with an @ between them. No real file is read.
 */
#include "fuzz/fuzz.h"

#include "source/directive.h"
#include "source/log.h"
#include "source/part.h"
#include "source/spare.h"
#include "source/survey.h"
#include "source/traits.h"

#include <sys/stat.h>

enum { SOURCE, FIRST_HEADER, SECOND_HEADER, OPTIONS, PARTS };

static const char *parts[PARTS]; /* the first is NULL between inputs */

/* 0 if there is no such file. */
static int header_at(const char *path)
{
    const char *const name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    return strcmp(name, "a.h") == 0 ? FIRST_HEADER : strcmp(name, "b.h") == 0 ? SECOND_HEADER : 0;
}

/* The linker puts these two in the place of stat and fopen. libFuzzer has files of its own. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
int __real_stat(const char *path, struct stat *facts);
int __wrap_stat(const char *path, struct stat *facts);
FILE *__real_fopen(const char *path, const char *mode);
FILE *__wrap_fopen(const char *path, const char *mode);

int __wrap_stat(const char *path, struct stat *facts)
{
    if (!parts[SOURCE])
        return __real_stat(path, facts);
    *facts = (struct stat){.st_mode = S_IFREG, .st_ino = (ino_t)header_at(path)};
    return header_at(path) ? 0 : -1;
}

FILE *__wrap_fopen(const char *path, const char *mode)
{
    if (!parts[SOURCE] || *mode != 'r')
        return __real_fopen(path, mode);
    const char *const text = parts[header_at(path)];
    return fmemopen((void *)text, strlen(text), mode);
}
/* NOLINTEND(bugprone-reserved-identifier) */

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

/* More text can follow it. */
static void check_form(const char *text)
{
    int open = 0;
    for (struct directive line = directive_before(text); directive_next(&line);) {
        open += (line.kind == DIRECTIVE_IF) - (line.kind == DIRECTIVE_ENDIF);
        MUST(open >= 0 && !line.leaves_comment_open && line.kind != DIRECTIVE_ONCE);
    }
    MUST(open == 0 && text[strlen(text) - 1] == '\n');
}

/* No text before a kernel can hide what it plainly does. */
static void check_traits(struct source source)
{
    static const char *const names[] = {"probe", "k", "no such kernel"};
    unsigned traits[COUNT_OF(names)];
    struct text longer = {};
    text_format(&longer, "%skernel void probe() { barrier(get_global_size(0)); }\n", source.text);
    MUST(text_finish(&longer, &source.text) == CLDAG_OK);
    MUST(source_traits(&source, names, COUNT_OF(names), traits) == CLDAG_OK);
    MUST((traits[0] & TRAIT_SEES_GROUPS) && (traits[0] & TRAIT_SEES_SIZE));
    MUST(((traits[0] | traits[1]) & ~traits[2]) == 0);
    free(source.text);
}

static void check_survey(const struct source *source)
{
    struct survey survey;
    size_t least = 0;
    MUST(survey_read(source, &survey) == CLDAG_OK);
    ARRAY_EACH (const size_t, offset, &survey.lasting_variables) {
        MUST(*offset >= least && token_at(source->text + *offset).kind == TOKEN_WORD);
        least = *offset + 1;
    }
    survey_free(&survey);
}

static void check_derived_texts(const struct source *source)
{
    char *text;
    MUST(add_spare_parameters(source->text, &text) == CLDAG_OK);
    MUST(count_lines(text) == count_lines(source->text));
    free(text);

    const struct part_view view = {.dimensions = 1, .is_cut = {true}};
    MUST(part_text(source, &(kernel_list){}, &view, nullptr, &text) == CLDAG_OK);
    check_form(text);
    free(text);

    const char *const log = parts[SECOND_HEADER];
    MUST(source_translate_log(source, log, &text) == CLDAG_OK);
    MUST(strstr(log, "<kernel>:") || strstr(log, "input.cl:") || strcmp(text, log) == 0);
    free(text);
}

static void check_as_saved_on_windows(const struct source *source)
{
    struct text saved = {};
    text_format(&saved, "\xEF\xBB\xBF");
    for (const char *at = parts[SOURCE]; *at; at++)
        text_format(&saved, *at == '\n' ? "\r%c" : "%c", *at);
    char *text;
    struct source again;
    MUST(text_finish(&saved, &text) == CLDAG_OK);
    MUST(source_from_string(text, parts[OPTIONS], &again) == CLDAG_OK);
    MUST(strcmp(again.text, source->text) == 0);
    source_free(&again);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *const input = string_of(data, size);
    char *at = input;
    for (int i = 0; i < PARTS; i++) {
        parts[i] = at;
        at += strcspn(at, "@");
        if (*at)
            *at++ = '\0';
    }
    struct source source;
    const cldag_status status = source_from_string(parts[SOURCE], parts[OPTIONS], &source);
    if (status == CLDAG_OK) {
        MUST(strncmp(source.text, "#line 1 ", strlen("#line 1 ")) == 0 &&
             !strchr(source.text, '\r'));
        check_form(source.text);
        check_traits(source);
        check_survey(&source);
        check_derived_texts(&source);
        check_as_saved_on_windows(&source);
        source_free(&source);
    } else {
        MUST(status == CLDAG_ERROR_ARGUMENT || status == CLDAG_ERROR_FILE ||
             status == CLDAG_ERROR_BUILD);
        MUST(error_last()->status == status && !source.text);
    }
    parts[SOURCE] = nullptr;
    free(input);
    return 0;
}
