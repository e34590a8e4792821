#include "source/load.h"

#include "source/lexer.h"
#include "source/source.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static bool has_prefix(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

/* Code copied from a web page has them, and PoCL rejects them without naming the cause. */
static void blank_no_break_spaces(char *text)
{
    static const char space[] = "\xC2\xA0";
    if (!strstr(text, space))
        return;
    for (struct token at = token_at(text); at.kind != TOKEN_END; at = token_after(at))
        if (has_prefix(at.start, space))
            memset(text + (at.start - text), ' ', strlen(space));
}

static cldag_status make_plain(const char *string, char **text)
{
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    while (has_prefix(string, byte_order_mark))
        string += strlen(byte_order_mark);
    struct text plain = {};
    while (*string) {
        const size_t length = strcspn(string, "\r");
        text_append(&plain, string, length);
        const size_t returns = strspn(string + length, "\r");
        string += length + returns;
        /* CRLF that was converted twice is still one line end. */
        for (size_t i = 0; *string != '\n' && i < returns; i++)
            text_append(&plain, "\n", 1);
    }
    text_append(&plain, "\n\n", 2);
    TRY(text_finish(&plain, text));
    blank_no_break_spaces(*text);
    return CLDAG_OK;
}

static cldag_status check_bytes(const char *name, const char *bytes, size_t length,
                                cldag_status failure)
{
    if (length > SOURCE_MAX_BYTES)
        return FAIL(failure, "%s is larger than the limit of %d MiB; pass large tables in buffers",
                    name, SOURCE_MAX_BYTES >> 20);
    if (has_prefix(bytes, "\xFF\xFE") || has_prefix(bytes, "\xFE\xFF"))
        return FAIL(failure, "%s is in UTF-16 or UTF-32; save it as UTF-8", name);
    const char *const nul = memchr(bytes, '\0', length);
    if (nul)
        return FAIL(failure,
                    "%s has a NUL byte at offset %td, so it is binary or in UTF-16; "
                    "save it as UTF-8 text",
                    name, nul - bytes);
    return CLDAG_OK;
}

cldag_status load_string(const char *string, char **text)
{
    const size_t length = strnlen(string, SOURCE_MAX_BYTES + 1);
    TRY(check_bytes("the source", string, length, CLDAG_ERROR_ARGUMENT));
    return make_plain(string, text);
}

static cldag_status fail_to_read(const char *path, int cause)
{
    if (cause == ENOMEM)
        return FAIL_NO_MEMORY();
    if (cause == EISDIR)
        return FAIL(CLDAG_ERROR_FILE, "%s is a folder; name a kernel file in it", path);
    char reason[128] = "";
    (void)strerror_r(cause, reason, sizeof reason);
    return FAIL(CLDAG_ERROR_FILE, "cannot read \"%s\": %s; check the path and its permissions%s",
                path, reason, *path == '/' ? "" : " (it is relative to the working folder)");
}

/* Stops soon after the limit. */
static cldag_status read_bytes(const char *path, struct text *bytes)
{
    FILE *const file = fopen(path, "rb");
    if (!file)
        return fail_to_read(path, errno);
    char block[BUFSIZ];
    do
        text_append(bytes, block, fread(block, 1, sizeof block, file));
    while (!feof(file) && !ferror(file) && !bytes->failed &&
           bytes->bytes.count <= SOURCE_MAX_BYTES);
    const cldag_status status = ferror(file) ? fail_to_read(path, errno) : CLDAG_OK;
    (void)fclose(file);
    if (bytes->failed)
        return FAIL_NO_MEMORY();
    return status;
}

cldag_status load_file(const char *path, char **text)
{
    struct text raw = {};
    cldag_status status = read_bytes(path, &raw);
    if (status == CLDAG_OK)
        status = check_bytes(path, raw.bytes.items, raw.bytes.count, CLDAG_ERROR_FILE);
    if (status == CLDAG_OK)
        status = make_plain(raw.bytes.items, text);
    ARRAY_FREE(&raw.bytes);
    return status;
}
