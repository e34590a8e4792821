#include "cache/fixture.h"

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
    tcase_add_checked_fixture(tests, use_own_cache, NULL);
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
    int found[COUNT] = {0};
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

size_t count_files(const char *pattern)
{
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0)
        return 0;
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

const char *only_entry(void)
{
    static char path[PATH_MAX];
    glob_t found;
    ck_assert_int_eq(glob(FOLDER "/*", 0, NULL, &found), 0);
    ck_assert_uint_eq(found.gl_pathc, 1);
    snprintf(path, sizeof path, "%s", found.gl_pathv[0]);
    globfree(&found);
    return path;
}
