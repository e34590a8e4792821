#include "apps/fixture.h"

#include <time.h>

const char apps_source[] =
    "#define X get_global_id(0)\n"
    "kernel void increase(global int *a, int k) { a[X] += k; }\n"
    "kernel void count_from(global int *a, int k) { a[X] = k + X; }\n"
    "kernel void add(global const int *a, global const int *b, global int *sum) {\n"
    "    sum[X] = a[X] + b[X];\n"
    "}\n"
    "kernel void rotate_left(global const int *from, global int *to) {\n"
    "    to[X] = from[(X + 1) % get_global_size(0)];\n"
    "}\n"
    "kernel void scatter(global const int *a, global int *bins, int operation) {\n"
    "    global int *bin = bins + X % 4;\n"
    "    if (operation == 1) atomic_add(bin, a[X]);\n"
    "    if (operation == 2) atomic_min(bin, a[X]);\n"
    "    if (operation == 3) atomic_max(bin, a[X]);\n"
    "    if (operation == 4) atomic_or(bin, a[X]);\n"
    "}\n"
    "kernel void histogram(global const int *a, global int *bins) {\n"
    "    local int own[8];\n"
    "    own[get_local_id(0)] = 0;\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    atomic_inc(own + a[X] * a[X] % 7);\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    atomic_add(bins + get_local_id(0), own[get_local_id(0)]);\n"
    "}\n";

struct fixture apps_open(int devices)
{
    layer_request();
    const struct fixture fixture =
        fixture_on(test_context(devices, "relay", "always"), apps_source);
    ck_assert(layer_is_loaded());
    return fixture;
}

void apps_close(struct fixture fixture)
{
    cldag_context_free(fixture.context);
    ck_assert_int_eq(layer_live_objects(), 0);
}

Suite *apps_suite(const char *name, const TTest *const *whole_and_split, const TTest *const *once)
{
    Suite *const suite = suite_of(name, once);
    for (; *whole_and_split; whole_and_split++) {
        TCase *const both = tcase_create((*whole_and_split)->name);
        tcase_add_loop_test(both, *whole_and_split, 1, 2);
        tcase_add_loop_test(both, *whole_and_split, 3, 4);
        suite_add_tcase(suite, both);
    }
    return suite;
}

cldag_buffer *new_ints(const struct fixture *fixture, size_t count)
{
    return cldag_buffer_new(fixture->context, CLDAG_INT, CLDAG_SHAPE(count));
}

void add_spread(cldag_graph *graph, size_t devices, cldag_buffer *buffer, const void *host,
                size_t count, size_t element_size)
{
    for (size_t device = 0; device < devices; device++) {
        const size_t first = count * device / devices;
        const cldag_box box =
            cldag_box_of(CLDAG_AT(first), CLDAG_SHAPE(count * (device + 1) / devices - first));
        cldag_node_pin(cldag_add_upload_box(graph, buffer, box,
                                            (const char *)host + first * element_size, 0, 0),
                       device);
    }
}

static void run_and_free(cldag_graph *graph)
{
    ASSERT_OK(cldag_run(graph));
    cldag_graph_free(graph);
}

cldag_buffer *new_ramp(const struct fixture *fixture)
{
    int values[N];
    for (int i = 0; i < N; i++)
        values[i] = i;
    cldag_buffer *const buffer = new_ints(fixture, N);
    cldag_graph *const graph = cldag_graph_new(fixture->context);
    add_spread(graph, cldag_device_count(fixture->context), buffer, values, N, sizeof *values);
    run_and_free(graph);
    return buffer;
}

cldag_node *add_increase(const struct fixture *fixture, cldag_graph *graph, cldag_buffer *buffer,
                         size_t count, cldag_arg value)
{
    return cldag_add_kernel(graph, fixture->program, "increase", CLDAG_RANGE(count),
                            cldag_inout(buffer, "[x]", "[x]"), value);
}

static void read_apart(const struct fixture *fixture, cldag_buffer *buffer, void *host)
{
    cldag_graph *const graph = cldag_graph_new(fixture->context);
    cldag_add_download(graph, buffer, host);
    run_and_free(graph);
}

int read_int(const struct fixture *fixture, cldag_buffer *buffer)
{
    int value = -1;
    read_apart(fixture, buffer, &value);
    return value;
}

void assert_ramp(const struct fixture *fixture, cldag_buffer *buffer, int offset, int line)
{
    int values[N] = {};
    read_apart(fixture, buffer, values);
    for (int i = 0; i < N; i++)
        if (values[i] != i + offset)
            ck_abort_msg("line %d: element %d is %d, not %d", line, i, values[i], i + offset);
}

size_t bytes_moved(void)
{
    size_t count;
    const struct layer_command *const commands = layer_history(&count);
    size_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        if (commands[i].action >= LAYER_READ && commands[i].action <= LAYER_COPY)
            bytes += commands[i].bytes;
    return bytes;
}

void pause_for(int milliseconds)
{
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, nullptr);
}

bool await(const atomic_int *flag, int value)
{
    for (int tries = 0; tries < 30000 && *flag < value; tries++)
        pause_for(1);
    return *flag >= value;
}

int wait_at_gate(void *gate, void *const *)
{
    struct gate *const own = gate;
    return !await(&own->passes, ++own->arrivals);
}

int log_int(void *log, void *const *arguments)
{
    struct log *const own = log;
    if (own->count == COUNT_OF(own->values))
        return 1;
    own->values[own->count++] = *(const int *)arguments[0];
    return 0;
}

void assert_log(const struct log *log, const int *expected, size_t count, int line)
{
    ck_assert_msg(log->count == count, "line %d: the log has %zu entries, not %zu", line,
                  log->count, count);
    for (size_t i = 0; i < count; i++)
        ck_assert_msg(log->values[i] == expected[i], "line %d: entry %zu is %d, not %d", line, i,
                      log->values[i], expected[i]);
}
