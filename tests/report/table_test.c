/* The table's sums, and its reasons. */
#include "report/fixture.h"

#include <cldag_opencl.h>
#include <stdio.h>
#include <string.h>

#define TIME "[0-9.]+ [mu]?s"
#define SHARE "[<>]?[0-9]+%"

static const char *table_and_close(struct fixture fixture)
{
    report_run(&fixture, CLDAG_REPORT_STATS, "table");
    apps_close(fixture);
    return file_text("table");
}

static void assert_reason(const char *table, const char *heading, const char *name,
                          const char *words)
{
    char pattern[256];
    const char *const part = strstr(table, heading);
    ck_assert_msg(part, "no \"%s\" in:\n%.3000s", heading, table);
    snprintf(pattern, sizeof pattern, "[ ,]%s \\(node [0-9]+\\).*:\n( {8}.*\n)? {8}.*%s", name,
             words);
    ASSERT_MATCHES(part, pattern);
}

START_TEST(devices_show_their_bytes_memory_and_work)
{
    enum { COUNT = 1 << 12 };
    static int values[COUNT];
    const struct fixture fixture = apps_open(3);
    cldag_buffer *const buffer = new_named(&fixture, "data", COUNT);
    cldag_node_pin(cldag_add_upload(fixture.graph, buffer, values), 1);
    cldag_node_pin(add_increase(&fixture, fixture.graph, buffer, COUNT, cldag_int(1)), 1);
    cldag_add_download_box(fixture.graph, buffer, cldag_box_of(CLDAG_AT(0), CLDAG_SHAPE(25)),
                           values, 0, 0);
    ASSERT_OK(cldag_report_begin(fixture.context, CLDAG_REPORT_STATS, "table"));
    for (int i = 0; i < 3; i++)
        ASSERT_OK(cldag_run(fixture.graph));
    apps_close(fixture);
    const char *const table = file_text("table");
    ASSERT_MATCHES(table, "^cldag: 3 runs took " TIME " for [0-9]+ commands, besides " TIME);
    ASSERT_MATCHES(table, "^0 +0 +0% +0 +0 B +0 B +0 B +0%  .");
    ASSERT_MATCHES(table, "^1 +" TIME " +" SHARE " +" TIME " +48.0 KiB +300 B +16.0 KiB +100%  .");
    ASSERT_MATCHES(table, "^ +0 +0% +0%  two or more at once$");
    ASSERT_MATCHES(table, "^ +" TIME " +" SHARE " +3  1 +increase \\(node 1\\)$");
    ASSERT_MATCHES(table, " 1 +upload data \\(node 0\\)$");
}
END_TEST

START_TEST(a_split_shares_the_work_and_moves_its_halos)
{
    const struct fixture fixture = apps_open(2);
    add_ring(&fixture, 10);
    const char *const table = table_and_close(fixture);
    /* Half of the array goes each way, and so do 19 halos of one element. */
    ASSERT_MATCHES(table, "^0 .* 268 B +268 B .* 50%  ");
    ASSERT_MATCHES(table, "^1 .* 268 B +268 B .* 50%  ");
    ASSERT_MATCHES(table, " 0, 1 +left \\(node 0\\)$");
    ASSERT_LACKS(table, "Not split");
}
END_TEST

static int hold_on(void *user, void *const *arguments)
{
    pause_for(20);
    return answer(user, arguments);
}

START_TEST(devices_that_take_turns_do_not_overlap)
{
    const struct fixture fixture = apps_open(2);
    cldag_buffer *const buffer = new_ints(&fixture, N);
    for (size_t i = 0; i < 20; i++)
        cldag_node_pin(add_increase(&fixture, fixture.graph, buffer, N, cldag_int(1)), i % 2);
    cldag_add_host(fixture.graph, hold_on, nullptr, buffer);
    const char *const table = table_and_close(fixture);
    ASSERT_MATCHES(table, "^ +0 +0%  two or more at once$");
    ASSERT_MATCHES(table, "^ +" TIME " +" SHARE "  one$");
    ASSERT_MATCHES(table, "^ +[0-9.]+ m?s +" SHARE "  none: a host function was running$");
    ASSERT_MATCHES(table, " 20  0, 1 +increase \\(node 0 and others\\)$");
    ASSERT_MATCHES(table, " 1  host +host function \\(node 20\\)$");
}
END_TEST

static int do_nothing(void *, const cldag_native *)
{
    return 0;
}

START_TEST(whole_nodes_say_why)
{
    const struct fixture fixture = apps_open(2);
    cldag_buffer *const buffer = new_ints(&fixture, N);
    named(ADD_KERNEL(fixture, "increase", CLDAG_RANGE(N), buffer, cldag_int(1)), "bare");
    cldag_node_pin(named(add_increase(&fixture, fixture.graph, buffer, N, cldag_int(1)), "fixed"),
                   1);
    named(cldag_add_native(fixture.graph, do_nothing, nullptr, buffer), "library");
    named(add_increase(&fixture, fixture.graph, buffer, N, cldag_int(1)), "fine");
    char *const table = (char *)table_and_close(fixture);
    assert_reason(table, "Not merged", "fine", "CLDAG_MERGE=always");
    assert_reason(table, "Not merged", "library", "only the kernels of");
    *strstr(table, "Not merged") = '\0';
    assert_reason(table, "Not split", "bare", "footprint NULL.*say which elements");
    assert_reason(table, "Not split", "fixed", "pinned");
    assert_reason(table, "Not split", "library", "one device");
    ASSERT_LACKS(strstr(table, "Not split"), "fine");
}
END_TEST

static void add_unmerged(const struct fixture *fixture)
{
    enum { WIDE = 4096 };
    cldag_graph *const graph = fixture->graph;
    cldag_buffer *const a = new_ints(fixture, N);
    cldag_buffer *const wide[] = {new_ints(fixture, WIDE), new_ints(fixture, WIDE)};
    named(add_increase(fixture, graph, a, N, cldag_int(1)), "lone");
    cldag_add_barrier(graph);
    named(add_increase(fixture, graph, wide[0], WIDE, cldag_int(1)), "writer");
    named(ADD_KERNEL(*fixture, "rotate_left", CLDAG_RANGE(WIDE), cldag_in(wide[0], "[x+1 wrap]"),
                     cldag_out(wide[1], "[x]")),
          "stencil");
    named(add_increase(fixture, graph, a, N, cldag_int(1)), "smaller");
    cldag_node *const late =
        named(add_increase(fixture, graph, a, N, cldag_index(graph, CLDAG_INT, 0, 1)), "indexed");
    cldag_node_after(named(add_increase(fixture, graph, a, N, cldag_int(1)), "ordered"), late);
    cldag_node_set_local(named(ADD_KERNEL(*fixture, "histogram", CLDAG_RANGE(N), cldag_in(a, "[x]"),
                                          new_ints(fixture, 8)),
                               "locals"),
                         CLDAG_RANGE(8));
    cldag_node_set_local(named(add_increase(fixture, graph, wide[0], WIDE, cldag_int(1)), "groups"),
                         CLDAG_RANGE(512));
}

START_TEST(unmerged_nodes_say_why)
{
    setenv("CLDAG_MERGE", "always", 1);
    const struct fixture fixture = apps_open(1);
    add_unmerged(&fixture);
    cldag_buffer *const buffer = new_ints(&fixture, N);
    for (int i = 0; i < 2; i++)
        named(add_increase(&fixture, fixture.graph, buffer, N, cldag_int(i)), "merges");
    const char *const table = table_and_close(fixture);
    assert_reason(table, "Not merged", "lone", "no launch that could merge comes next");
    assert_reason(table, "Not merged", "writer", "share data between different");
    assert_reason(table, "Not merged", "stencil", "share data between different");
    assert_reason(table, "Not merged", "smaller", "another program, range");
    assert_reason(table, "Not merged", "indexed", "cldag_index");
    assert_reason(table, "Not merged", "ordered", "cldag_node_after");
    assert_reason(table, "Not merged", "locals", "local variables");
    assert_reason(table, "Not merged", "groups", "more than 256 items");
    ASSERT_MATCHES(table, "^Merging turned 2 launches into 1.$");
    ASSERT_LACKS(strstr(table, "Not merged"), "merges \\(");
}
END_TEST

START_TEST(it_stays_short_for_many_names_graphs_and_runs)
{
    enum { GRAPHS = 300, NODES = 10 };
    setenv("CLDAG_MERGE", "never", 1);
    struct fixture fixture = apps_open(1);
    cldag_buffer *const buffer = new_ints(&fixture, N);
    ASSERT_OK(cldag_report_begin(fixture.context, CLDAG_REPORT_STATS, "table"));
    for (int i = 0; i < GRAPHS * NODES; i++) {
        char name[32];
        snprintf(name, sizeof name, "step %d", i);
        named(add_increase(&fixture, fixture.graph, buffer, N, cldag_int(1)), name);
        if ((i + 1) % NODES > 0)
            continue;
        ASSERT_OK(cldag_run(fixture.graph));
        fixture_renew(&fixture);
    }
    apps_close(fixture);
    const char *const table = file_text("table");
    ASSERT_MATCHES(table, "^cldag: 300 runs took " TIME " for 3000 commands");
    ASSERT_MATCHES(table, " 1976  0 +increase \\(node 4 and others\\)$");
    ASSERT_MATCHES(table, "^  100%  .* and 1022 more:\n +CLDAG_MERGE is never");
    ck_assert_uint_lt(strlen(table), 2000);
}
END_TEST

Suite *test_suite(void)
{
    return report_suite(
        "table",
        TESTS(devices_show_their_bytes_memory_and_work, a_split_shares_the_work_and_moves_its_halos,
              devices_that_take_turns_do_not_overlap, whole_nodes_say_why, unmerged_nodes_say_why,
              it_stays_short_for_many_names_graphs_and_runs),
        nullptr);
}
