#include "source/expand.h"

#include "source/guards.h"
#include "source/source.h"

#include <string.h>

/* One inclusion of a file. */
struct visit {
    const struct file *file;
    char *path;
    char *alias;        /* the name that the user's own #line gave it, or NULL */
    size_t line_shift;  /* what that #line adds to line numbers, modulo the range of size_t */
    const char *copied; /* the text before this is dealt with */
    size_t next;        /* directive */
    size_t outer_depth; /* the number of conditionals open round it */
    /* The open conditionals down to this depth hold a #line of ours. The compiler may skip that, so
     * each of their branches must be followed by another. */
    size_t marked_depth;
    bool is_reentry;
};

struct expansion {
    struct files *files;
    const struct options *options;
    struct text *text;
    struct names *driver_folders;
    struct guards guards;
    ARRAY(struct visit) visits;
    size_t include_count;
};

static struct visit *current(const struct expansion *expansion)
{
    return &expansion->visits.items[expansion->visits.count - 1];
}

static void copy_up_to(struct expansion *expansion, const char *end)
{
    struct visit *const visit = current(expansion);
    text_append(expansion->text, visit->copied, (size_t)(end - visit->copied));
    visit->copied = end;
}

static void drop(struct expansion *expansion, const struct directive *directive)
{
    copy_up_to(expansion, directive->start);
    current(expansion)->copied = directive->end;
}

static void mark_line(struct expansion *expansion, size_t line)
{
    struct visit *const visit = current(expansion);
    directive_write_line(expansion->text, line + visit->line_shift,
                         visit->alias ? visit->alias : visit->path);
    visit->marked_depth = expansion->guards.branches.count;
}

static cldag_status enter(struct expansion *expansion, const struct file *file, const char *path,
                          bool is_reentry)
{
    TRY(ARRAY_PUSH(&expansion->visits,
                   (struct visit){.file = file,
                                  .copied = file->text,
                                  .outer_depth = expansion->guards.branches.count,
                                  .is_reentry = is_reentry}));
    current(expansion)->path = strdup(path);
    if (!current(expansion)->path)
        return FAIL_NO_MEMORY();
    if (*file->once) {
        if (expansion->visits.count == 1)
            mark_line(expansion, 1);
        text_format(expansion->text, "#ifndef %s\n", file->once);
        TRY(guards_if(&expansion->guards, token_at(file->once), is_reentry ? nullptr : file, true));
    }
    mark_line(expansion, 1);
    return CLDAG_OK;
}

static void pop_visit(struct expansion *expansion)
{
    free(current(expansion)->path);
    free(current(expansion)->alias);
    expansion->visits.count--;
}

static cldag_status leave(struct expansion *expansion)
{
    const struct visit *const visit = current(expansion);
    copy_up_to(expansion, visit->copied + strlen(visit->copied));
    if (*visit->file->once) {
        text_format(expansion->text, "#endif\n\n");
        TRY(guards_endif(&expansion->guards));
    }
    pop_visit(expansion);
    if (expansion->visits.count > 0) {
        const struct visit *const includer = current(expansion);
        mark_line(expansion, includer->file->directives.items[includer->next - 1].next_line);
    }
    return CLDAG_OK;
}

/* The include may lie in a branch that the compiler skips, so only the compiler can fail on it. */
static void refuse(struct expansion *expansion, const struct directive *include, const char *reason)
{
    struct text *const text = expansion->text;
    text_format(text, "#error cannot include ");
    const size_t name = text->bytes.count;
    token_spell(include->operand, text);
    /* Outside an #include, these two characters would open a comment. */
    for (size_t i = name; i < text->bytes.count; i++)
        if (text->bytes.items[i - 1] == '/' && text->bytes.items[i] == '*')
            text->bytes.items[i] = '?';
    text_format(text, ": %s\n", reason);
    mark_line(expansion, include->next_line);
}

/* Counts the visits to `file` in progress. With no #if since one of them, the cycle cannot end. */
static bool is_endless(const struct expansion *expansion, const struct file *file, size_t *entries)
{
    bool is_unconditional = false;
    *entries = 0;
    ARRAY_EACH (const struct visit, visit, &expansion->visits) {
        if (visit->file == file) {
            ++*entries;
            is_unconditional |= visit->outer_depth == expansion->guards.branches.count;
        }
    }
    return is_unconditional || *entries >= SOURCE_MAX_REENTRY;
}

static cldag_status include_path(struct expansion *expansion, const struct directive *include,
                                 const char *path)
{
    const struct file *file;
    bool is_guarded;
    bool is_spent;
    size_t entries;
    TRY(files_add_path(expansion->files, path, &file));
    TRY(guards_is_defined(&expansion->guards, file->guard, &is_guarded));
    TRY(guards_is_defined(&expansion->guards, token_at(file->once), &is_spent));
    if (is_guarded || is_spent)
        mark_line(expansion, include->next_line);
    else if (is_endless(expansion, file, &entries))
        refuse(expansion, include,
               "it includes itself in a cycle; give it an include guard or #pragma once");
    else if (expansion->visits.count > SOURCE_MAX_DEPTH)
        return FAIL(CLDAG_ERROR_BUILD, "includes nest deeper than the limit of %d; flatten them",
                    SOURCE_MAX_DEPTH);
    else
        return enter(expansion, file, path, entries > 0);
    return CLDAG_OK;
}

static cldag_status follow_include(struct expansion *expansion, const struct directive *include)
{
    if (expansion->guards.dead_depth > 0)
        return CLDAG_OK;
    expansion->include_count++;
    drop(expansion, include);
    const char *const includer = current(expansion)->path;
    char *path;
    TRY(file_find_header(include->operand, includer, &expansion->options->folders, &path));
    if (!path) {
        refuse(expansion, include, "file not found; check the name, or add its folder with -I");
        return CLDAG_OK;
    }
    const cldag_status status = include_path(expansion, include, path);
    if (status != CLDAG_OK)
        error_prefix("%s:%zu", includer, include->line);
    free(path);
    return status;
}

static cldag_status follow_once(struct expansion *expansion, const struct directive *pragma)
{
    const char *const macro = current(expansion)->file->once;
    drop(expansion, pragma);
    text_format(expansion->text, "#define %s\n", macro);
    mark_line(expansion, pragma->next_line);
    return guards_define(&expansion->guards, token_at(macro));
}

static cldag_status follow_branch_end(struct expansion *expansion, const struct directive *end)
{
    const bool is_marked = current(expansion)->marked_depth >= expansion->guards.branches.count;
    if (end->kind == DIRECTIVE_ELSE)
        guards_else(&expansion->guards);
    else
        TRY(guards_endif(&expansion->guards));
    if (is_marked) {
        copy_up_to(expansion, end->end);
        mark_line(expansion, end->next_line);
    }
    return CLDAG_OK;
}

static cldag_status follow_line(struct visit *visit, const struct directive *directive)
{
    size_t line;
    TRY(directive_read_line(directive, &line, &visit->alias));
    visit->line_shift = line - directive->next_line;
    return CLDAG_OK;
}

static cldag_status follow(struct expansion *expansion, const struct directive *directive)
{
    struct visit *const visit = current(expansion);
    size_t number;
    if (directive->kind == DIRECTIVE_DRIVER_INCLUDE || directive->probes_files)
        TRY(names_add(expansion->driver_folders, visit->path, file_folder_length(visit->path),
                      &number));
    switch (directive->kind) {
    case DIRECTIVE_IF:
        return guards_if(&expansion->guards, directive->operand,
                         visit->is_reentry ? nullptr : directive, false);
    case DIRECTIVE_ELSE:
    case DIRECTIVE_ENDIF:
        return follow_branch_end(expansion, directive);
    case DIRECTIVE_DEFINE:
        return guards_define(&expansion->guards, directive->operand);
    case DIRECTIVE_UNDEF:
        return guards_undefine(&expansion->guards, directive->operand);
    case DIRECTIVE_INCLUDE:
        return follow_include(expansion, directive);
    case DIRECTIVE_ONCE:
        return follow_once(expansion, directive);
    case DIRECTIVE_LINE:
        return follow_line(visit, directive);
    default:
        return CLDAG_OK;
    }
}

static cldag_status expand(struct expansion *expansion, const struct file *file, const char *path)
{
    const struct names *const macros = &expansion->options->macros;
    for (size_t i = 0; i < names_count(macros); i++)
        TRY(guards_predefine(&expansion->guards, token_at(names_spelling(macros, i))));
    /* Headers that let editors and host compilers read kernels define this as if it were a guard.
     */
    TRY(guards_predefine(&expansion->guards, token_at("__OPENCL_VERSION__")));
    TRY(enter(expansion, file, path, false));
    while (expansion->visits.count > 0) {
        struct visit *const visit = current(expansion);
        if (visit->next < visit->file->directives.count)
            TRY(follow(expansion, &visit->file->directives.items[visit->next++]));
        else
            TRY(leave(expansion));
        if (expansion->text->bytes.count > SOURCE_MAX_BYTES ||
            expansion->include_count > SOURCE_MAX_INCLUDES)
            return FAIL(CLDAG_ERROR_BUILD,
                        "%s passes the limit of %d MiB or %d includes; give shared headers include "
                        "guards, and include them before any #if",
                        path, SOURCE_MAX_BYTES >> 20, SOURCE_MAX_INCLUDES);
    }
    return CLDAG_OK;
}

cldag_status expand_includes(struct files *files, const struct file *file, const char *path,
                             const struct options *options, struct text *text,
                             struct names *driver_folders)
{
    struct expansion expansion = {
        .files = files, .options = options, .text = text, .driver_folders = driver_folders};
    const cldag_status status = expand(&expansion, file, path);
    while (expansion.visits.count > 0)
        pop_visit(&expansion);
    ARRAY_FREE(&expansion.visits);
    guards_free(&expansion.guards);
    return status;
}
