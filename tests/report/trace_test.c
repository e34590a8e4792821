/* Traces tell what ran where and in what order, whatever the devices' clocks say. */
#include "report/events.h"

#include <cldag_opencl.h>
#include <dlfcn.h>
#include <string.h>

static atomic_int times_asked, barriers_asked;

/* This stands in for the loader's. As on GPUs, each context's clock has a base of its own, and
 * barriers have no times. The clocks also run a little fast. */
CL_API_ENTRY cl_int CL_API_CALL clGetEventProfilingInfo(cl_event event,
                                                        cl_profiling_info param_name,
                                                        size_t param_value_size, void *param_value,
                                                        size_t *param_value_size_ret)
{
    cl_int (*real)(cl_event, cl_profiling_info, size_t, void *, size_t *);
    *(void **)&real = dlsym(dlopen("libOpenCL.so.1", RTLD_LAZY), "clGetEventProfilingInfo");
    cl_command_type type;
    cl_context context;
    clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, nullptr);
    clGetEventInfo(event, CL_EVENT_CONTEXT, sizeof(cl_context), &context, nullptr);
    times_asked++;
    if (type == CL_COMMAND_BARRIER || type == CL_COMMAND_MARKER) {
        barriers_asked++;
        return CL_PROFILING_INFO_NOT_AVAILABLE;
    }
    const cl_int code =
        real(event, param_name, param_value_size, param_value, param_value_size_ret);
    cl_ulong *const time = param_value;
    if (code == CL_SUCCESS)
        *time += *time / 20000 + (uintptr_t)context % 1000003 * 1000000000;
    return code;
}

static struct events trace_and_close(struct fixture fixture)
{
    report_run(&fixture, CLDAG_REPORT_TRACE, "trace.json");
    apps_close(fixture);
    ck_assert_int_gt(times_asked, 0);
    ck_assert_int_eq(barriers_asked, 0);
    return events_load("trace.json");
}

static json_int_t sum_of(const struct events *events, const char *name, const char *key)
{
    json_int_t sum = 0;
    EVENTS_EACH(event, *events)
    sum += strcmp(event->name, name) == 0 ? event_number(event, key) : 0;
    return sum;
}

/* By wait lists, only the driver's own times order two queues. */
START_TEST(every_halo_has_an_arrow_from_its_writer_to_its_reader)
{
    enum { TIMES = 5, WAIT_LIST_SLACK = 5000 };
    layer_request();
    const struct fixture fixture =
        fixture_on(test_context(2, _i ? "relay" : "auto", "always"), apps_source);
    add_ring(&fixture, TIMES);
    ASSERT_OK(cldag_run(fixture.graph));
    struct events events = trace_and_close(fixture);
    const struct event *const run = event_called(&events, "run graph 1");
    ck_assert_int_eq(sum_of(&events, "left", "items"), (json_int_t)TIMES * N);
    ck_assert_int_eq(sum_of(&events, "download u", "bytes") % (N * (json_int_t)sizeof(int)), 0);
    EVENTS_EACH(event, events)
    if (strcmp(event->category, "run") != 0)
        ck_assert(run->begin <= event->begin && event->end <= run->end);

    size_t crossings = 0;
    size_t arrivals = 0;
    for (const struct arrow *arrow = events.arrows; arrow < events.arrows + events.arrow_count;
         arrow++) {
        ck_assert_int_le(arrow->from->end, arrow->to->begin + WAIT_LIST_SLACK);
        if (strcmp(arrow->to->name, "move v") == 0)
            crossings += arrow->from->process != arrow->to->process;
        if (strcmp(arrow->from->name, "move v") == 0)
            arrivals += strcmp(arrow->to->name, "again") == 0;
    }
    ck_assert_uint_eq(crossings, 2UL * TIMES);
    /* A halo that arrives on the kernels' own lane needs no arrow from there. */
    EVENTS_EACH(event, events)
    arrivals += strcmp(event->name, "move v") == 0 && strcmp(event->thread, "kernels") == 0 &&
                event_is_on(event, json_text(event->arguments, "to"));
    ck_assert_uint_eq(arrivals, 2UL * TIMES);
    events_free(&events);
}
END_TEST

START_TEST(a_chain_over_devices_and_the_host_shows_in_its_order)
{
    static const char *const names[] = {"first", "second", "third", "fourth"};
    static const char *const places[] = {"device 1", "device 0", "host", "device 1"};
    const struct fixture fixture = apps_open(2);
    cldag_buffer *const buffer = new_ints(&fixture, N);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(places[i], "host") == 0)
            named(cldag_add_host(fixture.graph, answer, nullptr, buffer), names[i]);
        else
            cldag_node_pin(
                named(add_increase(&fixture, fixture.graph, buffer, N, cldag_int(1)), names[i]),
                i != 1);
    cldag_add_barrier(fixture.graph);
    struct events events = trace_and_close(fixture);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct event *const event = event_called(&events, names[i]);
        ck_assert(event_is_on(event, places[i]));
        ASSERT_MATCHES(event->thread, i == 2 ? "^functions$" : "^kernels");
        ck_assert_int_eq(event_number(event, "node"), (json_int_t)i);
        if (i > 0)
            ck_assert_int_le(event_called(&events, names[i - 1])->end, event->begin);
    }
    events_free(&events);
}
END_TEST

enum { MEETING_MILLISECONDS = 200 };
static atomic_int arrived;

static int meet(void)
{
    arrived++;
    const bool has_met = await(&arrived, 2);
    pause_for(MEETING_MILLISECONDS);
    return !has_met;
}

static int meet_on_host(void *, void *const *)
{
    return meet();
}

static int meet_on_device(void *, const cldag_native *native)
{
    return clFinish(native->queue) != CL_SUCCESS || meet();
}

static void add_meeting(const struct fixture *fixture, size_t device, const char *name)
{
    cldag_buffer *const buffer = new_ints(fixture, N);
    for (int i = 0; i < 4; i++)
        cldag_node_pin(add_increase(fixture, fixture->graph, buffer, N, cldag_int(1)), device);
    cldag_node_pin(named(cldag_add_native(fixture->graph, meet_on_device, nullptr, buffer), name),
                   device);
}

static void assert_met(struct fixture fixture)
{
    struct events events = trace_and_close(fixture);
    const struct event *const one = event_called(&events, "one");
    const struct event *const other = event_called(&events, "other");
    ck_assert(one->begin < other->end && other->begin < one->end);
    ck_assert_int_ge(one->end - one->begin, MEETING_MILLISECONDS * 990000L);
    events_free(&events);
}

START_TEST(a_device_and_a_host_function_that_meet_overlap)
{
    const struct fixture fixture = apps_open(1);
    add_meeting(&fixture, 0, "one");
    named(cldag_add_host(fixture.graph, meet_on_host, nullptr, cldag_int(0)), "other");
    assert_met(fixture);
}
END_TEST

/* They need a thread each, which logical devices of a GPU do not have. */
START_TEST(two_devices_that_meet_overlap)
{
    setenv("POCL_DEVICES", _i ? "basic basic" : "pthread pthread", 1);
    layer_request();
    const struct fixture fixture =
        fixture_on(test_context_on("cpu", "auto", "always"), apps_source);
    add_meeting(&fixture, 0, "one");
    add_meeting(&fixture, 1, "other");
    ASSERT_OK(cldag_report_begin(fixture.context, CLDAG_REPORT_STATS, "table"));
    assert_met(fixture);
    ASSERT_MATCHES(file_text("table"), "^ +[0-9.]+ m?s +[<>]?[0-9]+%  two or more at once$");
}
END_TEST

START_TEST(merged_launches_name_their_nodes)
{
    setenv("CLDAG_MERGE", "always", 1);
    const struct fixture fixture = apps_open(1);
    cldag_buffer *const buffer = new_ints(&fixture, N);
    named(add_increase(&fixture, fixture.graph, buffer, N, cldag_int(1)), "a");
    named(add_increase(&fixture, fixture.graph, buffer, N, cldag_int(2)), "b");
    cldag_add_barrier(fixture.graph);
    for (int i = 0; i < 5; i++)
        add_increase(&fixture, fixture.graph, new_ints(&fixture, N), N, cldag_int(i));
    struct events events = trace_and_close(fixture);
    ck_assert_int_eq(event_number(event_called(&events, "a + b (2 fused)"), "nodes"), 2);
    ck_assert_int_eq(event_number(event_called(&events, "increase (5 batched)"), "node"), 3);
    ck_assert_int_eq(events_total(&events, "commands"), 2);
    events_free(&events);
}
END_TEST

START_TEST(streamed_pieces_name_their_node)
{
    enum { COUNT = 1 << 18 };
    static int values[COUNT];
    setenv("CLDAG_MEMORY_LIMIT", "256K", 1);
    const struct fixture fixture = apps_open(1);
    cldag_buffer *const buffer = new_named(&fixture, "large", COUNT);
    cldag_add_upload(fixture.graph, buffer, values);
    named(add_increase(&fixture, fixture.graph, buffer, COUNT, cldag_int(7)), "bump");
    cldag_add_download(fixture.graph, buffer, values);
    ASSERT_OK(cldag_report_begin(fixture.context, CLDAG_REPORT_STATS, "table"));
    struct events events = trace_and_close(fixture);
    ASSERT_EACH(i, COUNT, values[i] == 7);
    ck_assert_uint_ge(events_called(&events, "bump"), 4);
    ck_assert_int_eq(sum_of(&events, "bump", "items"), COUNT);
    EVENTS_EACH(event, events)
    if (strcmp(event->category, "copy") == 0)
        ck_assert_str_eq(json_text(event->arguments, "buffer"), "large");
    ASSERT_MATCHES(file_text("table"), "^0 .* 1.00 MiB +1.00 MiB +(1?[0-9]{2}|2[0-5][0-9]) KiB ");
    ASSERT_MATCHES(file_text("table"), " download large \\(node 2\\)$");
    ASSERT_MATCHES(file_text("table"), "bump \\(node 1\\):\n +its data is streamed");
    events_free(&events);
}
END_TEST

START_TEST(a_failed_run_keeps_its_error_and_is_traced)
{
    const struct fixture fixture = apps_open(2);
    cldag_buffer *const buffer = new_ints(&fixture, N);
    add_increase(&fixture, fixture.graph, buffer, N, cldag_int(1));
    named(cldag_add_host(fixture.graph, answer, buffer, buffer), "culprit");
    named(add_increase(&fixture, fixture.graph, buffer, N, cldag_int(1)), "never");
    ASSERT_OK(cldag_report_begin(fixture.context, CLDAG_REPORT_TRACE, "trace.json"));
    ck_assert_int_eq(cldag_run(fixture.graph), CLDAG_ERROR_CALLBACK);
    apps_close(fixture);
    ASSERT_ERROR_SAYS("node 1 \"culprit\" (host): its function returned 1");
    struct events events = events_load("trace.json");
    ck_assert_uint_eq(events_called(&events, "run graph 1 (failed)"), 1);
    ck_assert_uint_eq(events_called(&events, "increase"), 2);
    ck_assert_uint_eq(events_called(&events, "culprit"), 1);
    ck_assert_uint_eq(events_called(&events, "never"), 0);
    events_free(&events);
}
END_TEST

/* As one long run, and as many short ones. Host functions are the quickest of commands. */
START_TEST(a_long_trace_keeps_its_ends_and_counts_the_rest)
{
    enum { CALLS = 60000, RUNS = 1000, KEPT = 40000 };
    struct fixture fixture = apps_open(1);
    cldag_graph *const body = cldag_graph_new(fixture.context);
    cldag_add_host(body, answer, nullptr, cldag_int(0));
    ASSERT_OK(cldag_report_begin(fixture.context, CLDAG_REPORT_TRACE, "trace.json"));
    named(cldag_add_host(fixture.graph, answer, nullptr, cldag_int(0)), "first");
    cldag_add_repeat(fixture.graph, body, (_i ? CALLS / RUNS : CALLS) - 2);
    named(cldag_add_host(fixture.graph, answer, nullptr, cldag_int(0)), "last");
    for (int i = 0; i < (_i ? RUNS : 1); i++)
        ASSERT_OK(cldag_run(fixture.graph));
    apps_close(fixture);

    struct events events = events_load("trace.json");
    ck_assert_uint_le(events.slice_count, KEPT);
    ck_assert_int_eq(events_total(&events, "commands"), CALLS);
    const struct event *first = nullptr;
    json_int_t kept = 0;
    EVENTS_EACH(event, events)
    {
        kept += strcmp(event->category, "function") == 0;
        first = kept == 1 && !first ? event : first;
    }
    ck_assert_int_eq(kept + events_total(&events, "commands_left_out"), CALLS);
    ck_assert(first && strcmp(first->name, "first") == 0);
    ck_assert(first && strcmp(first[kept - 1].name, "last") == 0);
    ck_assert(strstr(file_text("trace.json"), " of 60000 commands are left out"));
    events_free(&events);
}
END_TEST

/* The meter times a few commands of any run. */
START_TEST(commands_are_timed_only_while_a_report_needs_it)
{
    enum { TIMES = 500, ASKED_PER_COMMAND = 3 };
    const struct fixture fixture = apps_open(2);
    add_ring(&fixture, TIMES);
    report_run(&fixture, CLDAG_REPORT_STATS, "table");
    ck_assert_int_ge(times_asked, 4L * TIMES * ASKED_PER_COMMAND);
    ck_assert_int_lt(layer_peak_events(), 1000);
    times_asked = 0;
    report_run(&fixture, CLDAG_REPORT_DOT, "graph.dot");
    ASSERT_OK(cldag_run(fixture.graph));
    ck_assert_int_lt(times_asked, 2L * TIMES);
    apps_close(fixture);
}
END_TEST

Suite *test_suite(void)
{
    return report_suite(
        "trace",
        TESTS(a_chain_over_devices_and_the_host_shows_in_its_order,
              a_device_and_a_host_function_that_meet_overlap, merged_launches_name_their_nodes,
              streamed_pieces_name_their_node, a_failed_run_keeps_its_error_and_is_traced,
              commands_are_timed_only_while_a_report_needs_it),
        TESTS(every_halo_has_an_arrow_from_its_writer_to_its_reader, two_devices_that_meet_overlap,
              a_long_trace_keeps_its_ends_and_counts_the_rest));
}
