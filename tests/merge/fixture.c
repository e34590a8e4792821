#include "merge/fixture.h"

#include <stdlib.h>

const char merge_source[] =
    "#define X get_global_id(0)\n"
    "kernel void add(global int *to, global const int *from, int amount)\n"
    "{ to[X] = from[X] + amount; }\n"
    "kernel void smooth(global int *to, global const int *from)\n"
    "{ size_t n = get_global_size(0); to[X] = from[(X + 1) % n] + from[(X + n - 1) % n]; }\n";

struct fixture merge_open(const char *mode, int devices, const char *source)
{
    test_without_guard();
    ck_assert_int_eq(setenv("CLDAG_MERGE", mode, 1), 0);
    layer_request();
    cldag_context *const context = test_context(devices, "relay", "always");
    ck_assert(layer_is_loaded());
    return fixture_on(context, source);
}

cldag_node *add_sum(const struct fixture *fixture, cldag_buffer *to, cldag_buffer *from,
                    size_t count, cldag_arg amount)
{
    return ADD_KERNEL(*fixture, "add", CLDAG_RANGE(count), cldag_out(to, "[x]"),
                      cldag_in(from, "[x]"), amount);
}

const int *read_words(const struct fixture *fixture, cldag_buffer *buffer)
{
    static int words[WIDE];
    cldag_graph *const graph = cldag_graph_new(fixture->context);
    cldag_add_download(graph, buffer, words);
    ASSERT_OK(cldag_run(graph));
    cldag_graph_free(graph);
    return words;
}

size_t merged_launches(void)
{
    return layer_launches("cldag_merged");
}

static size_t all_launches(void)
{
    size_t count;
    size_t launches = 0;
    const struct layer_command *const history = layer_history(&count);
    for (size_t i = 0; i < count; i++)
        launches += history[i].action == LAYER_KERNEL;
    return launches;
}

void assert_launches(const struct fixture *fixture, size_t merged, size_t others, int line)
{
    const size_t merged_before = merged_launches();
    const size_t all_before = all_launches();
    ASSERT_OK(cldag_run(fixture->graph));
    const size_t found = merged_launches() - merged_before;
    const size_t rest = all_launches() - all_before - found;
    ck_assert_msg(found == merged && rest == others,
                  "line %d: %zu merged launches and %zu others, not %zu and %zu", line, found, rest,
                  merged, others);
}
