#include "schedule/limited.h"

#include <string.h>

const char limited_source[] =
    "#define X get_global_id(0)\n"
    "kernel void increase(global int *a, int k) { a[X] += k; }\n"
    "kernel void add(global const int *a, global const int *b, global int *sum) {\n"
    "    sum[X] = a[X] + b[X];\n"
    "}\n"
    "kernel void smooth(global const int *from, global int *to) {\n"
    "    size_t last = get_global_size(0) - 1;\n"
    "    to[X] = (from[X ? X - 1 : 0] + from[X] + from[X < last ? X + 1 : last]) % 1009;\n"
    "}\n"
    "kernel void histogram(global const int *a, global int *bins) {\n"
    "    atomic_inc(bins + a[X] % 16);\n"
    "}\n"
    "kernel void mirror_groups(global int *a) {\n"
    "    local int own[64];\n"
    "    own[get_local_id(0)] = a[X];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    a[X] = own[63 - get_local_id(0)];\n"
    "}\n"
    "kernel void look_up(global int *a, constant int *table) { a[X] = table[a[X]]; }\n";

struct fixture limited_open(int devices)
{
    ck_assert_int_eq(setenv("CLDAG_MEMORY_LIMIT", "256K", 1), 0);
    layer_request();
    const struct fixture fixture =
        fixture_on(test_context(devices, "relay", devices > 1 ? "always" : "auto"), limited_source);
    ck_assert(layer_is_loaded());
    return fixture;
}

void limited_close(struct fixture fixture)
{
    /* Timing a native node takes one word beyond it. */
    ck_assert_int_gt(layer_peak_bytes(), 0);
    ck_assert_int_le(layer_peak_bytes(), (LIMIT + 4) * (long)cldag_device_count(fixture.context));
    apps_close(fixture);
}

static int values[COUNT];

cldag_buffer *new_samples(const struct fixture *fixture, size_t count)
{
    cldag_graph *const graph = cldag_graph_new(fixture->context);
    cldag_buffer *const buffer = new_ints(fixture, count);
    for (size_t i = 0; i < count; i++)
        values[i] = sample(i);
    cldag_add_upload(graph, buffer, values);
    ASSERT_OK(cldag_run(graph));
    cldag_graph_free(graph);
    return buffer;
}

const int *read_ints(const struct fixture *fixture, cldag_buffer *buffer)
{
    struct fixture own = {fixture->context, nullptr, cldag_graph_new(fixture->context)};
    memset(values, -1, sizeof values);
    fixture_read(&own, buffer, values);
    cldag_graph_free(own.graph);
    return values;
}

void assert_samples(const struct fixture *fixture, cldag_buffer *buffer, size_t count, int offset)
{
    const int *const found = read_ints(fixture, buffer);
    ASSERT_EACH(i, count, found[i] == sample(i) + offset);
}
