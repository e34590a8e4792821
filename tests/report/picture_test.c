/* The picture, as xmllint reads it. */
#include "report/fixture.h"

#include <string.h>

#define COMMANDS "//*[@class='command']"
#define CALLED(name) COMMANDS "[starts-with(*, '" name ":')]"
#define ASSERT_XPATH(expression, value) ck_assert_str_eq(xpath("run.svg", expression), value)

static void assert_self_contained(void)
{
    ASSERT_XPATH("namespace-uri(/*)", "http://www.w3.org/2000/svg");
    ASSERT_XPATH("count(//*[local-name()='script'] | //@*[local-name()='href'])", "0");
    ASSERT_XPATH("count(//*[@x < 0 or @y < 0 or @x + @width > /*/@width or @y > /*/@height])", "0");
    ASSERT_LACKS(file_text("run.svg"), "nan|inf");
}

START_TEST(a_short_run_is_shown_whole)
{
    const struct fixture fixture = apps_open(2);
    cldag_buffer *const buffer = new_ints(&fixture, N);
    cldag_node_pin(named(add_increase(&fixture, fixture.graph, buffer, N, cldag_int(1)), "one"), 0);
    cldag_node_pin(named(add_increase(&fixture, fixture.graph, buffer, N, cldag_int(1)), "two"), 1);
    named(cldag_add_host(fixture.graph, answer, nullptr, cldag_in(buffer, nullptr)), "three");
    report_run(&fixture, CLDAG_REPORT_TRACE, "run.svg");
    apps_close(fixture);
    assert_self_contained();
    ASSERT_XPATH("//*[@class='title']", "No two devices computed at the same time");
    ASSERT_XPATH(CALLED("one") "/@x <= " CALLED("two") "/@x", "true");
    ASSERT_XPATH(CALLED("one") "/@y < " CALLED("two") "/@y", "true");
    ASSERT_XPATH(CALLED("two") "/@y < " CALLED("three") "/@y", "true");
    ASSERT_XPATH(CALLED("one") "/@fill != " CALLED("two") "/@fill", "true");
    ASSERT_XPATH("count(//*[@class='place'])", "3");
    ASSERT_XPATH("count(//*[@class='arrow'])", "2");
    ASSERT_XPATH("count(//*[@class='outline'])", "0");
}
END_TEST

START_TEST(a_long_run_has_an_outline_and_an_excerpt)
{
    const struct fixture fixture = apps_open(2);
    add_ring(&fixture, 1000);
    report_run(&fixture, CLDAG_REPORT_TRACE, "run.svg");
    apps_close(fixture);
    assert_self_contained();
    ASSERT_XPATH("count(//*[@class='outline'])", "2");
    ASSERT_XPATH("count(" CALLED("left") ") >= 10 and count(" COMMANDS ") < 300", "true");
    const char *const subtitle = xpath("run.svg", "//*[@class='subtitle']");
    ASSERT_MATCHES(subtitle, "^Run 1 of 1 took .* in outline, and .* in detail.$");
    ck_assert_uint_lt(strlen(file_text("run.svg")), 100000);
}
END_TEST

START_TEST(the_latest_run_of_the_main_graph_is_shown)
{
    static int values[N];
    struct fixture fixture = apps_open(1);
    cldag_buffer *const buffer = new_ints(&fixture, N);
    cldag_graph *const fetch = cldag_graph_new(fixture.context);
    cldag_add_download(fetch, buffer, values);
    add_increase(&fixture, fixture.graph, buffer, N, cldag_int(1));
    ASSERT_OK(cldag_report_begin(fixture.context, CLDAG_REPORT_TRACE, "run.svg"));
    for (int i = 0; i < 5; i++)
        ASSERT_OK(cldag_run(i % 2 ? fixture.graph : fetch));
    apps_close(fixture);
    const char *const subtitle = xpath("run.svg", "//*[@class='subtitle']");
    ASSERT_MATCHES(subtitle, "^Run 4 of 5 took .* for 1 command.$");
    ASSERT_XPATH("count(" CALLED("increase") ")", "1");
}
END_TEST

START_TEST(nothing_to_show_is_a_picture_too)
{
    const struct fixture fixture = apps_open(2);
    ASSERT_OK(cldag_report_begin(fixture.context, CLDAG_REPORT_TRACE, "run.svg"));
    if (_i)
        ASSERT_OK(cldag_run(fixture.graph));
    apps_close(fixture);
    assert_self_contained();
    ASSERT_XPATH("starts-with(//*[@class='title'], 'No graph ran')", _i ? "false" : "true");
}
END_TEST

Suite *test_suite(void)
{
    return report_suite("picture",
                        TESTS(a_short_run_is_shown_whole, a_long_run_has_an_outline_and_an_excerpt,
                              the_latest_run_of_the_main_graph_is_shown),
                        TESTS(nothing_to_show_is_a_picture_too));
}
