/* Names appear in errors, and stay plain text in every report. So do numbers in any locale. */
#include "report/events.h"
#include "support/comma.h"

#include <locale.h>
#include <stdio.h>
#include <string.h>

static const struct {
    const char *given, *shown;
} awkward[] = {
    {"say \"hi\" 'there'", "say \"hi\" 'there'"},
    {"\\N \\G \\l \\\" ends in \\", "\\N \\G \\l \\\" ends in \\"},
    {"<b>&amp; & &#65; ]]></svg>", "<b>&amp; & &#65; ]]></svg>"},
    {"\"]; x -> y [a=\"{|}%s%n", "\"]; x -> y [a=\"{|}%s%n"},
    {"a\nb\tc\r\x1B[2J\x7F", "a\\nb\\tc\\x0D\\x1B[2J\\x7F"},
    {"caf\xC3\xA9 \xE2\x88\x87 \xF0\x9F\x98\x80", "caf\xC3\xA9 \xE2\x88\x87 \xF0\x9F\x98\x80"},
    {"caf\xE9 \xC0\x80 \xE2\x88", "caf\\xE9 \\xC0\\x80 \\xE2\\x88"},
    {"\xED\xA0\x80\xEF\xBF\xBF", "\\xED\\xA0\\x80\\xEF\\xBF\\xBF"}};

static void begin_all(const struct fixture *fixture)
{
    ASSERT_OK(cldag_report_begin(fixture->context, CLDAG_REPORT_STATS, "table"));
    ASSERT_OK(cldag_report_begin(fixture->context, CLDAG_REPORT_TRACE, "trace.json"));
    ASSERT_OK(cldag_report_begin(fixture->context, CLDAG_REPORT_TRACE, "run.svg"));
    ASSERT_OK(cldag_report_begin(fixture->context, CLDAG_REPORT_DOT, "graph.dot"));
}

static void assert_starts(const char *found, const char *name, const char *after)
{
    ck_assert_msg(strncmp(found, name, strlen(name)) == 0 &&
                      strncmp(found + strlen(name), after, strlen(after)) == 0,
                  "\"%s\" does not start with \"%s%s\"", found, name, after);
}

/* Graphviz's own picture tells what it made of a label. */
static void assert_shown_everywhere(const char *given, const char *shown)
{
    static int values[N];
    const struct fixture fixture = apps_open(1);
    cldag_buffer *const buffer = new_named(&fixture, given, N);
    cldag_graph *const body = cldag_graph_new(fixture.context);
    named(add_increase(&fixture, body, buffer, N, cldag_int(1)), given);
    named(cldag_add_repeat(fixture.graph, body, 1), given);
    named(cldag_add_download(fixture.graph, buffer, values), "fetch");
    begin_all(&fixture);
    ASSERT_OK(cldag_run(fixture.graph));
    apps_close(fixture);

    struct events events = events_load("trace.json");
    ck_assert_str_eq(event_called(&events, shown)->category, "kernel");
    EVENTS_EACH(event, events)
    if (strcmp(event->category, "copy") == 0)
        ck_assert_str_eq(json_text(event->arguments, "buffer"), shown);
    events_free(&events);
    assert_starts(xpath("run.svg", "//*[@class='command']/*"), shown, ": node 0");
    OUTPUT_OF("dot", "-Tsvg", "-odot.svg", "graph.dot");
    ck_assert_str_eq(xpath("dot.svg", "//*[@class='node']/*[local-name()='text']"), shown);
    assert_starts(xpath("dot.svg", "substring(//*[@class='edge']/*[local-name()='text'], 8)"),
                  shown, "");
    assert_starts(xpath("dot.svg", "//*[@class='cluster'][2]/*[local-name()='text']"), shown,
                  ": repeat");
    ck_assert(strlen(shown) > 28 || strstr(file_text("table"), shown));
}

START_TEST(awkward_names_stay_plain_text)
{
    for (size_t i = (size_t)_i; i < COUNT_OF(awkward); i += 2)
        assert_shown_everywhere(awkward[i].given, awkward[i].shown);
}
END_TEST

START_TEST(a_long_name_is_cut_between_characters)
{
    enum { KEPT = 65 };
    char given[3001] = "";
    char shown[256];
    for (size_t i = 0; i + 1 < sizeof given; i++)
        given[i] = "\xE2\x88\x87"[i % 3];
    snprintf(shown, sizeof shown, "%.*s...", 3 * KEPT, given);
    assert_shown_everywhere(given, shown);
}
END_TEST

START_TEST(a_wide_character_takes_two_columns)
{
    const struct fixture fixture = apps_open(1);
    char name[3 * 20 + 1] = "";
    for (size_t i = 0; i + 1 < sizeof name; i++)
        name[i] = "\xE6\x97\xA5"[i % 3];
    named(cldag_add_host(fixture.graph, answer, nullptr, cldag_int(0)), name);
    report_run(&fixture, CLDAG_REPORT_STATS, "table");
    apps_close(fixture);
    ASSERT_MATCHES(file_text("table"), " (\xE6\x97\xA5){13}\\.\\. ");
}
END_TEST

START_TEST(errors_give_names)
{
    static int values[N];
    struct fixture fixture = apps_open(1);
    cldag_buffer *const grid = new_named(&fixture, "grid", N);
    char name[] = "re\nlax";
    cldag_node *const node =
        named(add_increase(&fixture, fixture.graph, grid, N, cldag_int(1)), name);
    name[0] = 'X';
    cldag_node_pin(node, 9);
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_ARGUMENT,
                   "node 0 \"re\\nlax\" (kernel \"increase\"): cannot");
    cldag_node_pin(named(named(cldag_add_barrier(fixture.graph), "gone"), nullptr), 9);
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_ARGUMENT, "node 0 (barrier): cannot");
    ADD_KERNEL(fixture, "increase", CLDAG_RANGE(N), cldag_out(grid, "[x][y]"), cldag_int(1));
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_ARGUMENT, "argument 0 (int* a): buffer \"grid\": ");
    cldag_add_upload_box(fixture.graph, grid, cldag_box_of(CLDAG_AT(1), CLDAG_SHAPE(N)), values, 0,
                         0);
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_ARGUMENT, "buffer \"grid\": in dimension 0");
    cldag_add_host(fixture.graph, answer, grid, grid);
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_CALLBACK, "node 0 (host)");
    named(cldag_add_download(fixture.graph, grid, values), "fetch");
    ASSERT_REFUSED(&fixture, CLDAG_ERROR_ARGUMENT,
                   "node 0 \"fetch\" (download): buffer \"grid\": ", "doubt");
    ck_assert_int_ne(cldag_buffer_set_name(nullptr, "x"), CLDAG_OK);
    cldag_node_set_name(nullptr, "x");
    apps_close(fixture);
}
END_TEST

START_TEST(a_decimal_comma_changes_nothing)
{
    const struct fixture fixture = apps_open(2);
    use_decimal_comma();
    cldag_graph *const body = cldag_graph_new(fixture.context);
    add_ring(&fixture, 2);
    cldag_add_if(fixture.graph, cldag_above(new_ints(&fixture, 1), 0.25), body, nullptr);
    begin_all(&fixture);
    ASSERT_OK(cldag_run(fixture.graph));
    apps_close(fixture);
    ck_assert_str_eq(localeconv()->decimal_point, ",");
    ck_assert_ptr_nonnull(setlocale(LC_ALL, "C"));
    static const char *const paths[] = {"table", "trace.json", "run.svg", "graph.dot"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        const char *const text = file_text(paths[i]);
        ASSERT_MATCHES(text, "[0-9]\\.[0-9]");
        ASSERT_LACKS(text, "[0-9],[0-9]");
    }
    ck_assert(strstr(file_text("graph.dot"), "> 0.25"));
}
END_TEST

Suite *test_suite(void)
{
    return report_suite("names",
                        TESTS(a_long_name_is_cut_between_characters,
                              a_wide_character_takes_two_columns, errors_give_names,
                              a_decimal_comma_changes_nothing),
                        TESTS(awkward_names_stay_plain_text));
}
