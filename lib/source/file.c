#include "source/file.h"

#include "source/load.h"

#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

struct scan {
    size_t depth;       /* of conditionals */
    size_t opened_at;   /* the line of the outermost one */
    size_t outer_lines; /* those that no conditional encloses, and the outermost #else lines */
};

/* What a file leaves open would swallow the text that follows it, so the compiler would blame the
 * wrong file, or none. */
static cldag_status follow_nesting(struct scan *scan, const struct directive *line,
                                   const char *name)
{
    const bool ends_branch = line->kind == DIRECTIVE_ELSE || line->kind == DIRECTIVE_ENDIF;
    if (line->leaves_comment_open)
        return FAIL(CLDAG_ERROR_BUILD, "%s:%zu: this comment lacks its */", name, line->line);
    if (ends_branch && scan->depth == 0)
        return FAIL(CLDAG_ERROR_BUILD, "%s:%zu: this #else, #elif or #endif has no #if in its file",
                    name, line->line);
    if (scan->depth == 0)
        scan->opened_at = line->line;
    scan->outer_lines += scan->depth == 0 || (scan->depth == 1 && line->kind == DIRECTIVE_ELSE);
    scan->depth += line->kind == DIRECTIVE_IF;
    scan->depth -= line->kind == DIRECTIVE_ENDIF;
    return CLDAG_OK;
}

static cldag_status scan_file(struct file *file, const char *name, size_t number)
{
    struct scan scan = {};
    for (struct directive line = directive_before(file->text); directive_next(&line);) {
        if (line.is_blank)
            continue;
        TRY(follow_nesting(&scan, &line, name));
        if (line.kind == DIRECTIVE_ONCE)
            (void)snprintf(file->once, sizeof file->once, "cldag_once_%zu", number);
        if (line.kind != DIRECTIVE_NONE && (line.kind != DIRECTIVE_OTHER || line.probes_files))
            TRY(ARRAY_PUSH(&file->directives, line));
    }
    if (scan.depth > 0)
        return FAIL(CLDAG_ERROR_BUILD, "%s:%zu: this #if lacks its #endif", name, scan.opened_at);
    const struct directive *const first = file->directives.items;
    if (scan.outer_lines == 1 && first && first->kind == DIRECTIVE_IF)
        file->guard = first->operand;
    return CLDAG_OK;
}

/* Sets *file to the one with this identity. If it is new, it has no text yet. */
static cldag_status find_or_add(struct files *files, const void *identity, size_t size,
                                struct file **file)
{
    size_t number;
    TRY(names_add(&files->identities, identity, size, &number));
    if (number == files->all.count) {
        TRY(ARRAY_PUSH(&files->all, nullptr));
        TRY(ALLOCATE(&files->all.items[number], 1));
    }
    *file = files->all.items[number];
    return CLDAG_OK;
}

cldag_status files_add_string(struct files *files, const char *name, const char *string,
                              const struct file **file)
{
    struct file *added;
    TRY(find_or_add(files, "", 0, &added));
    *file = added;
    TRY(load_string(string, &added->text));
    return scan_file(added, name, files->all.count);
}

cldag_status files_add_path(struct files *files, const char *path, const struct file **file)
{
    /* If this fails, so does loading, which words the error. */
    struct stat facts = {};
    (void)stat(path, &facts);
    const uintmax_t identity[] = {facts.st_dev, facts.st_ino};
    struct file *found;
    TRY(find_or_add(files, identity, sizeof identity, &found));
    *file = found;
    if (found->text)
        return CLDAG_OK;
    TRY(load_file(path, &found->text));
    return scan_file(found, path, files->all.count);
}

void files_free(struct files *files)
{
    for (size_t i = 0; i < files->all.count && files->all.items[i]; i++) {
        struct file *const file = files->all.items[i];
        free(file->text);
        ARRAY_FREE(&file->directives);
        free(file);
    }
    ARRAY_FREE(&files->all);
    names_free(&files->identities);
}

size_t file_folder_length(const char *path)
{
    const char *const slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

/* Does nothing once *path is set. */
static cldag_status look_in(const char *folder, size_t length, const char *name, char **path)
{
    if (*path)
        return CLDAG_OK;
    struct text joined = {};
    text_append(&joined, folder, length);
    text_format(&joined, "%s%s", length > 0 && folder[length - 1] != '/' ? "/" : "", name);
    TRY(text_finish(&joined, path));
    struct stat facts;
    if (stat(*path, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        free(*path);
        *path = nullptr;
    }
    return CLDAG_OK;
}

static cldag_status search(const char *name, bool quoted, const char *includer,
                           const struct names *folders, char **path)
{
    if (*name == '/')
        return look_in("", 0, name, path);
    if (quoted)
        TRY(look_in(includer, file_folder_length(includer), name, path));
    for (size_t i = 0; i < names_count(folders); i++) {
        const char *const folder = names_spelling(folders, i);
        TRY(look_in(folder, strlen(folder), name, path));
    }
    return quoted ? look_in("", 0, name, path) : CLDAG_OK;
}

cldag_status file_find_header(struct token header, const char *includer,
                              const struct names *folders, char **path)
{
    *path = nullptr;
    struct text spelling = {};
    char *name;
    header.end--;
    token_spell(header, &spelling);
    TRY(text_finish(&spelling, &name));
    const cldag_status status = search(name + 1, *name == '"', includer, folders, path);
    free(name);
    return status;
}
