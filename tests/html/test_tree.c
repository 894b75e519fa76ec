// The tree as XPath sees it, and the limits on hostile pages.
#include "dump.h"
#include "page/html/arena.h"
#include "soundness.h"
#include "support/testing.h"

#include <sys/mman.h>
#include <unistd.h>

static void expect(const char *page, const char *expression, const char *wanted) {
    g_autoptr(HtmlParser) parser = HtmlParser_new();
    HtmlOutline outline;
    xmlDoc *document = HtmlParser_parse(parser, page, strlen(page), false, &outline, NULL);
    assert_non_null(document);
    intptr_t number = 0;
    assert_true(children_are_sound((xmlNode *)document, 0, &number));
    g_autofree char *value = dump_xpath(document, expression);
    assert_string_equal(value, wanted);
}

static void xpath_needs_no_prefixes(G_GNUC_UNUSED void **state) {
    const char *page = "<P CLASS=a>1<svg xmlns=s viewbox=2><clippath xlink:href=3 /></svg><o:p>4";
    expect(page, "//p/@class | //svg/@viewBox | //clipPath/@*[name()='xlink:href']", "a 2 3");
    expect(page, "//*[name()='o:p'] | //svg/@xmlns", "s 4");
    expect(page, "count(//*[namespace-uri()])", "0");
}

static void xpath_reaches_every_kind_of_node(G_GNUC_UNUSED void **state) {
    const char *page = "<!doctype html><!--c--><html lang=en xml:lang=en><p id=a>1<p id=b>2";
    expect(page, "//comment()", "c");
    expect(page, "string(/)", "12");
    expect(page, "//p[2]/preceding::text() | //p[1]/following::*/@id", "1 b");
    expect(page, "count(//@id/ancestor::node())", "5");
    expect(page, "count(/html/namespace::*)", "1");
    expect(page, "count(id('a b') | //*[lang('en')])", "0");
}

static void document_order_follows_moved_elements(G_GNUC_UNUSED void **state) {
    expect("<table><td><i>2</i></td><u>1</u></table>", "//i | //u", "1 2");
    expect("<b>1<p>2</b><i>3</i>", "//i | //b", "1 2 3");
}

static void template_contents_are_not_matched(G_GNUC_UNUSED void **state) {
    expect("<p>1<template><p>no</template>2", "//p | //template/node()", "12");
}

static void text_is_as_in_a_browser(G_GNUC_UNUSED void **state) {
    expect("a\r\nb\rc < d</>e&#0;&#150;&#x110000;&notit;", "//text()",
           "a\nb\nc < de\uFFFD–\uFFFD¬it;");
    expect("<pre>\r\n\n1</pre><textarea>\n2</textarea>", "//text()", "\n1 2");
    expect("<table> </>x</table>", "/html/body/text()", " x");
}

// The parts are pairs of a format and how often to repeat it, given its number; NULL ends them.
static char *repeat(const char *format, ...) {
    GString *page = g_string_new(NULL);
    va_list parts;
    va_start(parts, format);
    for (; format; format = va_arg(parts, const char *)) {
        bool numbered = strchr(format, '%');
        for (int i = 0, count = va_arg(parts, int); i < count; i++) {
            if (numbered)
                g_string_append_printf(page, format, i);
            else
                g_string_append(page, format);
        }
    }
    va_end(parts);
    return g_string_free(page, FALSE);
}

static void expect_of(char *page, const char *expression, const char *wanted) {
    expect(page, expression, wanted);
    g_free(page);
}

static void deep_nesting_is_flattened_and_nothing_lost(G_GNUC_UNUSED void **state) {
    g_autofree char *page =
        repeat("<main>", 1, "<div>", 3000, "<p>deep</p>", 1, "</div>", 3000, "<i>after", 1, NULL);
    expect(page, "count(//div)", "3000");
    expect(page, "count(//p[.='deep']/ancestor::*)", "512");
    expect(page, "/html/body/main/i", "after");
    expect_of(repeat("<table><td>", 1, "<div>", 3000, "<td>next", 1, NULL), "//tr/td[2]", "next");
    expect_of(repeat("<div>", 600, "<template><p>no", 1, NULL), "count(//p)", "0");
}

// Each round takes a <form> and an <a> off the stack and leaves them in the tree. The copies of
// <b> first use up the allowance, without which the <a> would be untangled.
static void ancestors_that_were_closed_count_as_levels(G_GNUC_UNUSED void **state) {
    expect_of(repeat("<p><b id=%d>x", 5000, "</p>", 1, "<form><a></form>", 3000, NULL),
              "count((//form)[3000]/ancestor::*)", "512");
}

// Done by the letter of the standard, each of these takes some 10^10 steps: together, more than
// this program's time limit allows under a sanitizer.
static void hostile_pages_finish(G_GNUC_UNUSED void **state) {
    enum { MANY = 200000 };
    const char *many = "200000";
    expect_of(repeat("<p><button>", 1, "<div>", MANY, NULL), "count(//div)", many);
    expect_of(repeat("<span>", MANY, "</x><li></li>", MANY, NULL), "count(//li)", many);
    expect_of(repeat("<svg>", 1, "<g>", MANY, "</x>", MANY, NULL), "count(//g)", many);
    expect_of(repeat("<div>", MANY, "<table></table>", MANY, NULL), "count(//table)", many);
    expect_of(repeat("<template>", MANY, NULL), "count(//body)", "1");
    expect_of(repeat("<p", 1, " a%d", MANY, " a%d=again", MANY, ">", 1, NULL), "count(//@*)", many);
    expect_of(repeat("<body a%d>", MANY, NULL), "count(//@*)", many);
    expect_of(repeat("x</y>", MANY, NULL), "string-length(//text())", many);
    expect_of(repeat("<b>", 1, "<div>", MANY, "</b>", MANY, NULL), "count(//div)", many);
    expect_of(repeat("<b id=%d>", MANY, NULL), "count(//b)", many);
}

static void copies_of_formatting_are_in_proportion(G_GNUC_UNUSED void **state) {
    expect_of(repeat("<p><b id=%d>x", 20000, NULL), "concat(count(//text()), count(//b) < 100000)",
              "20000true");
    expect_of(repeat("<p><b", 1, " a%d", 5000, ">", 1, "<p>x", 5000, NULL),
              "concat(count(//text()), count(//@*) < 100000)", "5000true");
}

static void past_the_node_limit_only_the_tree_is_refused(G_GNUC_UNUSED void **state) {
    // The unclosed <svg> makes the scan build a tree too.
    g_autofree char *page = repeat("<div><svg></div><a href=1></a>", 1, "<br a b c d e>",
                                   HTML_MAX_NODES / 11 + 10, "<a href=2>", 1, NULL);
    g_autoptr(HtmlParser) parser = HtmlParser_new();
    g_autoptr(GError) error = NULL;
    HtmlOutline outline;
    assert_null(HtmlParser_parse(parser, page, strlen(page), false, &outline, &error));
    assert_string_equal(error->message, "the page has more than 4000000 nodes");
    HtmlParser_scan(parser, page, strlen(page), false, &outline);
    g_autofree char *links = dump_outline(&outline);
    assert_string_equal(links, "1 2");

    g_autofree char *next =
        dump_xpath(HtmlParser_parse(parser, "<br a=1></div>x", 15, false, &outline, NULL),
                   "//@a | /html/body");
    assert_string_equal(next, "x 1");
}

static bool is_mapped(void *address) {
    uintptr_t page_size = (uintptr_t)sysconf(_SC_PAGESIZE);
    return msync((void *)((uintptr_t)address & ~(page_size - 1)), 1, MS_ASYNC) == 0;
}

static void the_arena_gives_memory_back(G_GNUC_UNUSED void **state) {
    Arena arena = {0};
    void *pieces[100];
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++)
        pieces[i] = Arena_take(&arena, i % 2 ? 1000000 : 5000000);
    Arena_reset(&arena);
    int kept = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(pieces); i++)
        kept += is_mapped(pieces[i]);
    assert_int_equal(kept, 16);
    Arena_free(&arena);
}

static void a_parser_outlives_a_page_of_many_names(G_GNUC_UNUSED void **state) {
    g_autofree char *page = repeat("<svg viewbox=1>", 1, "<name%d>", 20000, NULL);
    g_autoptr(HtmlParser) parser = HtmlParser_new();
    for (int round = 0; round < 2; round++) {
        HtmlOutline outline;
        g_autofree char *value =
            dump_xpath(HtmlParser_parse(parser, page, strlen(page), false, &outline, NULL),
                       "count(//@viewBox | //name0 | //name19999)");
        assert_string_equal(value, "3");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(xpath_needs_no_prefixes),
        cmocka_unit_test(xpath_reaches_every_kind_of_node),
        cmocka_unit_test(document_order_follows_moved_elements),
        cmocka_unit_test(template_contents_are_not_matched),
        cmocka_unit_test(text_is_as_in_a_browser),
        cmocka_unit_test(deep_nesting_is_flattened_and_nothing_lost),
        cmocka_unit_test(ancestors_that_were_closed_count_as_levels),
        cmocka_unit_test(hostile_pages_finish),
        cmocka_unit_test(copies_of_formatting_are_in_proportion),
        cmocka_unit_test(past_the_node_limit_only_the_tree_is_refused),
        cmocka_unit_test(the_arena_gives_memory_back),
        cmocka_unit_test(a_parser_outlives_a_page_of_many_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
