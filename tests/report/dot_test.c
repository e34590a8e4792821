/* Drawings, as Graphviz reads them. Graphs are planned and not run. */
#include "report/fixture.h"

#include <stdio.h>
#include <string.h>

static json_t *draw_and_close(struct fixture fixture)
{
    ASSERT_OK(cldag_report_begin(fixture.context, CLDAG_REPORT_DOT, "graph.dot"));
    ASSERT_OK(cldag_plan(fixture.graph));
    apps_close(fixture);
    return load_dot("graph.dot");
}

static int title_length(const json_t *object)
{
    return (int)strcspn(json_text(object, "label"), "\\");
}

/* A node or a cluster, by the first line of its label. */
static const json_t *find(const json_t *drawing, const char *title)
{
    const json_t *const objects = json_object_get(drawing, "objects");
    for (size_t i = 0; i < json_array_size(objects); i++) {
        const json_t *const object = json_array_get(objects, i);
        if (title_length(object) == (int)strlen(title) &&
            strncmp(json_text(object, "label"), title, strlen(title)) == 0)
            return object;
    }
    ck_abort_msg("nothing is called \"%s\"", title);
    return nullptr;
}

static bool holds(const json_t *drawing, const char *cluster, const char *title)
{
    const json_t *const members = json_object_get(find(drawing, cluster), "nodes");
    for (size_t i = 0; i < json_array_size(members); i++)
        if (json_equal(json_array_get(members, i), json_object_get(find(drawing, title), "_gvid")))
            return true;
    return false;
}

static const json_t *end_of(const json_t *drawing, const json_t *edge, const char *end)
{
    return json_array_get(json_object_get(drawing, "objects"),
                          (size_t)json_integer_value(json_object_get(edge, end)));
}

/* Asserts that the edges are just these, each written "from > to: label". Frees the drawing. */
#define ASSERT_EDGES(drawing, ...)                                                                 \
    assert_edges(drawing, (const char *const[]){__VA_ARGS__, nullptr})
static void assert_edges(json_t *drawing, const char *const *expected)
{
    const json_t *const edges = json_object_get(drawing, "edges");
    size_t count = 0;
    while (expected[count])
        count++;
    for (size_t i = 0; i < json_array_size(edges); i++) {
        const json_t *const edge = json_array_get(edges, i);
        const bool is_back = strcmp(json_text(edge, "dir"), "back") == 0;
        const json_t *const from = end_of(drawing, edge, is_back ? "head" : "tail");
        const json_t *const to = end_of(drawing, edge, is_back ? "tail" : "head");
        char found[256];
        snprintf(found, sizeof found, "%.*s > %.*s:%s", title_length(from),
                 json_text(from, "label"), title_length(to), json_text(to, "label"),
                 json_text(edge, "label"));
        found[strlen(found) - 1] = '\0';
        size_t at = 0;
        while (at < count && strcmp(expected[at], found) != 0)
            at++;
        ck_assert_msg(at < count, "the edge \"%s\" is not expected", found);
    }
    ck_assert_uint_eq(json_array_size(edges), count);
    json_decref(drawing);
}

static cldag_node *add_step(const struct fixture *fixture, cldag_graph *graph, cldag_buffer *buffer,
                            const char *name)
{
    return named(add_increase(fixture, graph, buffer, N, cldag_int(1)), name);
}

START_TEST(shapes_are_kinds_and_colours_are_devices)
{
    static int values[N];
    const struct fixture fixture = apps_open(2);
    cldag_buffer *const buffer = new_ints(&fixture, N);
    cldag_node_pin(cldag_add_upload(fixture.graph, buffer, values), 0);
    cldag_node_pin(add_step(&fixture, fixture.graph, buffer, "on 0"), 0);
    cldag_node_pin(add_step(&fixture, fixture.graph, buffer, "on 1"), 1);
    add_step(&fixture, fixture.graph, buffer, "on both");
    cldag_add_host(fixture.graph, answer, nullptr, cldag_in(buffer, nullptr));
    json_t *const drawing = draw_and_close(fixture);
    ck_assert_str_eq(json_text(find(drawing, "upload buffer 0"), "shape"), "ellipse");
    ck_assert_str_eq(json_text(find(drawing, "on 1"), "shape"), "box");
    ck_assert_str_eq(json_text(find(drawing, "host function"), "shape"), "hexagon");
    ck_assert_str_eq(json_text(find(drawing, "on 1"), "label"), "on 1\\nnode 2 on device 1");
    const char *const colours[] = {json_text(find(drawing, "on 0"), "fillcolor"),
                                   json_text(find(drawing, "on 1"), "fillcolor")};
    char both[32];
    snprintf(both, sizeof both, "%s:%s", colours[0], colours[1]);
    ck_assert_str_ne(colours[0], colours[1]);
    ck_assert_str_eq(json_text(find(drawing, "upload buffer 0"), "fillcolor"), colours[0]);
    ck_assert_str_eq(json_text(find(drawing, "on both"), "fillcolor"), both);
    json_decref(drawing);
}
END_TEST

START_TEST(many_devices_share_eight_colours)
{
    const struct fixture fixture = apps_open(10);
    cldag_buffer *const buffer = new_ints(&fixture, 4096);
    named(add_increase(&fixture, fixture.graph, buffer, 4096, cldag_int(1)), "on all");
    json_t *const drawing = draw_and_close(fixture);
    ASSERT_MATCHES(json_text(find(drawing, "on all"), "label"), "on devices 0-9$");
    ASSERT_MATCHES(json_text(find(drawing, "on all"), "fillcolor"), "^(#[0-9a-f]{6}:?){8}$");
    ASSERT_MATCHES(json_text(drawing, "label"), ">devices 1, 9<");
    ASSERT_MATCHES(json_text(drawing, "label"), ">device 7<");
    ASSERT_LACKS(json_text(drawing, "label"), ">devices? 8");
    json_decref(drawing);
}
END_TEST

START_TEST(edges_give_their_cause)
{
    static int values[N];
    const struct fixture fixture = apps_open(1);
    cldag_graph *const graph = fixture.graph;
    cldag_buffer *const a = new_named(&fixture, "a", N);
    cldag_buffer *const b = new_named(&fixture, "b", N);
    cldag_buffer *const c = new_named(&fixture, "c", N);
    named(cldag_add_upload(graph, a, values), "load");
    named(add_rotation(&fixture, graph, a, b), "turn");
    named(add_rotation(&fixture, graph, c, a), "reuse");
    cldag_node *const again = named(add_rotation(&fixture, graph, c, b), "redo");
    named(cldag_add_download(graph, c, values), "store");
    cldag_node_after(named(cldag_add_host(graph, answer, nullptr, cldag_int(0)), "call"), again);
    named(cldag_add_host(graph, answer, nullptr, cldag_int(0)), "recall");
    cldag_add_barrier(graph);
    add_step(&fixture, graph, new_ints(&fixture, N), "last");
    ASSERT_EDGES(draw_and_close(fixture), "load > turn: reads a", "turn > reuse: overwrites a",
                 "turn > redo: rewrites b", "load > store: same host memory",
                 "redo > call: cldag_node_after", "call > recall: host functions in order",
                 "reuse > barrier: barrier", "store > barrier: barrier",
                 "recall > barrier: barrier", "barrier > last: barrier");
}
END_TEST

START_TEST(edges_follow_elements_and_not_buffers)
{
    const struct fixture fixture = apps_open(1);
    cldag_buffer *const a = new_named(&fixture, "a", 2UL * N);
    for (size_t i = 0; i < 2; i++)
        named(cldag_add_fill_box(fixture.graph, a, cldag_box_of(CLDAG_AT(i * N), CLDAG_SHAPE(N)),
                                 cldag_int(0)),
              i ? "high" : "low");
    add_step(&fixture, fixture.graph, a, "step");
    named(cldag_add_host(fixture.graph, answer, nullptr, cldag_in(a, nullptr)), "all");
    ASSERT_EDGES(draw_and_close(fixture), "low > step: reads a", "step > all: reads a",
                 "high > all: reads a");
}
END_TEST

START_TEST(a_loop_is_a_cluster_with_edges_between_iterations)
{
    const struct fixture fixture = apps_open(2);
    add_ring(&fixture, 7);
    json_t *const drawing = draw_and_close(fixture);
    ck_assert(holds(drawing, "repeat 7 times (node 1)", "left"));
    ck_assert(!holds(drawing, "repeat 7 times (node 1)", "download u"));
    ASSERT_EDGES(drawing, "upload u > left: reads u", "left > again: reads v",
                 "again > left: next iteration reads\\n u", "again > download u: reads u");
}
END_TEST

START_TEST(branches_may_be_skipped_and_never_meet)
{
    const struct fixture fixture = apps_open(1);
    cldag_buffer *const a = new_named(&fixture, "a", N);
    cldag_buffer *const flag = new_named(&fixture, "flag", 1);
    cldag_graph *const branches[] = {cldag_graph_new(fixture.context),
                                     cldag_graph_new(fixture.context)};
    add_step(&fixture, branches[0], a, "yes");
    add_step(&fixture, branches[1], a, "no");
    named(cldag_add_host(fixture.graph, answer, nullptr, cldag_out(flag, nullptr)), "decide");
    cldag_add_if(fixture.graph, cldag_above(flag, 0.5), branches[0], branches[1]);
    add_step(&fixture, fixture.graph, a, "then");
    json_t *const drawing = draw_and_close(fixture);
    ck_assert(holds(drawing, "if (node 1)", "yes") && holds(drawing, "otherwise (node 1)", "no"));
    ck_assert_str_eq(json_text(find(drawing, "flag > 0.5"), "shape"), "diamond");
    ASSERT_EDGES(drawing, "decide > flag > 0.5: reads flag", "yes > then: reads a",
                 "no > then: reads a");
}
END_TEST

START_TEST(large_and_many_graphs_say_what_is_left_out)
{
    struct fixture fixture = apps_open(1);
    cldag_buffer *const buffer = new_ints(&fixture, N);
    ASSERT_OK(cldag_report_begin(fixture.context, CLDAG_REPORT_DOT, "graph.dot"));
    for (int graph = 1; graph <= 20; graph++) {
        for (int i = 0; i < (graph == 15 ? 20000 : 1); i++)
            add_increase(&fixture, fixture.graph, buffer, N, cldag_int(1));
        ASSERT_OK(cldag_plan(fixture.graph));
        fixture_renew(&fixture);
    }
    apps_close(fixture);
    json_t *const drawing = load_dot("graph.dot");
    ck_assert_str_eq(json_text(find(drawing, "graph 15"), "label"),
                     "graph 15\\nthe last 19744 of its 20000 nodes are left out");
    ck_assert_uint_eq(json_array_size(json_object_get(drawing, "objects")), 8 + 7 + 256);
    ck_assert(strstr(json_text(drawing, "label"), "all but the 8 largest graphs are left out"));
    json_decref(drawing);
}
END_TEST

START_TEST(a_graph_is_drawn_once_as_it_last_was)
{
    const struct fixture fixture = apps_open(1);
    cldag_buffer *const a = new_ints(&fixture, N);
    cldag_node *const first = add_step(&fixture, fixture.graph, a, "old");
    ASSERT_OK(cldag_report_begin(fixture.context, CLDAG_REPORT_DOT, "graph.dot"));
    ASSERT_OK(cldag_run(fixture.graph));
    add_step(&fixture, fixture.graph, a, "second");
    ASSERT_OK(cldag_run(fixture.graph));
    named(first, "first");
    ASSERT_OK(cldag_run(fixture.graph));
    apps_close(fixture);
    ASSERT_EDGES(load_dot("graph.dot"), "first > second: reads buffer 0");
}
END_TEST

Suite *test_suite(void)
{
    return report_suite(
        "dot",
        TESTS(shapes_are_kinds_and_colours_are_devices, many_devices_share_eight_colours,
              edges_give_their_cause, edges_follow_elements_and_not_buffers,
              a_loop_is_a_cluster_with_edges_between_iterations,
              branches_may_be_skipped_and_never_meet, large_and_many_graphs_say_what_is_left_out,
              a_graph_is_drawn_once_as_it_last_was),
        nullptr);
}
