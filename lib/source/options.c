#include "source/options.h"

#include <string.h>

#define SPACES " \t\n\r\f\v"

struct word {
    const char *start, *end;
};

static bool is_escape(const char *at)
{
    return at[0] == '\\' && at[1] && strchr(" \"'", at[1]);
}

/* The quote that closes the one at `at`, if any. An apostrophe within a name opens nothing. */
static const char *closing_quote(const char *start, const char *at)
{
    const bool starts_value = at == start || at[-1] == '=' || (at == start + 2 && *start == '-');
    return *at == '"' || (*at == '\'' && starts_value) ? strchr(at + 1, *at) : nullptr;
}

/* Empty at the end of the options. */
static struct word word_at(const char *text)
{
    const char *const start = text + strspn(text, SPACES);
    const char *at = start;
    while (*at && !strchr(SPACES, *at)) {
        const char *const closer = closing_quote(start, at);
        at = closer ? closer + 1 : at + 1 + is_escape(at);
    }
    return (struct word){start, at};
}

static bool starts_with(struct word word, const char *prefix)
{
    return strncmp(word.start, prefix, strlen(prefix)) == 0;
}

/* The value of a two-character flag, joined to it or not. */
static struct word value_of(struct word flag)
{
    return flag.end == flag.start + 2 ? word_at(flag.end) : (struct word){flag.start + 2, flag.end};
}

static cldag_status add_folder(struct options *options, struct word value)
{
    if (value.start == value.end)
        return FAIL(CLDAG_ERROR_ARGUMENT, "the build options end in -I; put a folder after it");
    struct text folder = {};
    for (const char *at = value.start; at < value.end; at++) {
        const char *const closer = closing_quote(value.start, at);
        if (closer && closer < value.end) {
            text_append(&folder, at + 1, (size_t)(closer - at - 1));
            at = closer;
        } else if (*at == '"') {
            ARRAY_FREE(&folder.bytes);
            return FAIL(CLDAG_ERROR_ARGUMENT, "the build option -I %s lacks its closing quote",
                        value.start);
        } else {
            at += is_escape(at);
            text_append(&folder, at, 1);
        }
    }
    size_t number;
    return names_add_text(&options->folders, &folder, &number);
}

/* Some drivers strip quotes, so what stands between them may be code. */
static cldag_status add_macro(struct options *options, struct word value)
{
    const char *const equals = memchr(value.start, '=', (size_t)(value.end - value.start));
    struct text macro = {};
    for (const char *at = value.start; at < value.end; at++)
        text_append(&macro, at == equals || strchr("\"'\\" SPACES, *at) ? " " : at, 1);
    size_t number;
    return names_add_text(&options->macros, &macro, &number);
}

static void separate(struct text *text)
{
    if (text->bytes.count > 0)
        text_append(text, " ", 1);
}

cldag_status options_parse(const char *string, struct options *options)
{
    *options = (struct options){};
    for (struct word word = word_at(string ? string : ""); *word.start; word = word_at(word.end)) {
        if (starts_with(word, "-I")) {
            word = value_of(word);
            TRY(add_folder(options, word));
            continue;
        }
        if (starts_with(word, "-D"))
            TRY(add_macro(options, value_of(word)));
        options->forces_include |= starts_with(word, "-include");
        separate(&options->others);
        text_append(&options->others, word.start, (size_t)(word.end - word.start));
    }
    return CLDAG_OK;
}

void options_pass_folder(struct options *options, const char *folder)
{
    /* Not every driver takes quotes, so they go only where nothing else could work. */
    const char *const quote = strpbrk(folder, SPACES) ? "\"" : "";
    separate(&options->others);
    text_format(&options->others, "-I %s%s%s", quote, *folder ? folder : ".", quote);
}

void options_free(struct options *options)
{
    names_free(&options->folders);
    names_free(&options->macros);
    ARRAY_FREE(&options->others.bytes);
}
