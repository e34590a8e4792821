#include "report/fixture.h"

#include "source/scratch.h"

#include <fcntl.h>
#include <regex.h>
#include <spawn.h>
#include <sys/wait.h>

extern char **environ;

Suite *report_suite(const char *name, const TTest *const *once, const TTest *const *twice)
{
    Suite *const suite = suite_create(name);
    TCase *const all = tcase_create(name);
    scratch_use(all);
    for (; *once; once++)
        tcase_add_test(all, *once);
    for (; twice && *twice; twice++)
        tcase_add_loop_test(all, *twice, 0, 2);
    suite_add_tcase(suite, all);
    return suite;
}

void report_run(const struct fixture *fixture, cldag_report_kind kind, const char *path)
{
    ASSERT_OK(cldag_report_begin(fixture->context, kind, path));
    ASSERT_OK(cldag_run(fixture->graph));
    ASSERT_OK(cldag_report_end(fixture->context));
}

cldag_node *named(cldag_node *node, const char *name)
{
    cldag_node_set_name(node, name);
    return node;
}

cldag_buffer *new_named(const struct fixture *fixture, const char *name, size_t count)
{
    cldag_buffer *const buffer = new_ints(fixture, count);
    ASSERT_OK(cldag_buffer_set_name(buffer, name));
    return buffer;
}

cldag_node *add_rotation(const struct fixture *fixture, cldag_graph *graph, cldag_buffer *from,
                         cldag_buffer *to)
{
    return cldag_add_kernel(graph, fixture->program, "rotate_left", CLDAG_RANGE(N),
                            cldag_in(from, "[x+1 wrap]"), cldag_overwrite(to, "[x]"));
}

void add_ring(const struct fixture *fixture, size_t times)
{
    static int before[N], after[N];
    cldag_buffer *const u = new_named(fixture, "u", N);
    cldag_buffer *const v = new_named(fixture, "v", N);
    cldag_graph *const body = cldag_graph_new(fixture->context);
    named(add_rotation(fixture, body, u, v), "left");
    named(add_rotation(fixture, body, v, u), "again");
    cldag_add_upload(fixture->graph, u, before);
    cldag_add_repeat(fixture->graph, body, times);
    cldag_add_download(fixture->graph, u, after);
}

int answer(void *user, void *const *)
{
    return user != nullptr;
}

const char *file_text(const char *path)
{
    static char *text;
    struct stat facts;
    FILE *const file = fopen(path, "rb");
    ck_assert_msg(file && fstat(fileno(file), &facts) == 0, "cannot read %s", path);
    free(text);
    text = calloc((size_t)facts.st_size + 1, 1);
    ck_assert_ptr_nonnull(text);
    ck_assert_int_eq((off_t)fread(text, 1, (size_t)facts.st_size, file), facts.st_size);
    fclose(file);
    return text;
}

const char *output_of(const char *const *command)
{
    enum { FLAGS = O_WRONLY | O_CREAT | O_TRUNC };
    posix_spawn_file_actions_t actions;
    pid_t child;
    int status;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "output", FLAGS, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "errors", FLAGS, 0600);
    ck_assert_msg(
        posix_spawnp(&child, *command, &actions, nullptr, (char *const *)command, environ) == 0,
        "cannot start %s; ./quickstart check installs it", *command);
    posix_spawn_file_actions_destroy(&actions);
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(status == 0 && !*file_text("errors"), "%s: %.1000s", *command,
                  file_text("errors"));
    return file_text("output");
}

const char *xpath(const char *path, const char *expression)
{
    char call[512];
    snprintf(call, sizeof call, "string(%s)", expression);
    char *const value = (char *)OUTPUT_OF("xmllint", "--nonet", "--xpath", call, path);
    value[strcspn(value, "\n")] = '\0';
    return value;
}

json_t *load_json(const char *path)
{
    json_error_t error;
    json_t *const root = json_load_file(path, JSON_REJECT_DUPLICATES, &error);
    ck_assert_msg(root, "%s:%d: %s", path, error.line, error.text);
    return root;
}

json_t *load_dot(const char *path)
{
    OUTPUT_OF("dot", "-Tjson0", path);
    return load_json("output");
}

const char *json_text(const json_t *object, const char *key)
{
    const char *const text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

bool matches(const char *text, const char *pattern)
{
    regex_t compiled;
    ck_assert_int_eq(regcomp(&compiled, pattern, REG_EXTENDED | REG_NEWLINE | REG_NOSUB), 0);
    const bool is_found = regexec(&compiled, text, 0, nullptr, 0) == 0;
    regfree(&compiled);
    return is_found;
}
