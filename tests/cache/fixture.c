#include "cache/fixture.h"

#include "cache/folder.h"
#include "source/scratch.h"
#include "support/device.h"

#include <glob.h>

static void use_own_cache(void)
{
    ck_assert_int_eq(setenv("CLDAG_CACHE", FOLDER, 1), 0);
    test_without_guard();
    layer_request();
}

TCase *add_cache_tests(Suite *suite)
{
    TCase *const tests = tcase_create("cache");
    scratch_use(tests);
    tcase_add_checked_fixture(tests, use_own_cache, nullptr);
    suite_add_tcase(suite, tests);
    return tests;
}

cldag_context *open_one_device(void)
{
    cldag_context *const context = test_context(1, "auto", "auto");
    ck_assert(layer_is_loaded());
    return context;
}

size_t assert_fills(cldag_context *context, cldag_program *program, int value)
{
    enum { COUNT = 1024 };
    int found[COUNT] = {};
    cldag_buffer *const buffer = cldag_buffer_new(context, CLDAG_INT, CLDAG_SHAPE(COUNT));
    cldag_graph *const graph = cldag_graph_new(context);
    const cldag_node *const node =
        cldag_add_kernel(graph, program, "fill", CLDAG_RANGE(COUNT), cldag_out(buffer, "[x]"));
    cldag_add_download(graph, buffer, found);
    ASSERT_OK(cldag_run(graph));
    int right = 0;
    while (right < COUNT && found[right] == value + right)
        right++;
    ck_assert_int_eq(right, COUNT);
    const size_t devices = cldag_node_device_count(node);
    cldag_graph_free(graph);
    cldag_buffer_free(buffer);
    cldag_program_free(program);
    return devices;
}

bool fill_is_hit(cldag_context *context, int value)
{
    char options[32];
    snprintf(options, sizeof options, "-DVALUE=%d", value);
    const size_t before = layer_source_programs();
    assert_fills(context, cldag_program_from_source(context, FILL, options), value);
    return layer_source_programs() == before;
}

void warm_fill(cldag_context *context, int value)
{
    for (int i = 0; i < WARMING_BUILDS; i++)
        fill_is_hit(context, value);
    ck_assert(fill_is_hit(context, value));
}

static const char *costs_path(void)
{
    static char path[PATH_MAX];
    ck_assert(cache_folder_path(&(struct cache_folder){FOLDER}, cache_key_of_costs(), "", path));
    return path;
}

bool costs_are_stored(void)
{
    return access(costs_path(), F_OK) == 0;
}

/* Gives their number, and copies the last one's path. */
static size_t find_files(const char *pattern, char last[PATH_MAX])
{
    glob_t found;
    if (glob(pattern, 0, nullptr, &found) != 0)
        return 0;
    const char *const costs = strrchr(costs_path(), '/');
    size_t count = 0;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        if (strstr(found.gl_pathv[i], costs))
            continue;
        snprintf(last, PATH_MAX, "%s", found.gl_pathv[i]);
        count++;
    }
    globfree(&found);
    return count;
}

size_t count_files(const char *pattern)
{
    char last[PATH_MAX];
    return find_files(pattern, last);
}

const char *only_entry(void)
{
    static char path[PATH_MAX];
    ck_assert_uint_eq(find_files(FOLDER "/*", path), 1);
    return path;
}
